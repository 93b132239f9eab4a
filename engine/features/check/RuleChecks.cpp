#include "engine/base/SqlText.h"
#include "engine/base/notices/Checks.h"
#include "engine/base/notices/Rules.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/CheckParts.h"
#include "engine/rules/Matching.h"
#include "engine/rules/SchemaTransform.h"
#include "engine/topology/InlinedSteps.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyKeys.h"

#include <set>
#include <span>

namespace redoweave::check {
namespace {

using Kind = TransformStep::Kind;
using Scope = Expression::Scope;

struct ExpressionCheck {
    std::optional<Notice> fault;
    bool varies = false;
};

/// Compiles an expression for a table that has whatever columns it may name.
ExpressionCheck verdictOn(Evaluator& evaluator, const std::string& text, Scope scope) {
    const std::vector<std::string_view> tokens = sql::tokensOf(text);
    std::set<std::string> seen{"_redoweave"};
    std::vector<Operand> operands;
    std::string table = "t";
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string name = sql::unquoted(tokens[i]);
        const bool qualified = i > 1 && tokens[i - 1] == ".";
        const bool literal = tokens[i].find_first_of("'0123456789") == 0;
        if (qualified && !literal && !sql::isAmong(sql::unquoted(tokens[i - 2]), {"old", "new"})) {
            table = sql::unquoted(tokens[i - 2]);
        }
        if ((qualified || scope == Scope::Bare) && !literal && name.find('\0') == std::string::npos &&
            seen.insert(sql::folded(name)).second) {
            operands.push_back({name, operands.size()});
        }
    }
    try {
        return {.varies = Expression(evaluator, text, scope, table, operands).varies()};
    } catch (const Error& error) {
        const Notice& notice = error.notice();
        return {notices::expressionLacksColumn.matches(notice)
                    ? notices::expressionWrong(text, "no such column: " + notice.arguments.at(1))
                    : notice};
    }
}

/// Whether `wide` matches every change that `narrow` does, as far as their text shows.
bool covers(const Rule& wide, const Rule& narrow) {
    const auto fits = [](const std::optional<std::string>& name, const std::optional<std::string>& pattern) {
        return !pattern || sql::fits(name.value_or("*"), *pattern);
    };
    constexpr std::array all{RuleOperation::Insert,   RuleOperation::Update, RuleOperation::Delete,
                             RuleOperation::Truncate, RuleOperation::Ddl,    RuleOperation::Message};
    const bool forMessages = narrow.operations && namesOperation(narrow, RuleOperation::Message) && !narrow.table;
    return !(forMessages && (wide.table || wide.schema)) && fits(narrow.schema, wide.schema) &&
           fits(narrow.table, wide.table) && namesOrigin(wide, narrow.origin.value_or("*")) &&
           (!wide.tag || (narrow.tag && namesTag(wide, *narrow.tag))) &&
           (wide.when.empty() || wide.when == narrow.when) && (wide.subset.empty() || wide.subset == narrow.subset) &&
           std::ranges::all_of(all, [&](RuleOperation operation) {
               return namesOperation(wide, operation) || !namesOperation(narrow, operation);
           });
}

/// The number, from 1, of the first of `rules` before `end` that covers `rule`; or 0.
std::size_t firstCovering(const std::vector<Rule>& rules, std::size_t end, const Rule& rule) {
    const auto index = indexWhere(std::span(rules).first(end), [&](const Rule& wide) { return covers(wide, rule); });
    return index ? *index + 1 : 0;
}

bool namesNoOperation(const Rule& rule) {
    return rule.operations && rule.operations->empty();
}

class RuleChecker {
public:
    RuleChecker(const Topology& topology, Problems& found) : m_topology(topology), m_found(found) {}

    void checkList(const std::vector<Rule>& rules, const Location& place) {
        for (std::size_t i = 0; i < rules.size(); ++i) {
            const Rule& rule = rules[i];
            checkExpression(rule.when, Scope::Change, place.at(i));
            // A rule for inserts alone judges each row once, so its subset may give another answer later.
            if (checkExpression(rule.subset, Scope::Bare, place.at(i)).varies &&
                (namesOperation(rule, RuleOperation::Update) || namesOperation(rule, RuleOperation::Delete))) {
                place.at(i).report(notices::subsetVaries(rule.subset), m_found);
            }
            for (const TransformStep& step : rule.transform) {
                checkStep(step, place.at(i));
            }
            if (InlinedSteps(m_topology, rule.transform).exceedsLimit()) {
                place.at(i).report(notices::tooManySteps(InlinedSteps::limit), m_found);
            }
            if (rule.schema && !sql::fits("main", *rule.schema)) {
                place.at(i).report(notices::ruleNamesNoSchema(*rule.schema), m_found);
            }
            if (namesNoOperation(rule)) {
                place.at(i).report(notices::ruleMatchesNothing(), m_found);
            } else if (const std::size_t earlier = firstCovering(rules, i, rule); earlier > 0) {
                place.at(i).report(notices::ruleShadowed(i + 1, earlier), m_found);
            }
        }
    }

    void checkFunction(const FunctionSpec& function) {
        for (std::size_t i = 0; i < function.steps.size(); ++i) {
            const Location place = Location{function.name, "steps"}.at(i);
            checkStep(function.steps[i], place);
            if (std::set<std::string> seen; calls(function.steps[i], function.name, seen)) {
                place.report(notices::functionCallsItself(function.name, function.steps[i].names.front()), m_found);
            }
        }
    }

    void checkElement(const std::string& element, const RuleSets& sets) {
        const std::optional<RuleSetUse> include = useOf(m_topology, element, sets, false);
        const std::optional<RuleSetUse> exclude = useOf(m_topology, element, sets, true);
        for (const std::optional<RuleSetUse>& use : {include, exclude}) {
            if (use && use->place.key != "rules") {
                checkList(*use->rules, use->place);
            }
        }
        if (include && include->rules->empty()) {
            Location{element, "include"}.report(notices::passesNothing(element), m_found);
        }
        if (exclude) {
            checkNegative(*exclude, include);
        }
    }

private:
    void checkNegative(const RuleSetUse& exclude, const std::optional<RuleSetUse>& include) {
        const std::vector<Rule>& rules = *exclude.rules;
        for (std::size_t i = 0; i < rules.size(); ++i) {
            if (!rules[i].subset.empty() || !rules[i].transform.empty()) {
                const char* key = rules[i].subset.empty() ? "transform" : "subset";
                exclude.place.at(i).report(notices::onlyInPositiveSet(key, exclude.user), m_found);
            }
        }
        if (const std::size_t number = firstCovering(rules, rules.size(), {.schema = "main"}); number > 0) {
            exclude.place.at(number - 1).report(notices::passesNothing(exclude.user), m_found);
            return;
        }
        // One user of a named rule set may exclude a part of it on purpose.
        for (std::size_t i = 0; include && include->place.key != "rules" && i < include->rules->size(); ++i) {
            const Rule& rule = (*include->rules)[i];
            if (const std::size_t number = firstCovering(rules, rules.size(), rule);
                number > 0 && !namesNoOperation(rule)) {
                include->place.at(i).report(notices::ruleOverruled(i + 1, number, exclude.user), m_found);
            }
        }
    }

    void checkStep(const TransformStep& step, const Location& place) {
        if (step.names.empty() || contains(step.names, "")) {
            place.report(notices::stepLacksName(keys::wordFor(step.kind)), m_found);
            return;
        }
        const std::string& name = step.names.back();
        const bool givesName =
            step.kind == Kind::RenameTable || step.kind == Kind::RenameColumn || step.kind == Kind::AddColumn;
        if ((givesName && sql::fits(name, "_redoweave*")) ||
            (step.kind == Kind::RenameTable && sql::fits(name, "sqlite_*"))) {
            place.report(notices::reservedName(name), m_found);
        }
        if (step.kind == Kind::AddColumn && !m_types.contains(step.type)) {
            if (isColumnType(step.type)) {
                m_types.insert(step.type);
            } else {
                place.report(notices::badColumnType(name, step.type), m_found);
            }
        }
        if (step.kind == Kind::AddColumn || step.kind == Kind::SetColumn) {
            checkExpression(step.value, Scope::Bare, place);
        }
        if (step.kind == Kind::Function && named(m_topology.functions, name) == nullptr) {
            const auto near = nearest(name, namesOf(m_topology.functions));
            place.report(near ? notices::mistypedName("function", name, *near) : notices::unknownFunction(name),
                         m_found);
        }
    }

    ExpressionCheck checkExpression(const std::string& text, Scope scope, const Location& place) {
        if (text.empty()) {
            return {};
        }
        const auto [verdict, isNew] = m_verdicts.try_emplace({text, scope});
        if (isNew) {
            verdict->second = verdictOn(m_evaluator ? *m_evaluator : m_evaluator.emplace(), text, scope);
        }
        if (verdict->second.fault) {
            place.report(*verdict->second.fault, m_found);
        }
        return verdict->second;
    }

    bool calls(const TransformStep& step, const std::string& wanted, std::set<std::string>& seen) const {
        const FunctionSpec* function = m_topology.functionCalledBy(step);
        return function != nullptr && seen.insert(function->name).second &&
               (function->name == wanted || std::ranges::any_of(function->steps, [&](const TransformStep& next) {
                    return calls(next, wanted, seen);
                }));
    }

    const Topology& m_topology;
    Problems& m_found;
    std::optional<Evaluator> m_evaluator;
    std::map<std::pair<std::string, Scope>, ExpressionCheck> m_verdicts;
    std::set<std::string> m_types; ///< Column types already found valid.
};

} // namespace

void checkRules(const Topology& topology, Problems& found) {
    RuleChecker rules(topology, found);
    forEachRuledElement(topology,
                        [&](const std::string& element, const RuleSets& sets) { rules.checkElement(element, sets); });
    for (const RuleSetSpec& set : topology.ruleSets) {
        rules.checkList(set.rules, {set.name, "rules"});
    }
    for (const FunctionSpec& function : topology.functions) {
        rules.checkFunction(function);
    }
}

} // namespace redoweave::check
