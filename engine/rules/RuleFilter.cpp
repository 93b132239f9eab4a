#include "engine/rules/RuleFilter.h"

#include "engine/base/SqlText.h"
#include "engine/model/ChunkFiller.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/LcrCodec.h"
#include "engine/model/Renaming.h"
#include "engine/rules/Collations.h"
#include "engine/rules/ForeignKeys.h"
#include "engine/rules/Retiring.h"
#include "engine/rules/SchemaTransform.h"
#include "engine/rules/TransformPlan.h"
#include "engine/rules/Withholding.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

constexpr std::size_t shapesKept = 4096;

bool isVirtual(const SchemaObject& object) {
    return object.type == ObjectType::VirtualTable || !object.owner.empty();
}

/// Whether a transformed alteration still changes a type or the key. The rules may have dropped the column concerned.
bool retypesOrRekeys(const SchemaChange& alteration) {
    for (std::size_t i = 0; i < alteration.columnSources.size(); ++i) {
        const std::optional<std::size_t> source = alteration.columnSources[i];
        if (source && alteration.before->columns[*source].native != alteration.after->columns[i].native) {
            return true;
        }
    }
    return changesKey(alteration);
}

bool executes(const Rule* rule) {
    return rule->execute;
}

/// Which of the rules that admit a schema change says what an apply does with it. One that picks some rows must not
/// keep the table from the others.
const Rule* actorAmong(const std::vector<const Rule*>& rules) {
    if (rules.empty() || (rules.back()->when.empty() && rules.back()->subset.empty() && rules.back()->execute)) {
        return rules.empty() ? nullptr : rules.back();
    }
    const auto found = std::ranges::find_if(rules, executes);
    return found != rules.end() ? *found : rules.back();
}

} // namespace

RuleFilter::RuleFilter(ElementRules rules, std::string origin, bool marks)
    : m_rules(std::move(rules)), m_origin(std::move(origin)), m_marks(marks),
      m_retired(m_rules.retired.empty() ? nullptr
                                        : std::make_unique<RuleFilter>(rulesBeforeRetiring(m_rules), m_origin, marks)) {
}

/// Null unless the retired rules decide the table. Their filter then goes on with the open transaction.
RuleFilter* RuleFilter::retiredFilterFor(const TableName& table, const std::vector<std::string>& columns) {
    if (!m_retired || !isUnderRetiredRules(m_rules, table, columns)) {
        return nullptr;
    }
    m_retired->m_next = m_next;
    m_retired->m_tag = m_tag;
    m_retired->m_copied = m_copied;
    return m_retired.get();
}

ChangeSink& RuleFilter::before(ChangeSink& next) {
    m_next = &next;
    return m_rules.empty() ? next : *this;
}

ChunkPtr RuleFilter::filtered(const ChunkPtr& chunk, const std::string& node) {
    if (m_rules.empty() && !contains(chunk->header().passed, node)) {
        return chunk;
    }
    ChunkFiller filler(chunk->header());
    ChangeSink& sink = before(filler);
    ChunkReader reader(*chunk);
    while (const TransactionHeader* transaction = reader.nextTransaction()) {
        if (contains(transaction->path, node)) {
            continue;
        }
        sink.begin(*transaction);
        while (const Lcr* lcr = reader.next()) {
            sink.addAny(*lcr);
        }
        sink.end();
    }
    return filler.finish();
}

void RuleFilter::begin(const TransactionHeader& header) {
    m_tag = header.tag;
    m_copied = header.copied;
    if (m_tables.size() + m_virtualTables.size() > shapesKept) {
        m_tables.clear();
        m_virtualTables.clear();
    }
    m_next->begin(header);
}

RowRules& RuleFilter::rowRulesOf(const TableShape& table) {
    const auto [rules, isNew] = m_tables.try_emplace(table.id(), evaluator(), m_rules, m_origin, table, m_marks);
    if (isNew) {
        noteKey(table);
    }
    return rules->second;
}

void RuleFilter::noteKey(const TableShape& table) {
    const std::vector<Operand> columns = operandsOf(table);
    m_keys[table.name()] = mapEach(table.key(), [&](std::size_t column) { return columns[column]; });
}

/// In doubt, any step that sets or drops a column may be for the key.
bool RuleFilter::hidesKey(const TableName& table, const std::vector<TransformStep>& steps) const {
    const auto key = m_keys.find(table.name);
    if (key == m_keys.end()) {
        return std::ranges::any_of(steps, [](const TransformStep& step) {
            using Kind = TransformStep::Kind;
            return step.kind == Kind::SetColumn || step.kind == Kind::DropColumn || step.kind == Kind::KeepColumns;
        });
    }
    return std::ranges::any_of(key->second,
                               [&](const Operand& column) { return !exposedNameOf(table, column, steps); });
}

void RuleFilter::add(const RowChange& change) {
    if (m_retired && !m_tables.contains(change.table->id())) {
        if (RuleFilter* retired = retiredFilterFor(*change.table, change.table->columns())) {
            retired->add(change);
            return;
        }
    }
    if (change.table->traits().owner.empty()) {
        rowRulesOf(*change.table).pass(change, m_tag, *m_next);
        return;
    }
    const auto [passes, isNew] = m_virtualTables.try_emplace({change.table->id(), m_tag});
    if (isNew) {
        passes->second = passesAsIndex(change.table->traits().owner, change.table->traits().ancestry, m_tag);
    }
    if (passes->second) {
        m_next->add(change);
    }
}

bool RuleFilter::passesAsIndex(const std::string& table, const Ancestry& ancestry,
                               const std::optional<std::string>& tag) const {
    return passesWhole(m_rules, m_origin, table, tag) && !withholdsIndex(m_rules, m_origin, ancestry);
}

void RuleFilter::addMessage(const Message& message) {
    MessageRules& rules = m_messages ? *m_messages : m_messages.emplace(evaluator(), m_rules, m_origin);
    if (const std::optional<RuleMark> mark = rules.admit(message, m_tag)) {
        m_next->addMessage({message.kind, message.body, message.file, m_marks ? *mark : message.rule});
    }
}

Deciders RuleFilter::decidersFor(const SchemaObject& object, RuleOperation operation,
                                 const std::optional<std::string>& tag) {
    // A definition passes even while its rows are withheld or in doubt.
    const auto shape = [&] {
        return shapeOf(object).withAncestry({object.ancestry.formerNames, object.ancestry.formerColumns});
    };
    return decidersOf(m_rules, m_origin, object, operation, tag, [&](const Rule& rule) {
        return (rule.when.empty() && rule.subset.empty()) ||
               (!object.columns.empty() && rowRulesOf(shape()).uses(rule));
    });
}

RuleFilter::Rules RuleFilter::rowAdmittersOf(const SchemaObject& object) {
    Rules all;
    for (const RuleOperation operation : rowOperations) {
        std::ranges::copy(decidersFor(object, operation, std::nullopt).admitting, std::back_inserter(all));
    }
    return all;
}

/// The rules by which an object's table reaches the other side, one for each name that it gets there. None where its
/// schema change is discarded. A copy brings the definition of each table whose rows may pass.
RuleFilter::Rules RuleFilter::definingRulesOf(const SchemaObject& object) {
    const Rules forSchema = decidersFor(object, RuleOperation::Ddl, m_tag).admitting;
    if (forSchema.empty() && !m_copied) {
        return {};
    }
    const Rules candidates = rowAdmittersOf(object);

    const auto width = [&](const Rule* rule) {
        return object.columns.empty()
                   ? 0
                   : TransformPlan(object.table, operandsOf(shapeOf(object)), rule->transform).outputs.size();
    };
    Rules defining;
    for (const Rule* rule : candidates.empty() ? forSchema : candidates) {
        const TableName ours = TableName(object).after(rule->transform);
        const auto rival = std::ranges::find_if(defining, [&](const Rule* other) {
            const TableName theirs = TableName(object).after(other->transform);
            return theirs.schema == ours.schema && sql::sameName(theirs.name, ours.name);
        });
        if (rival == defining.end()) {
            defining.push_back(rule);
        } else if (*rival != rule && width(rule) > width(*rival)) {
            *rival = rule;
        }
    }
    return defining;
}

/// Whether a view or a trigger that was written for a table still works on the other side.
bool RuleFilter::leavesIntact(const TableName& table, ObjectType user) const {
    const Rules rules = decidersOf(m_rules, m_origin, table, RuleOperation::Insert).admitting;
    return std::ranges::any_of(rules, [&](const Rule* rule) {
        return rule->execute && std::ranges::all_of(rule->transform, [&](const TransformStep& step) {
                   return (step.kind == TransformStep::Kind::AddColumn && user == ObjectType::View) ||
                          step.kind == TransformStep::Kind::SetColumn || step.kind == TransformStep::Kind::RenameSchema;
               });
    });
}

std::vector<SchemaObject> RuleFilter::outcomesOf(const SchemaObject& object) {
    if (isVirtual(object)) {
        const std::string& owner = object.owner.empty() ? object.name : object.owner;
        const bool passes =
            passesAsIndex(owner, object.ancestry, m_copied ? std::nullopt : std::optional(m_tag)) &&
            (m_copied || !decidersOf(m_rules, m_origin, owner, RuleOperation::Ddl, m_tag).admitting.empty());
        return passes ? std::vector{object} : std::vector<SchemaObject>();
    }
    std::vector<SchemaObject> outcomes;
    for (const Rule* rule : definingRulesOf(object)) {
        if (object.type == ObjectType::Table) {
            outcomes.push_back(transformedTable(withParentsFollowed(object, m_rules, m_origin), rule->transform));
        } else if (object.type == ObjectType::Index) {
            if (std::optional<SchemaObject> index = transformedIndex(object, rule->transform)) {
                outcomes.push_back(std::move(*index));
            }
        } else if (!withholdsIndex(m_rules, m_origin, object.ancestry) &&
                   std::ranges::all_of(object.uses, [&](const std::string& table) {
                       return leavesIntact(table == object.table ? TableName(object) : TableName(table), object.type);
                   })) {
            return {object};
        }
    }
    return outcomes;
}

bool RuleFilter::treatsAlike(const SchemaObject& before, const SchemaObject& after) {
    const auto alike = [](const Rules& one, const Rules& other) { return std::ranges::equal(one, other, sameEffect); };
    const Deciders old = decidersFor(before, RuleOperation::Insert, std::nullopt);
    const Deciders now = decidersFor(after, RuleOperation::Insert, std::nullopt);
    return alike(old.admitting, now.admitting) && alike(old.narrowing, now.narrowing) &&
           alike(definingRulesOf(before), definingRulesOf(after));
}

/// Whether the other side goes on holding rows that the origin deletes.
bool RuleFilter::keepsDeletedRows(const SchemaObject& table) {
    const Deciders inserts = decidersFor(table, RuleOperation::Insert, std::nullopt);
    const Deciders deletes = decidersFor(table, RuleOperation::Delete, std::nullopt);
    const auto spares = [&](const Rule* rule) {
        return rule->tag || sql::mentions(rule->when, "old") || !contains(inserts.narrowing, rule);
    };
    const auto diverts = [](const Rule* rule) {
        return rule->tag || !rule->when.empty() || !rule->handler.empty() || !rule->execute;
    };
    return !std::ranges::equal(inserts.admitting, deletes.admitting, sameEffect) ||
           std::ranges::any_of(deletes.narrowing, spares) || std::ranges::any_of(deletes.admitting, diverts) ||
           (table.native && decidersFor(table, RuleOperation::Truncate, std::nullopt).admitting.empty());
}

bool RuleFilter::picksRows(const SchemaObject& table) {
    const Deciders inserts = decidersFor(table, RuleOperation::Insert, std::nullopt);
    return !inserts.narrowing.empty() ||
           std::ranges::any_of(inserts.admitting, [](const Rule* rule) { return !rule->subset.empty(); });
}

void RuleFilter::send(SchemaChange outcome, const SchemaChange& cause) {
    outcome.rule = cause.rule;
    if (const SchemaObject& table = cause.before ? *cause.before : *cause.after;
        table.type == ObjectType::Table && !isVirtual(table)) {
        // Only a drop, a copy and what asks for one take rows away.
        outcome.keepsRows =
            cause.keepsRows || ((!cause.after || outcome.needsCopy || m_copied) && keepsDeletedRows(table));
        outcome.emptied = outcome.emptied && !outcome.keepsRows;
        outcome.withheld = cause.withheld || !cause.after
                               ? cause.withheld
                               : withholding(m_rules, m_origin, *cause.after, operandsOf(*cause.after));
    }
    if (const SchemaObject& object = cause.after ? *cause.after : *cause.before; m_marks && !isVirtual(object)) {
        const Rule* actor = actorAmong(decidersFor(object, RuleOperation::Ddl, m_tag).admitting);
        // A copy makes a table if rows are to be executed on it, whatever becomes of later schema changes.
        if (m_copied) {
            const Rules forRows = rowAdmittersOf(object);
            const auto writes = [](const Rule* rule) { return rule->execute && rule->handler.empty(); };
            if (actor == nullptr && std::ranges::none_of(forRows, executes)) {
                actor = actorAmong(forRows);
            } else if (actor != nullptr && !writes(actor) && std::ranges::any_of(forRows, writes)) {
                actor = nullptr;
            }
        }
        outcome.rule = actor != nullptr ? markOf(*actor) : 0;
    }
    m_next->add(outcome);
}

void RuleFilter::add(const SchemaChange& change) {
    const SchemaObject& subject = change.before ? *change.before : *change.after;
    if (RuleFilter* retired = retiredFilterFor(subject, columnNamesOf(subject))) {
        retired->add(change);
        return;
    }
    if (change.after && change.after->type == ObjectType::Table) {
        noteKey(shapeOf(*change.after));
    }
    // A row's shape names no collation of the application's, so the definition is what shows one.
    if (change.after && hasApplicationCollation(*change.after)) {
        for (const RuleOperation operation : rowOperations) {
            const Deciders deciders = decidersFor(*change.after, operation, std::nullopt);
            for (const Rule* rule : concatenated(deciders.narrowing, deciders.admitting)) {
                requireKnownCollations(*rule, *change.after);
            }
        }
    }
    if (change.before && change.after) {
        change.restamped ? restamp(change) : alter(change);
        return;
    }
    for (SchemaObject& object : outcomesOf(subject)) {
        SchemaChange outcome{
            .needsCopy = change.needsCopy, .unfollowed = change.unfollowed, .superseded = change.superseded};
        (change.after ? outcome.after : outcome.before) = std::move(object);
        send(std::move(outcome), change);
    }
}

/// Passes a change of ancestry on for later elements. An index that turns out to reveal hidden values is dropped.
void RuleFilter::restamp(const SchemaChange& change) {
    const std::vector<SchemaObject> befores = outcomesOf(*change.before);
    const std::vector<SchemaObject> afters = outcomesOf(*change.after);
    for (std::size_t i = 0; i < befores.size(); ++i) {
        send(i < afters.size() ? restampOf(afters[i], befores[i].ancestry, afters[i].ancestry)
                               : SchemaChange{befores[i]},
             change);
    }
}

/// A table that comes under other rules, by a new name or new columns, is sent as a drop and a creation with a copy.
void RuleFilter::alter(const SchemaChange& change) {
    const SchemaObject& before = *change.before;
    const SchemaObject& after = *change.after;
    std::vector<SchemaChange> outcomes;
    bool anew = false;
    if (isVirtual(before) || isVirtual(after)) {
        anew = outcomesOf(before).empty() || outcomesOf(after).empty();
        outcomes.push_back(change);
    } else if (anew = !treatsAlike(before, after); !anew) {
        SchemaChange followed = change;
        followed.before = withParentsFollowed(before, m_rules, m_origin);
        followed.after = withParentsFollowed(after, m_rules, m_origin);
        for (const Rule* rule : definingRulesOf(after)) {
            outcomes.push_back(transformedAlteration(followed, rule->transform));
        }
    }
    if (anew) {
        add(SchemaChange{
            .before = before, .rule = change.rule, .unfollowed = change.unfollowed, .keepsRows = change.keepsRows});
        add(SchemaChange{.after = after, .needsCopy = true, .rule = change.rule, .withheld = change.withheld});
        return;
    }
    for (SchemaChange& outcome : outcomes) {
        outcome.needsCopy = outcome.needsCopy || change.needsCopy;
        outcome.emptied = change.emptied || (change.needsCopy && picksRows(after)); // New values may move rows out.
        outcome.rebuilt = change.rebuilt;
        outcome.relabelled = change.relabelled;
        outcome.unfollowed = retypesOrRekeys(outcome) ? change.unfollowed : std::nullopt;
        const bool same = after.native ? sameDefinition(*outcome.before, *outcome.after)
                                       : outcome.before->sql == outcome.after->sql &&
                                             outcome.before->originName == outcome.after->originName;
        if (outcome.needsCopy || outcome.rebuilt || !same) {
            send(outcome, change);
        }
    }
}

void RuleFilter::add(const CounterChange& change) {
    if (change.type == CounterType::Gap) {
        m_next->add(change);
        return;
    }
    TableName table = TableName::plain(change.table);
    table.ancestry.formerNames = change.formerNames;
    // The numbers in the file's header describe the whole schema, so they go with the rules for all tables.
    const bool header = change.type != CounterType::Sequence;
    const std::optional<std::string> tag = m_copied ? std::nullopt : std::optional(m_tag);
    std::vector<std::string> names;
    for (const Rule* rule :
         decidersOf(m_rules, m_origin, table, header ? RuleOperation::Ddl : RuleOperation::Insert, tag).admitting) {
        const std::string name = header ? change.table : table.after(rule->transform).name;
        const bool shared = std::ranges::any_of(rule->transform, &TransformStep::leadsKeys);
        // An AUTOINCREMENT counter is the last key.
        if (!shared && (header || !hidesKey(table, rule->transform)) && !contains(names, name)) {
            names.push_back(name);
            m_next->add(CounterChange{change.type, name, change.before, change.after, change.formerNames});
        }
    }
}

} // namespace redoweave
