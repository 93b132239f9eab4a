#include "engine/backends/sqlite/target/SharedTable.h"

#include "engine/backends/sqlite/target/Adaptation.h"
#include "engine/backends/sqlite/target/WorkingSchema.h"
#include "engine/base/Error.h"
#include "engine/base/TableDefinition.h"
#include "engine/base/notices/Replication.h"
#include "engine/spi/dialect/ColumnFallback.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

namespace redoweave::sqlite {

ScopedPragma::ScopedPragma(sql::Database& database, const std::string& pragma, const std::string& meanwhile,
                           const std::string& afterwards)
    : m_database(database), m_off("PRAGMA " + pragma + " = " + afterwards) {
    database.execute("PRAGMA " + pragma + " = " + meanwhile);
}

ScopedPragma::~ScopedPragma() {
    sqlite3_exec(m_database.handle(), m_off.c_str(), nullptr, nullptr, nullptr);
}

void editSchemaTable(sql::Database& database, const std::string& statement, const std::string& name,
                     const std::string& text) {
    {
        const ScopedPragma writable(database, "writable_schema");
        sql::run(database, statement, name, text);
        database.execute(
            fmt::format("PRAGMA main.schema_version = {}", database.integer("PRAGMA main.schema_version") + 1));
    }
    reloadSchema(database);
}

std::optional<std::string> storedDefinition(sql::Database& database, const std::string& table) {
    return sql::findText(database,
                         "SELECT sql FROM main.sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE", table);
}

void storeDefinition(sql::Database& database, const std::string& table, const std::string& createTable) {
    editSchemaTable(database,
                    "UPDATE main.sqlite_schema SET sql = ?2 WHERE type = 'table' AND name = ?1 COLLATE NOCASE", table,
                    createTable);
}

void changeSchemaAtomically(WriterContext& context, const std::function<void()>& work) {
    context.working.reset();
    sqlite3* handle = context.database.handle();
    const std::size_t remarks = context.remarks.size();
    context.database.execute("SAVEPOINT schema_change");
    try {
        work();
    } catch (const Error&) {
        context.remarks.resize(remarks);
        sqlite3_exec(handle, "PRAGMA writable_schema = ON; ROLLBACK TO schema_change; RELEASE schema_change", nullptr,
                     nullptr, nullptr);
        sqlite3_exec(handle, "PRAGMA writable_schema = RESET", nullptr, nullptr, nullptr);
        throw;
    }
    context.database.execute("RELEASE schema_change");
}

std::vector<std::string> SharedTable::others(bool withFollowers) {
    return allWhere(m_owners.of(m_name), [&](const std::string& origin) {
        return origin != m_author.origin && (withFollowers || !m_author.followers.contains(origin));
    });
}

void SharedTable::requireUnshared(bool withFollowers) {
    if (const std::vector<std::string> origins = others(withFollowers); !origins.empty()) {
        throw Error(notices::tableShared(m_name, m_author.origin, origins.front()));
    }
}

std::string SharedTable::originsRows() const {
    const std::string& column = m_author.originColumn;
    return fmt::format("FROM {} WHERE {}", table(),
                       column.empty() ? "?1 NOTNULL" : table() + "." + sql::quoted(column) + " = ?1");
}

/// The target's name for a column. An alias lapses once the origin has a column of the new name, which a follower gets
/// without sending a rename.
std::string SharedTable::nameOf(const SchemaObject& known, const std::string& column) {
    const std::string alias = m_owners.aliasOf(m_name, m_author.origin, column).value_or(column);
    return sql::isAmong(alias, columnNamesOf(known)) ? column : alias;
}

void SharedTable::setForOrigin(const std::string& column, const std::string& expression, const Value& value) {
    const bool generated =
        sql::hasRow(m_database, "SELECT 1 FROM pragma_table_xinfo(?, 'main') WHERE name = ? COLLATE NOCASE AND hidden",
                    m_name, column);
    if (!m_author.originColumn.empty() && !generated) {
        sql::run(m_database,
                 fmt::format("UPDATE OR ABORT {} SET {} = ({}\n) WHERE {} = ?2", table(), sql::quoted(column),
                             expression.empty() ? "?1" : expression, sql::quoted(m_author.originColumn)),
                 value, m_author.origin);
    }
}

/// Taking NOT NULL out of a definition changes no stored row, and so needs no rebuild.
void SharedTable::allowNull(const std::string& column) {
    sql::Statement row =
        m_database.prepare("SELECT sql, (SELECT count(*) FROM pragma_table_xinfo(?1, 'main')) FROM main.sqlite_schema "
                           "WHERE type = 'table' AND name = ?1 COLLATE NOCASE");
    row.with(m_name).step();
    sql::TableDefinition definition(row.text(0), row.count(1));
    row.reset();
    for (sql::ColumnDefinition& each : definition.columns) {
        if (sql::sameName(each.name, column) && std::erase_if(each.clauses, [](const sql::Clause& clause) {
                                                    return clause.kind == sql::Clause::Kind::NotNull;
                                                }) > 0) {
            storeDefinition(m_database, m_name, definition.text());
        }
    }
}

std::optional<std::string> SharedTable::releaseColumn(const SchemaObject& known, const std::string& column) {
    std::string name = nameOf(known, column);
    if (!hasColumn(name)) {
        return std::nullopt;
    }
    const std::vector<std::string> origins = others(false);
    if (std::ranges::all_of(origins,
                            [&](const std::string& origin) { return m_owners.hasDropped(m_name, origin, name); })) {
        m_owners.forgetColumn(m_name, name);
        return name;
    }
    // It stays for the others, so this origin's rows must be able to do without it.
    allowNull(name);
    setForOrigin(name, {}, {});
    m_owners.setDropped(m_name, m_author.origin, name, true);
    return std::nullopt;
}

bool SharedTable::renameColumn(const SchemaObject& known, const std::string& from, const std::string& to) {
    if (nameOf(known, from) != from) {
        m_owners.renameAliased(m_name, m_author.origin, from, to);
        return false;
    }
    const bool needed = hasColumn(from) || !hasColumn(to);
    if (needed) {
        m_owners.renameColumn(m_name, others(true), from, to);
    }
    return needed;
}

bool SharedTable::claimColumn(const SchemaObject& known, const Column& column) {
    m_owners.setDropped(m_name, m_author.origin, column.name, false);
    if (!hasColumn(column.name)) {
        return true;
    }
    // The origin's rows have been showing another origin's default.
    setForOrigin(column.name, column.native ? column.defaultSql : "", fallbackOf(known, column).values().front());
    return false;
}

void SharedTable::addMissingColumns(const SchemaObject& table) {
    for (Column column : table.columns) {
        if (!hasColumn(nameOf(table, column.name))) {
            // The rows that are there have no value for it.
            sql::ColumnDefinition loose = sql::TableDefinition("(" + column.sql + "\n)", 1).columns.at(0);
            if (std::erase_if(loose.clauses, [&](const sql::Clause& clause) {
                    return clause.kind == sql::Clause::Kind::Unique ||
                           (clause.kind == sql::Clause::Kind::NotNull && column.defaultSql.empty());
                }) > 0) {
                column.sql = loose.text();
            }
            const ScopedPragma tolerant(m_database, "writable_schema");
            addAdapted(m_database, m_name, column);
        }
    }
}

void SharedTable::copyRowsFor(const SchemaChange& alteration) {
    const SchemaObject& after = *alteration.after;
    std::vector<std::string> columns;
    std::vector<std::string> values;
    std::vector<StoredRow> fallbacks; // They are the parameters from 2 on.
    for (std::size_t i = 0; i < after.columns.size(); ++i) {
        const Column& column = after.columns[i];
        if (column.generated) {
            continue;
        }
        columns.push_back(sql::quoted(column.name));
        if (const std::optional<std::size_t> source = alteration.columnSources[i]) {
            values.push_back(table() + "." +
                             sql::quoted(nameOf(*alteration.before, alteration.before->columns[*source].name)));
        } else if (column.native && !column.defaultSql.empty()) {
            values.push_back("(" + column.defaultSql + "\n)");
        } else {
            fallbacks.push_back(fallbackOf(after, column));
            values.push_back(fmt::format("?{}", fallbacks.size() + 1));
        }
    }
    for (const std::string& name : sql::textsOf(
             m_database,
             "SELECT name FROM pragma_table_info(?, 'main') INTERSECT SELECT name FROM pragma_table_info(?, 'main')",
             m_name, after.name)) {
        if (!sql::isAmong(name, columnNamesOf(after)) && !sql::isAmong(name, columnNamesOf(*alteration.before))) {
            columns.push_back(sql::quoted(name));
            values.push_back(columns.back());
        }
    }
    sql::Statement insert =
        m_database.prepare(fmt::format("INSERT OR ABORT INTO main.{}({}) SELECT {} {}", sql::quoted(after.name),
                                       fmt::join(columns, ", "), fmt::join(values, ", "), originsRows()));
    insert.with(m_author.origin);
    for (int index = 1; const StoredRow& fallback : fallbacks) {
        insert.bind(++index, fallback.values().front());
    }
    insert.run();
}

bool SharedTable::leave() {
    sql::run(m_database, "DELETE " + originsRows(), m_author.origin);
    m_owners.leave(m_name, m_author.origin);
    return !others(true).empty();
}

} // namespace redoweave::sqlite
