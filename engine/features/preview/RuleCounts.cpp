#include "engine/features/preview/RuleCounts.h"

#include "engine/base/notices/Rules.h"
#include "engine/rules/RuleFilter.h"
#include "engine/spi/Inspector.h"

#include <algorithm>
#include <deque>

namespace redoweave {
namespace {

/// Tries each rule on the inserts of one origin.
class MatchCounter final : public ChangeSink {
public:
    MatchCounter(const std::vector<Rule>& rules, std::string origin, std::vector<RuleCount>& counts)
        : m_rules(rules), m_origin(std::move(origin)), m_counts(counts) {}

    void begin(const TransactionHeader& /*header*/) override {}
    void add(const SchemaChange& /*change*/) override {}
    void add(const CounterChange& /*change*/) override {}
    void end() override {}

    void add(const RowChange& change) override {
        const auto [entry, isNew] = m_trials.try_emplace(change.table->id());
        if (isNew) {
            entry->second = trialsFor(*change.table);
        }
        for (Trial& trial : entry->second) {
            try {
                trial.count->rows += !trial.count->failure && matches(trial, change.after) ? 1U : 0U;
            } catch (const Error& error) {
                trial.count->failure = error.notice();
            }
        }
    }

private:
    struct Trial {
        RuleCount* count = nullptr;
        RuleOperation operation = RuleOperation::Insert;
        std::unique_ptr<Expression> when;
        std::unique_ptr<Expression> subset;
    };

    static bool matches(Trial& trial, const Row& row) {
        static const Row none;
        const Row& before = trial.operation == RuleOperation::Insert ? none : row;
        const Row& after = trial.operation == RuleOperation::Delete ? none : row;
        return (!trial.when || trial.when->holds(before, after)) && (!trial.subset || trial.subset->holds(row, row));
    }

    std::vector<Trial> trialsFor(const TableShape& table) {
        const auto compile = [&](const std::string& text, Expression::Scope scope) {
            return text.empty()
                       ? nullptr
                       : std::make_unique<Expression>(m_evaluator, text, scope, table.name(), operandsOf(table));
        };
        constexpr std::array operations{RuleOperation::Insert, RuleOperation::Update, RuleOperation::Delete};
        std::vector<Trial> trials;
        for (std::size_t i = 0; i < m_rules.size(); ++i) {
            const Rule& rule = m_rules[i];
            const auto* operation =
                firstWhere(operations, [&](RuleOperation one) { return namesOperation(rule, one); });
            if (operation == nullptr || !namesTable(rule, table) || !namesOrigin(rule, m_origin)) {
                continue;
            }
            try {
                Trial trial{&m_counts[i], *operation};
                trial.when = compile(rule.when, Expression::Scope::Change);
                trial.subset = compile(rule.subset, Expression::Scope::Bare);
                trials.push_back(std::move(trial));
            } catch (const Error& error) {
                if (namesOneTable(rule) || !notices::expressionLacksColumn.matches(error.notice())) {
                    m_counts[i].failure = error.notice();
                }
            }
        }
        return trials;
    }

    const std::vector<Rule>& m_rules;
    std::string m_origin;
    std::vector<RuleCount>& m_counts;
    Evaluator m_evaluator;
    std::map<std::uint64_t, std::vector<Trial>> m_trials; ///< By shape.
};

bool isWanted(const Inflow& inflow, const TableName& table, const std::vector<Rule>& rules) {
    const std::vector<std::string> names = namesAfter(inflow.rules, inflow.origin, table);
    return std::ranges::any_of(rules, [&](const Rule& rule) {
        return namesOrigin(rule, inflow.origin) &&
               std::ranges::any_of(names, [&](const std::string& name) { return namesTable(rule, name); });
    });
}

} // namespace

RuleCounts countMatches(const std::vector<Inflow>& inflows, const std::vector<Rule>& rules,
                        const std::function<bool()>& giveUp) {
    RuleCounts counts{std::vector<RuleCount>(rules.size())};
    for (const Inflow& inflow : inflows) {
        MatchCounter counter(rules, inflow.origin, counts.rules);
        std::deque<RuleFilter> filters;
        ChangeSink* sink = &counter;
        for (auto passed = inflow.rules.rbegin(); passed != inflow.rules.rend(); ++passed) {
            sink = &filters.emplace_back(*passed, inflow.origin).before(*sink);
        }
        sink->begin({.copied = true});
        const auto wanted = [&](const SchemaObject& table) { return isWanted(inflow, table, rules); };
        if (!inspectorOf(backendOf(inflow.database)).scan(inflow.database.text, wanted, *sink, giveUp)) {
            counts.complete = false;
            return counts;
        }
    }
    return counts;
}

} // namespace redoweave
