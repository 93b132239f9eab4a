#include "engine/topology/ElementRules.h"

#include "engine/topology/InlinedSteps.h"
#include "engine/topology/file/TopologyFile.h"

#include <algorithm>
#include <iomanip>
#include <utility>

namespace redoweave {
namespace {

std::vector<Rule> inlinedRules(const Topology& topology, const RuleList& list) {
    const RuleSetSpec* set = list.ruleSet.empty() ? nullptr : named(topology.ruleSets, list.ruleSet);
    std::vector<Rule> rules = set != nullptr ? set->rules : list.rules;
    for (Rule& rule : rules) {
        rule.transform = InlinedSteps(topology, rule.transform).steps;
        rule.note.clear();
    }
    return rules;
}

} // namespace

bool ElementRules::acts() const {
    return include && std::ranges::any_of(*include, [](const Rule& rule) { return rule.acts(); });
}

ElementRules rulesOf(const Topology& topology, const std::string& element, const RuleSets& sets) {
    ElementRules rules{.element = element, .retired = sets.retired};
    if (sets.include) {
        rules.include = inlinedRules(topology, *sets.include);
    }
    if (sets.exclude) {
        rules.exclude = inlinedRules(topology, *sets.exclude);
    }
    return rules;
}

ElementRules originColumnRule(const ApplySpec& apply, const std::string& origin) {
    if (apply.originColumn.empty()) {
        return {apply.name};
    }
    const std::string literal = (std::ostringstream() << std::quoted(origin, '\'', '\'')).str();
    const TransformStep step{TransformStep::Kind::AddColumn, {apply.originColumn}, "TEXT", literal, true};
    return {apply.name, std::vector{Rule{.transform = {step}}}};
}

std::vector<ElementRules> rulesOn(const Topology& topology, const Route& route) {
    std::vector<ElementRules> all;
    const auto add = [&](const auto* element) {
        if (element != nullptr) {
            all.push_back(rulesOf(topology, element->name, element->rules));
        }
    };
    add(named(topology.captures, route.capture));
    for (const std::string& propagation : route.propagations) {
        add(named(topology.propagations, propagation));
    }
    add(named(topology.applies, route.apply));
    add(named(topology.clients, route.apply));
    std::erase_if(all, [](const ElementRules& rules) { return rules.empty(); });
    return all;
}

std::string formatRules(const std::vector<ElementRules>& rules) {
    Topology carrier;
    for (const ElementRules& each : rules) {
        RuleSets sets{std::nullopt, RuleList{each.exclude}};
        if (each.include) {
            sets.include = RuleList{*each.include};
        }
        carrier.propagations.push_back({.name = each.element, .rules = std::move(sets)});
    }
    return rules.empty() ? "" : formatTopology(carrier);
}

std::vector<ElementRules> parseRules(std::string_view text) {
    const Topology carrier = parseTopology(text, "rules").topology;
    return mapEach(carrier.propagations,
                   [&](const PropagationSpec& each) { return rulesOf(carrier, each.name, each.rules); });
}

} // namespace redoweave
