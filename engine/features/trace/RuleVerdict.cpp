#include "engine/features/trace/RuleVerdict.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Tracing.h"
#include "engine/features/trace/RowMatcher.h"
#include "engine/rules/RuleFilter.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave {
namespace {

/// Tries single rules on one change.
class SingleRuleTester final : private ChangeSink {
public:
    SingleRuleTester(Evaluator& evaluator, const std::string& origin, const RowEvent& rowEvent, const RowChange& change)
        : m_evaluator(evaluator), m_origin(origin), m_tag(rowEvent.transaction().tag), m_change(change) {}

    /// What the change becomes under this positive rule alone, if anything.
    std::optional<Operation> admitted(Rule rule) {
        rule.transform.clear();
        return outcome({.include = std::vector{std::move(rule)}});
    }

    bool excluded(const Rule& rule) { return !outcome({.exclude = {rule}}); }

private:
    std::optional<Operation> outcome(const ElementRules& rules) {
        m_passed.reset();
        RowRules(m_evaluator, rules, m_origin, *m_change.table).pass(m_change, m_tag, *this);
        return m_passed;
    }

    void begin(const TransactionHeader& /*header*/) override {}
    void add(const RowChange& change) override { m_passed = change.operation; }
    void add(const SchemaChange& /*change*/) override {}
    void add(const CounterChange& /*change*/) override {}
    void end() override {}

    Evaluator& m_evaluator;
    const std::string& m_origin;
    const std::string& m_tag;
    const RowChange& m_change;
    std::optional<Operation> m_passed;
};

TracedRule ruleAt(const std::vector<Rule>& rules, std::size_t index, bool negative = false) {
    return {negative, index, formatRule(rules[index])};
}

/// For a change that no rule admits, names the rule that came closest and the part of it that failed.
void explainMiss(SingleRuleTester& tester, const std::vector<Rule>& rules, const std::string& origin,
                 const TableShape& table, RuleVerdict& verdict) {
    int nearest = 0;
    Notice reason = notices::noRuleMatches();
    verdict.rule.emplace();
    for (std::size_t i = 0; i < rules.size(); ++i) {
        if (!namesTable(rules[i], table) || !namesOrigin(rules[i], origin)) {
            continue;
        }
        Rule eased = rules[i];
        eased.subset.clear();
        const bool bySubset = tester.admitted(eased).has_value();
        eased.when.clear();
        const int nearness = bySubset ? 3 : (tester.admitted(eased) ? 2 : 1);
        if (nearness > nearest) {
            nearest = nearness;
            verdict.rule = ruleAt(rules, i);
            reason = bySubset        ? notices::outsideSubset(rules[i].subset)
                     : nearness == 2 ? notices::conditionUnmet(rules[i].when)
                                     : notices::otherOperationOrTag();
        }
    }
    verdict.notes.push_back(tester.admitted({}) ? reason : notices::changesNothingKept());
}

void explain(SingleRuleTester& tester, const ElementRules& rules, const std::string& origin, const RowChange& change,
             RuleVerdict& verdict) {
    const std::vector<RowChange>& results = verdict.result.changes();
    for (std::size_t i = 0; i < rules.exclude.size() && results.empty(); ++i) {
        if (tester.excluded(rules.exclude[i])) {
            verdict.rule = ruleAt(rules.exclude, i, true);
            verdict.notes.push_back(notices::excludedByRule());
            return;
        }
    }
    if (!rules.include) {
        return;
    }
    // The rule that takes the new row is the one to name, and otherwise the one that had the old.
    bool migrates = false;
    for (std::size_t i = 0; i < rules.include->size(); ++i) {
        const std::optional<Operation> operation = tester.admitted((*rules.include)[i]);
        const bool leaves = operation == Operation::Delete && change.operation == Operation::Update;
        if (operation && !(leaves && verdict.rule)) {
            migrates = verdict.rule.has_value();
            verdict.rule = ruleAt(*rules.include, i);
        }
        if (operation && !leaves) {
            break;
        }
    }
    if (!verdict.rule) {
        explainMiss(tester, *rules.include, origin, *change.table, verdict);
    } else if (results.empty()) {
        verdict.notes.push_back(notices::changesNothingKept());
    } else if (migrates || results.size() > 1) {
        verdict.notes.push_back(notices::changesSubset());
    } else if (results.back().operation != change.operation) {
        verdict.notes.push_back(results.back().operation == Operation::Insert ? notices::entersSubset()
                                                                              : notices::leavesSubset());
    }
}

} // namespace

RuleVerdict verdictOf(Evaluator& evaluator, const ElementRules& rules, const std::string& origin,
                      const RowEvent& rowEvent) {
    RuleVerdict verdict{rowEvent};
    if (rules.empty()) {
        return verdict;
    }
    try {
        verdict.result = RowEvent(RuleFilter(rules, origin).filtered(rowEvent.chunk(), {}));
    } catch (const Error& error) {
        verdict.failure = error.notice();
        return verdict;
    }
    try {
        SingleRuleTester tester(evaluator, origin, rowEvent, rowEvent.changes().back());
        explain(tester, rules, origin, rowEvent.changes().back(), verdict);
    } catch (const Error&) {
        return verdict; // Alone, a rule may need a value that it does not need among the others.
    }
    return verdict;
}

RuleVerdict inferCaptureVerdict(Evaluator& evaluator, const ElementRules& rules, const std::string& origin,
                                const RowEvent& kept) {
    RuleVerdict verdict{kept};
    const RowChange& change = kept.changes().back();
    SingleRuleTester tester(evaluator, origin, kept, change);
    const TableName table =
        change.table->traits().originName.empty() ? TableName(*change.table) : TableName(originNameOf(*change.table));
    for (std::size_t i = 0; rules.include && i < rules.include->size(); ++i) {
        Rule rule = (*rules.include)[i];
        if (!namesTable(rule, table) || !namesOrigin(rule, origin) || !namesTag(rule, kept.transaction().tag)) {
            continue;
        }
        // A subset may have made this of an update, and a transformation may have changed what the rule looked at.
        const bool named = namesOperation(rule, static_cast<RuleOperation>(change.operation)) ||
                           (!rule.subset.empty() && namesOperation(rule, RuleOperation::Update));
        rule = {.when = rule.when, .subset = rule.subset};
        bool fits = named;
        try {
            fits = named && tester.admitted(rule);
        } catch (const Error&) {
            fits = named && !(*rules.include)[i].transform.empty();
        }
        if (fits || (named && !verdict.rule)) {
            verdict.rule = ruleAt(*rules.include, i);
            verdict.notes.assign((*rules.include)[i].transform.empty() ? 0 : 1, notices::keptTransformed());
        }
        if (fits) {
            break;
        }
    }
    return verdict;
}

} // namespace redoweave
