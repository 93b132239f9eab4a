#include "engine/backends/sqlite/target/RowidStates.h"

#include "engine/backends/sqlite/schema/TableLayout.h"
#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/base/TableDefinition.h"
#include "engine/spi/dialect/UniqueKeys.h"

namespace redoweave::sqlite {

bool hasHiddenRowids(sql::Database& database, const std::string& table) {
    const std::optional<std::string> createTable = sql::findText(
        database,
        "SELECT sql FROM main.sqlite_schema WHERE type = 'table' AND rootpage > 0 AND name = ? COLLATE NOCASE", table);
    if (!createTable || sql::TableDefinition(*createTable, 0).withoutRowid) {
        return false;
    }
    const std::vector<UniqueKey> keys = uniqueKeysOf(database, table);
    return keys.empty() || !keys.front().rowid;
}

RowidStates::State RowidStates::stateOf(const std::string& table) {
    if (!hasTable(m_context.database, "_redoweave_rowids")) {
        return State::Unknown;
    }
    sql::Statement row =
        m_context.database.prepare("SELECT state FROM _redoweave_rowids WHERE table_name = ? AND origin = ?");
    return row.with(table, m_origin).step() ? static_cast<State>(row.integer(0)) : State::Unknown;
}

void RowidStates::set(const std::string& table, State state) {
    m_context.database.execute(
        "CREATE TABLE IF NOT EXISTS main._redoweave_rowids(table_name TEXT COLLATE NOCASE, origin TEXT, "
        "state INTEGER NOT NULL, PRIMARY KEY (table_name, origin)) WITHOUT ROWID");
    sql::run(m_context.database, "REPLACE INTO _redoweave_rowids VALUES (?, ?, ?)", table, m_origin, state);
    m_context.rowidsReviewed.clear();
}

void RowidStates::begin(const std::string& table) {
    if (hasHiddenRowids(m_context.database, table)) {
        set(table, State::Begun);
    }
}

void RowidStates::renameTable(const std::string& from, const std::string& to) {
    if (hasTable(m_context.database, "_redoweave_rowids")) {
        sql::run(m_context.database, "UPDATE OR REPLACE _redoweave_rowids SET table_name = ? WHERE table_name = ?", to,
                 from);
    }
}

RowidReferences RowidStates::references() {
    std::vector<std::string> tables;
    std::vector<SchemaObject> others;
    for (sql::Statement rows = m_context.database.prepare(
             "SELECT type, name, tbl_name, sql, rootpage FROM main.sqlite_schema WHERE type != 'index'");
         rows.step();) {
        if (rows.integer(4) > 0) {
            tables.emplace_back(rows.text(1));
            continue;
        }
        const ObjectType stored = rows.text(0) == "view" ? ObjectType::View : ObjectType::Trigger;
        others.push_back({rows.text(0) == "table" ? ObjectType::VirtualTable : stored, std::string(rows.text(1)),
                          std::string(rows.text(2)), std::string(rows.text(3))});
    }
    return {tables, others};
}

std::vector<RowidStates::OwnedTable> RowidStates::ownedTables() {
    std::vector<OwnedTable> tables;
    sql::Statement rows = m_context.database.prepare("SELECT name, iif(max(origin_name) = '', name, max(origin_name)) "
                                                     "FROM _redoweave_table WHERE origin = ? GROUP BY name");
    for (rows.with(m_origin); rows.step();) {
        tables.push_back({std::string(rows.text(0)), std::string(rows.text(1))});
    }
    return tables;
}

bool RowidStates::fills(const std::string& virtualTable) {
    const std::vector<SchemaObject> owners{{ObjectType::VirtualTable, virtualTable}};
    return std::ranges::any_of(ownedTables(),
                               [&](const OwnedTable& table) { return !ownerOf(table.name, owners).empty(); });
}

RowidStates::RowidNeeds RowidStates::needsOf(const std::string& table, const RowidReferences& references) {
    RowidNeeds needs;
    bool ownIndex = false;
    for (const RowidReferences::Reference& reference : references.to(table)) {
        needs.referenced = true;
        if (reference.index && !fills(reference.object)) {
            ownIndex = ownIndex || reference.certain;
        } else if (reference.index && (reference.certain || !m_context.cyclic)) {
            needs.index = reference.object;
        }
    }
    if (m_context.cyclic) {
        needs.policy = needs.index.empty() ? Policy::Yield : Policy::Agree;
    } else if (ownIndex && needs.index.empty()) {
        needs.policy = Policy::Yield;
    }
    return needs;
}

void RowidStates::noteCreated(const SchemaObject& object) {
    if (object.type != ObjectType::VirtualTable && !mentionsRowid(object.sql)) {
        return;
    }
    const RowidReferences all = references();
    for (const OwnedTable& table : ownedTables()) {
        if (std::ranges::count(all.to(table.name), object.name, &RowidReferences::Reference::object) == 0) {
            continue;
        }
        if (const State state = stateOf(table.name);
            state != State::Begun && state != State::Kept && hasHiddenRowids(m_context.database, table.name)) {
            set(table.name, State::Stale);
        }
    }
}

std::vector<RowidStates::OwnedTable> RowidStates::tablesToRenumber(bool trustsUnknown) {
    const RowidReferences all = references();
    std::vector<OwnedTable> tables = ownedTables();
    std::erase_if(tables, [&](const OwnedTable& table) {
        const State state = all.to(table.name).empty() ? State::Unkept : stateOf(table.name);
        if (state != State::Stale && (state != State::Unknown || trustsUnknown)) {
            return true;
        }
        const RowidNeeds needs = needsOf(table.name, all);
        return needs.policy == Policy::Yield || (state == State::Unknown && needs.index.empty()) ||
               !hasHiddenRowids(m_context.database, table.name);
    });
    return tables;
}

} // namespace redoweave::sqlite
