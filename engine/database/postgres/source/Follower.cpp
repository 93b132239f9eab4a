#include "engine/database/postgres/source/Follower.h"

#include "engine/model/LcrCodec.h"
#include "engine/support/notices/Postgres.h"

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

void append(Follower::Changes& changes, Follower::Changes more) {
    std::move(more.begin(), more.end(), std::back_inserter(changes));
}

void takeMemberships(Table& table, const Table& from) {
    for (auto& [oid, leaf] : table.leaves) {
        const auto found = from.leaves.find(oid);
        leaf.membership = found != from.leaves.end() ? found->second.membership : leaf.membership;
    }
}

SchemaChange alterationOf(const Table& known, const Table& next) {
    std::vector<std::optional<std::size_t>> sources;
    for (const Attribute& attribute : next.attributes) {
        sources.push_back(known.columnNumbered(attribute.number));
    }
    return {definitionOf(known), definitionOf(next, sources), sources};
}

/// `known` with a spare name for each column whose name another of its columns takes. Nothing where none does.
std::optional<Table> withNamesFreed(const Table& known, const Table& next) {
    std::optional<Table> freed;
    for (std::size_t i = 0; i < known.attributes.size(); ++i) {
        const std::string& name = known.object.columns[i].name;
        const int number = known.attributes[i].number;
        const std::optional<std::size_t> taker = next.columnNamed(name);
        if (taker && next.attributes[*taker].number < number && next.columnNumbered(number)) {
            SchemaObject& object = (freed ? *freed : freed.emplace(known)).object;
            object.columns[i].name = "_redoweave_column_" + std::to_string(number);
            std::replace(object.key.begin(), object.key.end(), name, object.columns[i].name);
        }
    }
    return freed;
}

} // namespace

bool sameTable(const Table& left, const Table& right) {
    const auto within = [](const Table& one, const Table& other) {
        return std::all_of(one.indexes.begin(), one.indexes.end(),
                           [&](const auto& index) { return hasIndex(other, index.first, index.second); });
    };
    return sameDefinition(definitionOf(left), definitionOf(right)) && within(left, right) && within(right, left);
}

void Follower::changed() {
    ++m_generation;
    m_roots.clear();
    for (const auto& [oid, table] : m_known) {
        for (const auto& leaf : table.leaves) {
            m_roots[leaf.first] = oid;
        }
    }
}

const Table* Follower::tableOf(Oid leaf) const {
    const auto found = m_roots.find(leaf);
    return found != m_roots.end() ? &m_known.at(found->second) : nullptr;
}

Follower::Changes Follower::become(Table& known, Table next, Rows rows, bool asked) {
    Changes changes;
    for (const auto& [oid, index] : known.indexes) {
        if (!hasIndex(next, oid, index)) {
            changes.push_back({definitionOf(known, index), std::nullopt});
        }
    }
    if (std::optional<Table> freed = withNamesFreed(known, next)) {
        changes.push_back(alterationOf(known, *freed));
        known = std::move(*freed);
    }
    SchemaChange alteration = alterationOf(known, next);
    alteration.needsCopy = rows != Rows::Kept;
    alteration.emptied = rows == Rows::Replaced;
    alteration.relabelled = labelRenames(known, next);
    alteration.unfollowed = asked ? std::nullopt : unfollowed(known, next);
    const bool sameColumns =
        std::count(alteration.columnSources.begin(), alteration.columnSources.end(), std::nullopt) == 0;
    if (alteration.needsCopy || !sameColumns || !sameDefinition(*alteration.before, *alteration.after)) {
        changes.push_back(std::move(alteration));
    }
    for (const auto& [oid, index] : next.indexes) {
        if (!hasIndex(known, oid, index)) {
            changes.push_back({std::nullopt, definitionOf(next, index)});
        }
    }
    next.mutedUntil = std::max(next.mutedUntil, known.mutedUntil);
    known = std::move(next);
    return changes;
}

Follower::Changes Follower::create(const Table& table, bool hasRows) {
    Changes changes{{std::nullopt, definitionOf(table), {}, hasRows}};
    for (const auto& [oid, index] : table.indexes) {
        changes.push_back({std::nullopt, definitionOf(table, index)});
    }
    m_known[table.oid] = table;
    return changes;
}

Follower::Changes Follower::begin(Horizon horizon) {
    m_horizon = std::move(horizon);
    m_settled = false;
    Changes changes;
    for (auto& [oid, known] : m_known) {
        if (m_horizon.taken.contains(oid) && !m_horizon.applied.contains(oid)) {
            const Table& later = m_horizon.tables.at(oid);
            append(changes, missedRows(known, later) ? leap(oid) : become(known, loosened(known, later), Rows::Kept));
        }
    }
    changed();
    return changes;
}

Follower::Changes Follower::fit(Oid table, const RelationMessage& relation) {
    Table& known = m_known.at(table);
    const auto later = m_horizon.tables.find(table);
    std::optional<Table> next = withColumnsOf(relation, known, later != m_horizon.tables.end() ? later->second : known);
    if (!next) {
        return leap(table);
    }
    const Rows rows = fateOfRows(known, *next);
    Changes changes = become(known, std::move(*next), rows);
    if (!changes.empty()) {
        changed();
    }
    return changes;
}

Follower::Changes Follower::leap(Oid table) {
    Table& known = m_known.at(table);
    Changes changes;
    if (m_horizon.taken.contains(table)) {
        changes = become(known, m_horizon.tables.at(table), Rows::Replaced);
    }
    known.mutedUntil = m_horizon.position;
    changed();
    return changes;
}

Follower::Changes Follower::adopt(Oid oid, std::optional<Table> table, bool created) {
    const auto known = m_known.find(oid);
    const auto later = m_horizon.tables.find(oid);
    if (table && later != m_horizon.tables.end()) {
        takeMemberships(*table, later->second);
    }
    Changes changes;
    if (known != m_known.end() && table) {
        const bool retyped = unfollowed(known->second, *table).has_value();
        changes = become(known->second, std::move(*table), retyped ? Rows::Replaced : Rows::Kept, true);
    } else if (known != m_known.end()) {
        changes.push_back({definitionOf(known->second), std::nullopt});
        m_known.erase(known);
    } else if (table && created && m_horizon.taken.contains(oid)) {
        changes = create(*table, false);
    }
    changed();
    return changes;
}

Follower::Changes Follower::settle() {
    Changes changes;
    if (std::exchange(m_settled, true)) {
        return changes;
    }
    std::vector<Oid> waiting;
    for (auto known = m_known.begin(); known != m_known.end();) {
        if (m_horizon.taken.contains(known->first)) {
            waiting.push_back(known++->first);
            continue;
        }
        if (!m_horizon.tables.contains(known->first)) {
            changes.push_back(
                {.before = definitionOf(known->second), .unfollowed = notices::tableDropped(known->second.name())});
        }
        known = m_known.erase(known);
    }
    // A table takes another's name only after that has given it up.
    std::stable_partition(waiting.begin(), waiting.end(), [&](Oid oid) {
        const std::string& name = m_horizon.tables.at(oid).name();
        return name == m_known.at(oid).name() || std::none_of(m_known.begin(), m_known.end(), [&](const auto& other) {
                   return other.second.name() == name;
               });
    });
    for (const Oid oid : waiting) {
        const Table& later = m_horizon.tables.at(oid);
        for (auto& [other, holder] : m_known) {
            // Two tables have swapped their names.
            if (other != oid && holder.sqlName() == later.sqlName()) {
                Table spare = holder;
                spare.object.table = spare.object.name =
                    qualifiedName(spare.object.schema, "redoweave_" + std::to_string(other));
                append(changes, become(holder, std::move(spare), Rows::Kept));
            }
        }
        Table& known = m_known.at(oid);
        append(changes, become(known, later, fateOfRows(known, later)));
    }
    for (const Oid oid : m_horizon.taken) {
        if (!m_known.contains(oid)) {
            append(changes, create(m_horizon.tables.at(oid), true));
        }
    }
    changed();
    return changes;
}

void Follower::forgiveMemberships(const Tables& tables) {
    for (auto& [oid, known] : m_known) {
        if (const auto later = tables.find(oid); later != tables.end()) {
            takeMemberships(known, later->second);
        }
        known.mutedUntil = 0;
    }
    changed();
}

} // namespace redoweave::postgres
