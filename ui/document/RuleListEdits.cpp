#include "ui/document/RuleListEdits.h"

#include "engine/base/Sqlite.h"
#include "engine/rules/Matching.h"
#include "engine/topology/RuledElements.h"

#include <algorithm>
#include <utility>

namespace redoweave::ui {
namespace {

template <typename Visit>
void forEachRuleList(Topology& topology, const Visit& visit) {
    forEachRuledElement(topology, [&](const std::string& name, RuleSets& sets) {
        for (const RuleSide side : {&RuleSets::include, &RuleSets::exclude}) {
            if (sets.*side) {
                visit(name, *(sets.*side));
            }
        }
    });
}

template <typename Visit>
void forEachTransformation(Topology& topology, const Visit& visit) {
    const auto each = [&](const std::string& name, auto& holder) {
        for (Rule& rule : holder.rules) {
            visit(name, rule.transform);
        }
    };
    forEachRuleList(topology, each);
    for (RuleSetSpec& set : topology.ruleSets) {
        each(set.name, set);
    }
    for (FunctionSpec& function : topology.functions) {
        visit(function.name, function.steps);
    }
}

bool calls(const TransformStep& step, const std::string& function) {
    return step.kind == TransformStep::Kind::Function && step.names == std::vector{function};
}

bool onlyNamesATable(const Rule& rule) {
    return namesOneTable(rule) && rule == Rule{.table = rule.table};
}

void dropPlainRule(Topology& topology, const std::string& element, RuleSide side, const std::string& table) {
    if (std::vector<Rule>* rules = rulesIn(topology, element, side)) {
        std::erase_if(*rules,
                      [&](const Rule& rule) { return onlyNamesATable(rule) && sql::sameName(*rule.table, table); });
    }
}

} // namespace

const RuleSets* ruleSetsOf(const Topology& topology, const std::string& element) {
    const RuleSets* found = nullptr;
    forEachRuledElement(
        topology, [&](const std::string& name, const RuleSets& sets) { found = name == element ? &sets : found; });
    return found;
}

RuleSets* ruleSetsOf(Topology& topology, const std::string& element) {
    return const_cast<RuleSets*>(ruleSetsOf(std::as_const(topology), element));
}

std::vector<Rule>* rulesIn(Topology& topology, const std::string& element, RuleSide side) {
    RuleSets* sets = ruleSetsOf(topology, element);
    if (sets == nullptr || !(sets->*side)) {
        return nullptr;
    }
    RuleList& list = *(sets->*side);
    if (list.ruleSet.empty()) {
        return &list.rules;
    }
    RuleSetSpec* shared = named(topology.ruleSets, list.ruleSet);
    return shared != nullptr ? &shared->rules : nullptr;
}

Passing passingOf(const ElementRules& rules, const std::string& origin, const std::string& table) {
    bool some = false;
    bool all = true;
    for (const auto operation : {RuleOperation::Insert, RuleOperation::Update, RuleOperation::Delete}) {
        const Deciders deciders = decidersOf(rules, origin, table, operation);
        const Rule* last = deciders.admitting.empty() ? nullptr : deciders.admitting.back();
        some = some || last != nullptr;
        all = all && last != nullptr && deciders.narrowing.empty() && last->when.empty() && last->subset.empty() &&
              !last->tag;
    }
    if (all) {
        return Passing::All;
    }
    return some ? Passing::Some : Passing::None;
}

bool setPassing(Topology& topology, const std::string& element, const std::string& origin, const std::string& table,
                bool passes) {
    RuleSets* sets = ruleSetsOf(topology, element);
    if (sets == nullptr) {
        return false;
    }
    const auto settled = [&] {
        return (passingOf(rulesOf(topology, element, *sets), origin, table) != Passing::None) == passes;
    };
    dropPlainRule(topology, element, passes ? &RuleSets::exclude : &RuleSets::include, table);
    if (!settled()) {
        if (!passes && !sets->exclude) {
            sets->exclude.emplace();
        }
        if (std::vector<Rule>* rules = rulesIn(topology, element, passes ? &RuleSets::include : &RuleSets::exclude)) {
            rules->push_back({.table = table});
            if (!settled()) {
                rules->pop_back();
            }
        }
    }
    if (sets->exclude == RuleList()) {
        sets->exclude.reset();
    }
    return settled();
}

bool setAllPassing(Topology& topology, const std::string& element, bool passes) {
    RuleSets* sets = ruleSetsOf(topology, element);
    const auto onlyLists = [](const std::optional<RuleList>& list) {
        return !list || (list->ruleSet.empty() && std::ranges::all_of(list->rules, onlyNamesATable));
    };
    if (sets == nullptr || !onlyLists(sets->include) || !onlyLists(sets->exclude)) {
        return false;
    }
    *sets = passes ? RuleSets() : RuleSets{RuleList()};
    return true;
}

std::vector<std::string> usersOf(Topology topology, const std::string& shared) {
    std::vector<std::string> users;
    const auto addIf = [&](bool uses, const std::string& name) {
        if (uses && std::ranges::count(users, name) == 0) {
            users.push_back(name);
        }
    };
    forEachRuleList(topology,
                    [&](const std::string& name, const RuleList& list) { addIf(list.ruleSet == shared, name); });
    forEachTransformation(topology, [&](const std::string& name, const std::vector<TransformStep>& steps) {
        addIf(std::ranges::any_of(steps, [&](const TransformStep& step) { return calls(step, shared); }), name);
    });
    for (const PropagationSpec& wire : topology.propagations) {
        addIf(wire.schedule.shared == shared, wire.name);
    }
    return users;
}

void inlineShared(Topology& topology, const std::string& shared) {
    if (const RuleSetSpec* set = named(topology.ruleSets, shared)) {
        forEachRuleList(topology, [&](const std::string& /*name*/, RuleList& list) {
            if (list.ruleSet == shared) {
                list = {set->rules};
            }
        });
    } else if (const FunctionSpec* function = named(topology.functions, shared)) {
        const auto body = allWhere(function->steps, [&](const TransformStep& step) { return !calls(step, shared); });
        forEachTransformation(topology, [&](const std::string& /*name*/, std::vector<TransformStep>& steps) {
            for (const TransformStep& step : std::exchange(steps, {})) {
                appendAll(steps, calls(step, shared) ? body : std::vector{step});
            }
        });
    } else if (const ScheduleSpec* schedule = named(topology.schedules, shared)) {
        for (PropagationSpec& wire : topology.propagations) {
            if (wire.schedule.shared == shared) {
                wire.schedule = {schedule->schedule};
            }
        }
    }
}

} // namespace redoweave::ui
