#include "engine/backends/postgres/source/SchemaFollower.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/base/Lists.h"
#include "engine/model/LcrCodec.h"

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

void takeMemberships(CatalogTable& table, const CatalogTable& from) {
    for (auto& [oid, leaf] : table.leaves) {
        const auto found = from.leaves.find(oid);
        leaf.membership = found != from.leaves.end() ? found->second.membership : leaf.membership;
    }
}

SchemaChange alterationOf(const CatalogTable& known, const CatalogTable& next) {
    const auto sources = mapEach(next.attributes, [&](const auto& each) { return known.columnNumbered(each.number); });
    return {definitionOf(known), definitionOf(next, sources), sources};
}

/// `known` with a temporary name for each column whose name an earlier column takes in `next`. Nothing where none does.
std::optional<CatalogTable> withNamesFreed(const CatalogTable& known, const CatalogTable& next) {
    std::optional<CatalogTable> freed;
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

bool sameTable(const CatalogTable& left, const CatalogTable& right) {
    const auto within = [](const CatalogTable& one, const CatalogTable& other) {
        return std::ranges::all_of(one.indexes,
                                   [&](const auto& index) { return hasIndex(other, index.first, index.second); });
    };
    return sameDefinition(definitionOf(left), definitionOf(right)) && within(left, right) && within(right, left);
}

void SchemaFollower::changed() {
    ++m_generation;
    m_roots.clear();
    for (const auto& [oid, table] : m_known) {
        for (const auto& leaf : table.leaves) {
            m_roots[leaf.first] = oid;
        }
    }
}

const CatalogTable* SchemaFollower::tableOf(Oid leaf) const {
    const auto found = m_roots.find(leaf);
    return found != m_roots.end() ? &m_known.at(found->second) : nullptr;
}

SchemaFollower::Changes SchemaFollower::alterTo(CatalogTable& known, CatalogTable next, RowEffect rows, bool asked) {
    Changes changes;
    for (const auto& [oid, index] : known.indexes) {
        if (!hasIndex(next, oid, index)) {
            changes.push_back({definitionOf(known, index), std::nullopt});
        }
    }
    if (std::optional<CatalogTable> freed = withNamesFreed(known, next)) {
        changes.push_back(alterationOf(known, *freed));
        known = std::move(*freed);
    }
    SchemaChange alteration = alterationOf(known, next);
    alteration.needsCopy = rows != RowEffect::Kept;
    alteration.emptied = rows == RowEffect::Replaced;
    alteration.relabelled = labelRenames(known, next);
    alteration.unfollowed = asked ? std::nullopt : unfollowed(known, next);
    const bool sameColumns = !contains(alteration.columnSources, std::nullopt);
    if (alteration.needsCopy || !sameColumns || !sameDefinition(*alteration.before, *alteration.after)) {
        changes.push_back(std::move(alteration));
    }
    for (const auto& [oid, index] : next.indexes) {
        if (!hasIndex(known, oid, index)) {
            changes.push_back({std::nullopt, definitionOf(next, index)});
        }
    }
    next.skipUntil = std::max(next.skipUntil, known.skipUntil);
    known = std::move(next);
    return changes;
}

SchemaFollower::Changes SchemaFollower::create(const CatalogTable& table, bool hasRows) {
    Changes changes{{std::nullopt, definitionOf(table), {}, hasRows}};
    for (const auto& [oid, index] : table.indexes) {
        changes.push_back({std::nullopt, definitionOf(table, index)});
    }
    m_known[table.oid] = table;
    return changes;
}

SchemaFollower::Changes SchemaFollower::begin(CatalogState catalog) {
    m_catalog = std::move(catalog);
    m_settled = false;
    Changes changes;
    for (auto& [oid, known] : m_known) {
        if (m_catalog.taken.contains(oid) && !m_catalog.applied.contains(oid)) {
            const CatalogTable& later = m_catalog.tables.at(oid);
            appendAll(changes,
                      missedRows(known, later) ? resync(oid) : alterTo(known, loosened(known, later), RowEffect::Kept));
        }
    }
    changed();
    return changes;
}

SchemaFollower::Changes SchemaFollower::matchColumns(Oid table, const RelationMessage& relation) {
    CatalogTable& known = m_known.at(table);
    const auto later = m_catalog.tables.find(table);
    std::optional<CatalogTable> next =
        withColumnsOf(relation, known, later != m_catalog.tables.end() ? later->second : known);
    if (!next) {
        return resync(table);
    }
    const RowEffect rows = effectOnRows(known, *next);
    Changes changes = alterTo(known, std::move(*next), rows);
    if (!changes.empty()) {
        changed();
    }
    return changes;
}

SchemaFollower::Changes SchemaFollower::resync(Oid table) {
    CatalogTable& known = m_known.at(table);
    Changes changes;
    if (m_catalog.taken.contains(table)) {
        changes = alterTo(known, m_catalog.tables.at(table), RowEffect::Replaced);
    }
    known.skipUntil = m_catalog.position;
    changed();
    return changes;
}

SchemaFollower::Changes SchemaFollower::adopt(Oid oid, std::optional<CatalogTable> table, bool created) {
    const auto known = m_known.find(oid);
    const auto later = m_catalog.tables.find(oid);
    if (table && later != m_catalog.tables.end()) {
        takeMemberships(*table, later->second);
    }
    Changes changes;
    if (known != m_known.end() && table) {
        const bool retyped = unfollowed(known->second, *table).has_value();
        changes = alterTo(known->second, std::move(*table), retyped ? RowEffect::Replaced : RowEffect::Kept, true);
    } else if (known != m_known.end()) {
        changes.push_back({definitionOf(known->second), std::nullopt});
        m_known.erase(known);
    } else if (table && created && m_catalog.taken.contains(oid)) {
        changes = create(*table, false);
    }
    changed();
    return changes;
}

SchemaFollower::Changes SchemaFollower::settle() {
    Changes changes;
    if (std::exchange(m_settled, true)) {
        return changes;
    }
    std::vector<Oid> waiting;
    for (auto known = m_known.begin(); known != m_known.end();) {
        if (m_catalog.taken.contains(known->first)) {
            waiting.push_back(known++->first);
            continue;
        }
        if (!m_catalog.tables.contains(known->first)) {
            changes.push_back(
                {.before = definitionOf(known->second), .unfollowed = notices::tableDropped(known->second.name())});
        }
        known = m_known.erase(known);
    }
    // A table takes another's name only after that has given it up.
    std::ranges::stable_partition(waiting, [&](Oid oid) {
        const std::string& name = m_catalog.tables.at(oid).name();
        return name == m_known.at(oid).name() ||
               std::ranges::none_of(m_known, [&](const auto& other) { return other.second.name() == name; });
    });
    for (const Oid oid : waiting) {
        const CatalogTable& later = m_catalog.tables.at(oid);
        for (auto& [other, holder] : m_known) {
            // Two tables have swapped their names.
            if (other != oid && holder.sqlName() == later.sqlName()) {
                CatalogTable spare = holder;
                spare.object.table = spare.object.name =
                    qualifiedName(spare.object.schema, "redoweave_" + std::to_string(other));
                appendAll(changes, alterTo(holder, std::move(spare), RowEffect::Kept));
            }
        }
        CatalogTable& known = m_known.at(oid);
        appendAll(changes, alterTo(known, later, effectOnRows(known, later)));
    }
    for (const Oid oid : m_catalog.taken) {
        if (!m_known.contains(oid)) {
            appendAll(changes, create(m_catalog.tables.at(oid), true));
        }
    }
    changed();
    return changes;
}

void SchemaFollower::resetMemberships(const CatalogTables& tables) {
    for (auto& [oid, known] : m_known) {
        if (const auto later = tables.find(oid); later != tables.end()) {
            takeMemberships(known, later->second);
        }
        known.skipUntil = 0;
    }
    changed();
}

} // namespace redoweave::postgres
