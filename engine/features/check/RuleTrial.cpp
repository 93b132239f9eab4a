#include "engine/features/check/RuleTrial.h"

#include "engine/base/SqlText.h"
#include "engine/base/notices/Checks.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Rules.h"
#include "engine/messages/HandlerArguments.h"
#include "engine/messages/Payloads.h"
#include "engine/rules/Collations.h"
#include "engine/rules/SchemaTransform.h"
#include "engine/topology/InlinedSteps.h"
#include "engine/topology/Spelling.h"

#include <utility>

namespace redoweave::check {
namespace {

using Kind = TransformStep::Kind;

/// The column that an expression lacked, without its old. or new.
std::string lackedBy(const Notice& notice) {
    const std::string& name = notice.arguments.at(1);
    return sql::fits(name, "old.*") || sql::fits(name, "new.*") ? name.substr(4) : name;
}

/// The notice to report if no table that reaches the rule has this column.
Notice complaintOf(const Rule& rule, const std::string& column, const std::string& table,
                   const std::vector<std::string>& columns) {
    if (isPattern(column) || (rule.table && !namesOneTable(rule))) {
        return notices::patternFindsNoColumn(column);
    }
    return rule.table ? notices::ruleLacksColumn(column, table, choicesFor(column, columns))
                      : notices::noTableHasColumn(column);
}

} // namespace

const RuleTrial::Element& RuleTrial::elementOf(const std::string& name, const RuleSets& sets) {
    const auto [found, isNew] = m_elements.try_emplace(&sets);
    Element& element = found->second;
    if (!isNew) {
        return element;
    }
    element.rules = rulesOf(m_topology, name, sets);
    for (const bool negative : {false, true}) {
        if (const std::optional<RuleSetUse> use = useOf(m_topology, name, sets, negative)) {
            m_tablesAt.try_emplace(use->place);
            for (std::size_t i = 0; i < use->rules->size(); ++i) {
                const Rule* rule = &(negative ? element.rules.exclude : *element.rules.include)[i];
                element.places[rule] = use->place.at(i);
                element.typed[rule] = &(*use->rules)[i];
            }
        }
    }
    return element;
}

std::vector<FlowTable> RuleTrial::pass(const std::string& name, const RuleSets& sets, const CaptureSpec& capture,
                                       const FlowTable& table) {
    const Element& element = elementOf(name, sets);
    for (const auto& [rule, place] : element.places) {
        std::set<std::string>& names = m_tablesAt[{place.element, place.key}];
        names.insert(table.name());
        names.insert(table.object.ancestry.formerNames.begin(), table.object.ancestry.formerNames.end());
    }
    if (table.isPlain()) {
        return passPlain(element, capture, table);
    }
    const Deciders deciders = decidersOf(element.rules, capture.node, table.name(), RuleOperation::Insert);
    if (table.object.type == ObjectType::View ? !deciders.admitting.empty()
                                              : passesWhole(element.rules, capture.node, table.name())) {
        return {table};
    }
    if (!deciders.admitting.empty()) {
        const auto rule = element.places.find(deciders.admitting.front());
        (rule != element.places.end() ? rule->second : Location{name, "exclude"})
            .report(notices::virtualTableLeftOut(table.name()), m_found);
    }
    return {};
}

std::vector<FlowTable> RuleTrial::passPlain(const Element& element, const CaptureSpec& capture,
                                            const FlowTable& table) {
    // Evaluated lazily: a rule behind one that takes every row never meets this table.
    std::map<const Rule*, bool> verdicts;
    const auto applies = [&](const Rule& rule) {
        const auto [verdict, isNew] = verdicts.try_emplace(&rule);
        if (isNew) {
            verdict->second = canMatch({rule, element.places.at(&rule), capture, table});
        }
        return verdict->second;
    };
    std::vector<const Rule*> admitting;
    std::set<RuleOperation> passing;
    for (const RuleOperation operation : {RuleOperation::Insert, RuleOperation::Update, RuleOperation::Delete}) {
        for (const Rule* rule :
             decidersOf(element.rules, capture.node, table.object, operation, {}, applies).admitting) {
            passing.insert(operation);
            if (!rule->subset.empty() && operation == RuleOperation::Update) {
                passing.insert(RuleOperation::Delete); // Of a row that leaves the subset.
            }
            appendOnce(admitting, rule);
        }
    }

    std::vector<FlowTable> outcomes;
    for (const Rule* rule : admitting) {
        FlowTable outcome = table;
        outcome.updates = table.updates && passing.contains(RuleOperation::Update);
        outcome.deletes = (table.updates || table.deletes) && passing.contains(RuleOperation::Delete) &&
                          (table.deletes || !rule->subset.empty());
        if (!rule->transform.empty()) {
            const RuleInput input{*rule, element.places.at(rule), capture, outcome};
            try {
                std::vector<Operand> columns = operandsOf(table.object);
                for (const GeneratedColumn& column : table.object.native.value_or(NativeObject()).generated) {
                    columns.push_back({column.name});
                }
                std::vector<std::string> callers;
                m_stepsLeft = InlinedSteps::limit;
                seekColumns(input, element.typed.at(rule)->transform, input.place, columns, callers);
                outcome = transformed(input);
            } catch (const Error& error) {
                fail(input, error.notice());
                continue;
            }
        }
        checkActions({*rule, rule->acts() ? element.places.at(rule) : Location(), capture, outcome},
                     element.rules.element);
        outcome.handled = !rule->handler.empty() && !sql::mentions(rule->handler, outcome.name());
        auto* twin = firstWhere(outcomes, [&](const auto& other) { return other.shape.id() == outcome.shape.id(); });
        if (rule->execute && twin == nullptr) {
            outcomes.push_back(std::move(outcome));
        } else if (rule->execute) {
            twin->handled = twin->handled && outcome.handled;
        }
    }
    return outcomes;
}

/// Tries a handler's parameters on a change that has only the values which are sure to be logged.
void RuleTrial::checkActions(const RuleInput& input, const std::string& apply) {
    const Rule& rule = input.rule;
    const FlowTable& table = input.table;
    const ApplySpec* spec = named(m_topology.applies, apply);
    if (spec == nullptr || !rule.acts()) {
        return;
    }
    std::vector<std::string> columns = table.shape.columns();
    columns.push_back(spec->originColumn);
    const TableShape shape(table.name(), columns, {});
    Row logged(columns.size());
    // checkLogging() has already reported the columns that a replica identity leaves out.
    for (const std::size_t column : table.byIdentity ? std::set<std::size_t>() : table.unlogged) {
        logged[column] = {ValueType::NotLogged};
    }
    const bool updates = table.updates && namesOperation(rule, RuleOperation::Update);
    const bool deletes = table.deletes && namesOperation(rule, RuleOperation::Delete);
    const Lcr change =
        RowChange{Operation::Update, &shape, 0, updates || deletes ? logged : Row(), updates ? logged : Row()};
    const TransactionHeader transaction;
    HandlerArguments arguments(change, transaction, input.capture.node);
    const std::vector<std::string_view> tokens = sql::tokensOf(rule.execute ? rule.handler : std::string_view());
    try {
        // A condition may be one that only users' messages meet.
        if (const QueueLimits* queue = m_topology.limitsOf(rule.enqueueTo); queue != nullptr && rule.when.empty()) {
            requirePayload(change, rule.enqueueTo, queue->payload);
        }
        for (std::size_t i = 1; i < tokens.size(); ++i) {
            const bool parameter = tokens[i - 1] == ":" && (i == 1 || tokens[i - 2] != ":");
            if (parameter && (sql::fits(tokens[i], "old_*") || sql::fits(tokens[i], "new_*"))) {
                arguments.valueOf(std::string(tokens[i]));
            }
        }
    } catch (const Error& error) {
        const Notice& notice = error.notice();
        if (notices::valueNotLogged.matches(notice)) {
            input.place.report(notices::needsLogging(table.name(), notice.arguments.at(1), input.capture.name),
                               m_found);
        } else if (namesOneTable(rule) || notices::payloadRefused.matches(notice)) {
            input.place.report(notice, m_found);
        }
    }
}

bool RuleTrial::canMatch(const RuleInput& input) {
    const Rule& rule = input.rule;
    const TableShape& shape = input.table.shape;
    const auto compile = [&](const std::string& text, Expression::Scope scope) {
        return text.empty() ? nullptr
                            : std::make_unique<Expression>(m_evaluator, text, scope, shape.name(), operandsOf(shape));
    };
    try {
        const auto when = compile(rule.when, Expression::Scope::Change);
        const auto subset = compile(rule.subset, Expression::Scope::Bare);
        requireKnownCollations(rule, input.table.object);
        checkLogging(input, when.get(), subset.get());
        m_compiled.insert(input.place);
        return true;
    } catch (const Error& error) {
        if (namesOneTable(rule) || !notices::expressionLacksColumn.matches(error.notice())) {
            fail(input, error.notice());
        } else {
            const std::string column = lackedBy(error.notice());
            const std::size_t depth = sql::folded(rule.when + " " + rule.subset).find(sql::folded(column));
            m_uncompiled[input.place].try_emplace(depth, complaintOf(rule, column, shape.name(), shape.columns()));
        }
        return false;
    }
}

void RuleTrial::checkLogging(const RuleInput& input, const Expression* when, const Expression* subset) {
    const FlowTable& table = input.table;
    const bool updates = table.updates && namesOperation(input.rule, RuleOperation::Update);
    if (!updates && !(table.deletes && namesOperation(input.rule, RuleOperation::Delete))) {
        return;
    }
    for (const std::size_t column : table.byIdentity ? table.unlogged : std::set<std::size_t>()) {
        if (sql::mentions(input.rule.handler, "old_" + table.shape.columns()[column])) {
            requireLogged(input, {column});
        }
    }
    if (when != nullptr) {
        requireLogged(input, updates && !table.byIdentity ? when->slotsUsed() : when->oldSlotsUsed());
    }
    if (subset != nullptr) {
        requireLogged(input, subset->slotsUsed());
        if (updates && !table.byIdentity &&
            !subset->slotsUsed().empty()) { // A row that enters the subset is sent whole.
            requireLogged(input, {table.unlogged.begin(), table.unlogged.end()});
        }
    }
}

void RuleTrial::requireLogged(const RuleInput& input, const std::vector<std::size_t>& columns) {
    for (const std::size_t column : columns) {
        if (input.table.unlogged.contains(column)) {
            input.place.report(input.table.needs(column, input.capture), m_found);
        }
    }
}

/// Records, for each step, whether the columns that it names exist at that point.
void RuleTrial::seekColumns(const RuleInput& input, const std::vector<TransformStep>& steps, const Location& place,
                            std::vector<Operand>& columns, std::vector<std::string>& callers) {
    for (std::size_t i = 0; i < steps.size() && m_stepsLeft > 0; ++i) {
        const TransformStep& step = steps[i];
        --m_stepsLeft;
        if (step.kind == Kind::Function) {
            const FunctionSpec* function = m_topology.functionCalledBy(step);
            if (function != nullptr && !contains(callers, function->name)) {
                callers.push_back(function->name);
                seekColumns(input, function->steps, {function->name, "steps"}, columns, callers);
                callers.pop_back();
            }
            continue;
        }
        const bool seeks =
            step.kind != Kind::AddColumn && step.kind != Kind::RenameTable && step.kind != Kind::RenameSchema;
        const std::size_t sought = step.kind == Kind::RenameColumn ? 1 : step.names.size();
        for (std::size_t n = 0; seeks && n < std::min(sought, step.names.size()); ++n) {
            const std::string& name = step.names[n];
            const bool met = std::ranges::any_of(columns, [&](const Operand& column) {
                const auto fits = [&](const std::string& own) {
                    return step.kind == Kind::RenameColumn ? sql::sameName(own, name) : sql::fits(own, name);
                };
                return fits(column.name) || std::ranges::any_of(column.formerNames, fits);
            });
            // A column that the application has dropped keeps no engine from starting. Its capture has an alert.
            const bool dropped = sql::isAmong(name, input.table.object.ancestry.formerNamesOf(""));
            noteColumnUse(input, callers.empty() ? place : place.at(i), name, columns, met || dropped);
        }
        const std::vector<TransformStep> one{step};
        const TransformPlan next(input.table.name(), std::exchange(columns, {}), one);
        columns = mapEach(next.outputs, &TransformPlan::Output::operand);
    }
}

void RuleTrial::noteColumnUse(const RuleInput& input, const Location& place, const std::string& column,
                              const std::vector<Operand>& columns, bool met) {
    ColumnUse& wanted = m_columnUses[{place, &column}];
    wanted.met = wanted.met || met || column.empty();
    if (!wanted.met && (!wanted.complaint || wanted.complaint->nature() == Nature::Remark)) {
        wanted.complaint = complaintOf(input.rule, column, input.table.name(), namesOf(columns));
    }
}

FlowTable RuleTrial::transformed(const RuleInput& input) {
    const FlowTable& table = input.table;
    const RowTransform transform(m_evaluator, table.shape, input.rule.transform);
    FlowTable outcome = table;
    outcome.object = transformedTable(table.object, input.rule.transform);
    outcome.shape = transform.shape();
    outcome.unlogged.clear();
    const std::vector<std::size_t>& key = outcome.shape.key();
    const bool losesKey = key.empty() && !table.shape.key().empty();
    if (losesKey) {
        outcome.keyLostAt = input.place;
    }
    // A key that a step works out anew is no longer the number that SQLite chose.
    const auto setsKey = [&](const TransformStep& step) {
        return step.kind == Kind::SetColumn && !step.names.empty() &&
               sql::fits(outcome.shape.columns()[key.front()], step.names.front());
    };
    outcome.keyIsRowid = table.keyIsRowid && !losesKey && std::ranges::none_of(input.rule.transform, setsKey);

    const bool updates = table.updates && namesOperation(input.rule, RuleOperation::Update);
    const bool deletes = table.deletes && namesOperation(input.rule, RuleOperation::Delete);
    for (std::size_t i = 0; i < outcome.shape.columns().size(); ++i) {
        const std::set<std::size_t>& sources = transform.sourcesOf(i);
        const bool findsRow = losesKey || contains(key, i);
        if ((findsRow && (updates || deletes)) || (updates && !table.byIdentity && sources.size() > 1)) {
            requireLogged(input, {sources.begin(), sources.end()});
        }
        if (std::ranges::any_of(sources, [&](std::size_t source) { return table.unlogged.contains(source); })) {
            outcome.unlogged.insert(i);
        }
    }
    return outcome;
}

void RuleTrial::fail(const RuleInput& input, const Notice& notice) {
    m_failed = true;
    if (notices::expressionLacksColumn.matches(notice) &&
        (notice.arguments.front() == input.rule.when || notice.arguments.front() == input.rule.subset)) {
        const std::string column = lackedBy(notice);
        const std::string choices = choicesFor(column, input.table.shape.columns());
        input.place.report(notices::ruleLacksColumn(column, input.table.name(), choices), m_found);
    } else {
        input.place.report(notice, m_found);
    }
}

void RuleTrial::reportUnmet() {
    for (const auto& [sets, element] : m_elements) {
        for (const auto& [rule, place] : element.places) {
            const std::set<std::string>& tables = m_tablesAt.at({place.element, place.key});
            const std::optional<std::string>& wanted = rule->table;
            if (wanted && *wanted != "*" && std::ranges::none_of(tables, [&](const std::string& table) {
                    return namesTable({.table = wanted}, table);
                })) {
                place.report(notices::ruleNamesNoTable(*wanted, choicesFor(*wanted, {tables.begin(), tables.end()})),
                             m_found);
            }
        }
    }
    for (const auto& [place, lacked] : m_uncompiled) {
        if (!m_compiled.contains(place)) {
            // Each table names the first column that it lacks, so the one that got furthest shows the slip.
            place.report(lacked.rbegin()->second, m_found);
        }
    }
    for (const auto& [where, wanted] : m_columnUses) {
        if (!wanted.met && wanted.complaint) {
            where.first.report(*wanted.complaint, m_found);
        }
    }
}

} // namespace redoweave::check
