#include "engine/rules/RowRules.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Rules.h"
#include "engine/rules/Withholding.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

bool changesAnything(const RowChange& change) {
    for (std::size_t i = 0; i < change.after.size(); ++i) {
        if (change.after[i].known() && change.after[i] != change.before[i]) {
            return true;
        }
    }
    return change.oldRowid && *change.oldRowid != change.rowid;
}

} // namespace

RowRules::RowRules(Evaluator& evaluator, const ElementRules& rules, const std::string& origin, const TableShape& table,
                   bool marks)
    : m_includesAll(!rules.include) {
    const TableName name(table);
    if (withholding(rules, origin, name, operandsOf(table))) {
        m_includesAll = false;
        return;
    }
    requireNoDoubt(rules, origin, name, operandsOf(table));
    std::string lacked;
    const auto compile = [&](const std::string& text, Expression::Scope scope) {
        lacked.clear();
        if (text.empty()) {
            return std::unique_ptr<Expression>();
        }
        return table.traits().partial
                   ? Expression::tolerant(evaluator, text, scope, table, lacked)
                   : std::make_unique<Expression>(evaluator, text, scope, table.name(), operandsOf(table));
    };
    // Returns whether the list has a rule that takes every change, after which no other can matter.
    const auto compileAll = [&](const std::vector<const Rule*>& list, std::vector<Compiled>& compiled) {
        for (const Rule* each : list) {
            const Rule& rule = *each;
            try {
                compiled.push_back({&rule, compile(rule.when, Expression::Scope::Change),
                                    compile(rule.subset, Expression::Scope::Bare)});
                compiled.back().lacked = namesOneTable(rule) ? lacked : "";
            } catch (const Error& error) {
                if (namesOneTable(rule) || !notices::expressionLacksColumn.matches(error.notice())) {
                    throw;
                }
            }
            if (rule.when.empty() && rule.subset.empty() && !rule.tag && !rule.operations) {
                return true;
            }
        }
        return false;
    };
    if (const TableRules own(rules, origin, name); !compileAll(own.exclude, m_exclude)) {
        compileAll(own.include, m_include);
    }
    for (Compiled& compiled : m_include) {
        compiled.mark = marks ? markOf(*compiled.rule) : 0;
        if (!compiled.rule->transform.empty()) {
            compiled.transform = std::make_unique<RowTransform>(evaluator, table, compiled.rule->transform);
        }
    }
}

bool RowRules::uses(const Rule& rule) const {
    const auto isIt = [&](const Compiled& compiled) { return compiled.rule == &rule; };
    return std::ranges::any_of(m_exclude, isIt) || std::ranges::any_of(m_include, isIt);
}

bool RowRules::matches(Compiled& compiled, const RowChange& change, const std::string& tag) {
    return namesOperation(*compiled.rule, static_cast<RuleOperation>(change.operation)) &&
           namesTag(*compiled.rule, tag) && (!compiled.when || compiled.when->holds(change.before, change.after));
}

void RowRules::pass(const RowChange& change, const std::string& tag, ChangeSink& sink) {
    if (std::ranges::any_of(m_exclude, [&](Compiled& compiled) { return matches(compiled, change, tag); })) {
        return;
    }
    if (m_includesAll) {
        sink.add(change);
        return;
    }

    if (change.operation == Operation::Truncate) {
        truncate(change, tag, sink);
        return;
    }

    // The old row and the new each belong to the first rule whose subset holds them, so a row can migrate between two.
    Compiled* oldRule = nullptr;
    Compiled* newRule = nullptr;
    for (Compiled& compiled : m_include) {
        const bool wantsOld = oldRule == nullptr && !change.before.empty();
        const bool wantsNew = newRule == nullptr && !change.after.empty();
        if (!(wantsOld || wantsNew) || !matches(compiled, change, tag)) {
            continue;
        }
        if (!compiled.lacked.empty() && !change.before.empty()) { // The row has a value there, which may be any.
            throw Error(notices::valueNotLogged(change.table->name(), compiled.lacked));
        }
        const auto holds = [&](const Row& row) { return !compiled.subset || compiled.subset->holds(row, row); };
        oldRule = wantsOld && holds(change.before) ? &compiled : oldRule;
        newRule = wantsNew && holds(change.after) ? &compiled : newRule;
    }

    const auto shapeOf = [&](const Compiled* compiled) {
        return (compiled->transform ? compiled->transform->shape() : *change.table).id();
    };
    if (oldRule != nullptr && newRule != nullptr && shapeOf(oldRule) != shapeOf(newRule)) {
        deliver(change, std::exchange(oldRule, nullptr), nullptr, sink);
    }
    if (oldRule != nullptr || newRule != nullptr) {
        deliver(change, oldRule, newRule, sink);
    }
}

/// Passes a TRUNCATE on to each table that a subset or a condition has been sending rows to.
void RowRules::truncate(const RowChange& change, const std::string& tag, ChangeSink& sink) {
    std::vector<TableName> emptied;
    for (const Compiled& compiled : m_include) {
        const Rule& rule = *compiled.rule;
        if (!namesOperation(rule, RuleOperation::Truncate) || !namesTag(rule, tag)) {
            continue;
        }
        const TableShape& table = compiled.transform ? compiled.transform->shape() : *change.table;
        if (!contains(emptied, TableName(table))) {
            emptied.emplace_back(table);
            sink.add(RowChange{.operation = Operation::Truncate,
                               .table = &table,
                               .rule = compiled.mark != 0 ? compiled.mark : change.rule});
        }
        if (!compiled.when && !compiled.subset) {
            return;
        }
    }
}

void RowRules::deliver(const RowChange& change, Compiled* oldRule, Compiled* newRule, ChangeSink& sink) {
    static const Row none;
    const Compiled& either = *(newRule != nullptr ? newRule : oldRule);
    m_result.operation = oldRule == nullptr   ? Operation::Insert
                         : newRule == nullptr ? Operation::Delete
                                              : Operation::Update;
    m_result.table = either.transform ? &either.transform->shape() : change.table;
    m_result.rowid = change.rowid;
    m_result.oldRowid = either.transform && either.transform->mixesOrigins() ? std::nullopt : change.oldRowid;
    m_result.rule = either.mark != 0 ? either.mark : change.rule;
    m_result.before = oldRule != nullptr ? change.before : none;
    m_result.after = newRule != nullptr ? change.after : none;
    if (oldRule != nullptr && oldRule->transform) {
        oldRule->transform->oldRow(change.before, m_result.before);
    }
    if (newRule != nullptr && newRule->transform) {
        newRule->transform->newRow(oldRule != nullptr ? change.before : none, change.after, m_result.after);
    }

    // A value that stays as it is at the origin is new to a target that has the row by other steps, or not at all.
    const bool arrives = oldRule == nullptr || (newRule != nullptr && newRule != oldRule &&
                                                newRule->rule->transform != oldRule->rule->transform);
    for (std::size_t i = 0; arrives && i < m_result.after.size(); ++i) {
        if (!m_result.after[i].known()) {
            throw Error(notices::valueNotLogged(change.table->name(), m_result.table->columns()[i]));
        }
    }
    if (m_result.operation != Operation::Update || changesAnything(m_result)) {
        sink.add(m_result);
    }
}

} // namespace redoweave
