#include "engine/features/compare/DerivedTable.h"

#include "engine/rules/RowRules.h"
#include "engine/rules/Withholding.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

using RulePointers = std::vector<const Rule*>;

bool sameRules(const Deciders& left, const Deciders& right) {
    return std::ranges::equal(left.admitting, right.admitting, sameEffect) &&
           std::ranges::equal(left.narrowing, right.narrowing, sameEffect);
}

/// Derives the tables that one element's rules make of one input table.
class ElementDeriver {
public:
    ElementDeriver(Evaluator& evaluator, const ElementRules& rules, const std::string& origin,
                   const DerivedTable& input)
        : m_evaluator(evaluator), m_rules(rules), m_origin(origin), m_input(input),
          m_compiled(evaluator, rules, origin, input.shape) {}

    void addOutputsTo(std::vector<DerivedTable>& outputs) {
        const Deciders inserts = deciders(RuleOperation::Insert);
        const Deciders updates = deciders(RuleOperation::Update);
        const Deciders deletes = deciders(RuleOperation::Delete);
        DerivedTable common = m_input;
        if (const char* key = obstacleIn(inserts, updates); key != nullptr && !common.obstacle) {
            common.obstacle = {m_rules.element, key};
        }
        if (!sameRules(inserts, deletes) || std::ranges::any_of(deletes.admitting, diverts) ||
            (m_input.shape.isNative() && deciders(RuleOperation::Truncate).admitting.empty())) {
            common.keepsDeleted = m_rules.element;
        }
        common.narrowed = common.narrowed ||
                          std::ranges::any_of(inserts.narrowing, [](const Rule* rule) { return !rule->when.empty(); });
        const auto testsOrigin = [&](const Rule& rule) { return rule.origin && namesTable(rule, m_input.shape); };
        common.byOrigin = common.byOrigin || std::ranges::any_of(m_rules.exclude, testsOrigin) ||
                          (m_rules.include && std::ranges::any_of(*m_rules.include, testsOrigin));
        const RulePointers& passing = !inserts.admitting.empty()   ? inserts.admitting
                                      : !updates.admitting.empty() ? updates.admitting
                                                                   : deletes.admitting;
        common.narrowed = common.narrowed || passing.size() > 1; // A rule gets only what those before it leave.
        for (const Rule* rule : passing) {
            if (rule->execute) {
                outputs.push_back(outputOf(*rule, common));
            }
        }
    }

private:
    static bool diverts(const Rule* rule) { return !rule->execute || !rule->handler.empty(); }

    [[nodiscard]] Deciders deciders(RuleOperation operation) const {
        return decidersOf(m_rules, m_origin, m_input.shape, operation, std::nullopt, [&](const Rule& rule) {
            return (rule.when.empty() && rule.subset.empty()) || m_compiled.uses(rule);
        });
    }

    const char* obstacleIn(const Deciders& inserts, const Deciders& updates) {
        for (const RulePointers* rules :
             {&inserts.narrowing, &inserts.admitting, &updates.narrowing, &updates.admitting}) {
            for (const Rule* rule : *rules) {
                const char* key = !rule->handler.empty() ? "handler"
                                  : !rule->execute       ? "execute"
                                  : !rule->when.empty()  ? "when"
                                  : rule->tag            ? "tag"
                                  : varies(rule->subset) ? "subset"
                                                         : nullptr;
                if (key != nullptr) {
                    return key;
                }
            }
        }
        return sameRules(inserts, updates) ? nullptr : "operations";
    }

    bool varies(const std::string& subset) {
        if (subset.empty()) {
            return false;
        }
        const Expression expression(m_evaluator, subset, Expression::Scope::Bare, m_input.shape.name(),
                                    operandsOf(m_input.shape));
        const std::vector<std::size_t>& used = expression.slotsUsed();
        return expression.varies() || std::ranges::any_of(used, [&](std::size_t slot) { return m_input.varies[slot]; });
    }

    DerivedTable outputOf(const Rule& rule, DerivedTable output) {
        output.narrowed = output.narrowed || !rule.subset.empty() || !rule.when.empty();
        if (rule.transform.empty()) {
            return output;
        }
        output.masked = output.masked || std::ranges::any_of(rule.transform, [](const TransformStep& step) {
                            return step.kind == TransformStep::Kind::SetColumn;
                        });
        const RowTransform transform(m_evaluator, m_input.shape, rule.transform);
        output.shape = transform.shape();
        output.varies.clear();
        output.intact.clear();
        for (const TransformPlan plan(m_input.shape, operandsOf(m_input.shape), rule.transform);
             const TransformPlan::Output& column : plan.outputs) {
            output.intact.push_back(column.source && !column.computed ? m_input.intact[*column.source] : std::nullopt);
        }
        output.transformed = output.transformed || !rule.transform.front().leadsKeys;
        for (std::size_t i = 0; i < output.shape.columns().size(); ++i) {
            const std::set<std::size_t>& sources = transform.sourcesOf(i);
            output.varies.push_back(transform.varies(i) || std::ranges::any_of(sources, [&](std::size_t source) {
                                        return m_input.varies[source];
                                    }));
        }
        return output;
    }

    Evaluator& m_evaluator;
    const ElementRules& m_rules;
    const std::string& m_origin;
    const DerivedTable& m_input;
    RowRules m_compiled;
};

} // namespace

std::vector<ElementRules> rulesTo(const Topology& topology, const Route& route) {
    std::vector<ElementRules> rules = rulesOn(topology, route);
    ElementRules last =
        originColumnRule(*named(topology.applies, route.apply), named(topology.captures, route.capture)->node);
    if (!last.empty()) {
        rules.push_back(std::move(last));
    }
    return rules;
}

std::vector<DerivedTable> derive(const std::vector<ElementRules>& rules, const std::string& origin,
                                 const TableShape& table) {
    std::vector<DerivedTable> tables{{table, std::vector<bool>(table.columns().size())}};
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
        tables.front().intact.emplace_back(i);
    }
    if (const std::string& owner = table.traits().owner; !owner.empty() || rules.empty()) {
        const bool passes = std::ranges::all_of(rules, [&](const ElementRules& each) {
            return passesWhole(each, origin, owner, "") && !withholdsIndex(each, origin, table.traits().ancestry);
        });
        return passes ? tables : std::vector<DerivedTable>();
    }
    Evaluator evaluator;
    for (const ElementRules& element : rules) {
        std::vector<DerivedTable> outputs;
        for (const DerivedTable& input : tables) {
            if (!withholding(element, origin, input.shape, operandsOf(input.shape))) {
                ElementDeriver(evaluator, element, origin, input).addOutputsTo(outputs);
            }
        }
        tables = std::move(outputs);
    }
    return tables;
}

} // namespace redoweave::comparing
