#include "engine/features/check/CheckParts.h"

#include "engine/base/SqlText.h"
#include "engine/topology/Spelling.h"

namespace redoweave::check {

void Location::report(Notice notice, Problems& found) const {
    if (std::ranges::none_of(found, [&](const Problem& other) {
            return other.item == item && other.notice.element == element && other.key == key &&
                   other.notice.code == notice.code;
        })) {
        found.push_back(problemAt(element, key, std::move(notice)));
        found.back().item = item;
    }
}

std::optional<RuleSetUse> useOf(const Topology& topology, const std::string& element, const RuleSets& sets,
                                bool negative) {
    const std::optional<RuleList>& list = negative ? sets.exclude : sets.include;
    if (list && list->ruleSet.empty()) {
        return RuleSetUse{element, {element, negative ? "exclude" : "include"}, &list->rules};
    }
    if (const RuleSetSpec* set = list ? named(topology.ruleSets, list->ruleSet) : nullptr) {
        return RuleSetUse{element, {set->name, "rules"}, &set->rules};
    }
    return std::nullopt;
}

bool lists(const ConflictHandler& handler, const std::string& column) {
    return std::ranges::any_of(handler.columns, [&](const std::string& name) { return sql::fits(column, name); });
}

std::string choicesFor(const std::string& wanted, std::vector<std::string> names) {
    constexpr std::size_t mostShown = 12;
    if (names.size() > mostShown) {
        if (const auto near = nearest(wanted, names)) {
            std::stable_partition(names.begin(), names.end(), [&](const std::string& name) { return name == *near; });
        }
        names.resize(mostShown);
        names.emplace_back("...");
    }
    return names.empty() ? "-" : joined(names);
}

} // namespace redoweave::check
