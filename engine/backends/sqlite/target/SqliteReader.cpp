#include "engine/backends/sqlite/target/SqliteReader.h"

#include "engine/backends/sqlite/pages/Utf16.h"
#include "engine/backends/sqlite/target/Bookkeeping.h"
#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/backends/sqlite/target/TableSql.h"
#include "engine/base/Extensions.h"
#include "engine/spi/OutdatedTable.h"
#include "engine/spi/ValueSpelling.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <bit>

namespace redoweave::sqlite {
namespace {

bool storesUtf16(sql::Database& database) {
    return database.text("PRAGMA encoding") != "UTF-8";
}

/// The handle of the statement that is prepared from this text.
sqlite3_stmt* handleOf(const sql::Database& database, const std::string& query) {
    sqlite3_stmt* handle = sqlite3_next_stmt(database.handle(), nullptr);
    while (handle != nullptr && query != sqlite3_sql(handle)) {
        handle = sqlite3_next_stmt(database.handle(), handle);
    }
    return handle;
}

/// Reads text as capture does. SQLite's own conversion to UTF-8 makes different lone surrogates the same.
Value utf16TextIn(sqlite3_stmt* statement, int column, std::string& bytes) {
    const auto* text = static_cast<const char*>(sqlite3_column_text16(statement, column));
    const auto size = static_cast<std::size_t>(sqlite3_column_bytes16(statement, column));
    return textOfUtf16({text, size}, std::endian::native == std::endian::big ? Encoding::Utf16be : Encoding::Utf16le,
                       bytes);
}

} // namespace

SqliteReader::SqliteReader(const std::filesystem::path& file, ApplySpec apply)
    : m_database(file, sql::Open::ReadWrite), m_apply(std::move(apply)) {
    sql::loadExtensions(m_database);
    // Open::Peek may take no lock, which is too little for a long read.
    m_database.execute("PRAGMA query_only = ON; BEGIN; SELECT count(*) FROM sqlite_schema");
    m_locksWriters = m_database.text("PRAGMA journal_mode") != "wal";
    m_applyState = Bookkeeping(m_database, m_apply.name).read();
}

std::vector<TargetReader::TableOwner> SqliteReader::ownersOf(const TableShape& table) {
    std::vector<TableOwner> fillers;
    if (!m_applyState.progress.empty()) {
        sql::Statement& rows =
            m_database.cached("SELECT origin, capture, origin_name FROM _redoweave_table WHERE name = ?");
        for (rows.with(table.name()); rows.step();) {
            fillers.push_back({std::string(rows.text(0)), std::string(rows.text(1)), std::string(rows.text(2))});
        }
    }
    return fillers;
}

TargetReader::Layout SqliteReader::layoutOf(const TableShape& table, const std::string& origin) {
    const TableSql sql(m_database, table, m_apply, origin);
    Layout layout{.key = sql.key(), .utf16 = storesUtf16(m_database)};
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
        const std::string* chosen = columnTypeOf(m_apply.columnTypes, table.name(), table.columns()[i]);
        const std::string spelling = chosen != nullptr && table.isNative() ? SpeltType(*chosen).spelling : "";
        layout.coercions.push_back(spelling.empty() ? coercionOf(sql.affinityOf(i)) : coercionOfSpelling(spelling));
    }
    return layout;
}

bool SqliteReader::hasColumn(const TableShape& table, const std::string& column) {
    return sqlite::hasColumn(m_database, table.name(), column);
}

std::string SqliteReader::originCondition(const TableShape& table, const TableSql& sql) const {
    const std::optional<std::size_t> leader =
        m_apply.originColumn.empty() ? std::nullopt : sql::indexIn(table.columns(), m_apply.originColumn);
    return leader ? sql.nameOf(*leader) + " = ?1" : "?1 NOTNULL";
}

std::optional<std::int64_t> SqliteReader::keyAfter(const TableShape& table, const std::string& origin,
                                                   const KeyRange& range, std::uint64_t rows) {
    const TableSql sql(m_database, table, m_apply, origin);
    const std::string query = fmt::format("SELECT {0} FROM {1} WHERE {2} AND {0} > {3} ORDER BY {0} LIMIT 1 OFFSET {4}",
                                          sql.nameOf(sql::indexIn(table.columns(), range.column).value()), sql.table(),
                                          originCondition(table, sql), range.from.value_or(INT64_MIN), rows);
    constexpr int detail = 3;
    for (sql::Statement steps = m_database.prepare("EXPLAIN QUERY PLAN " + query); steps.step();) {
        if (!steps.text(detail).starts_with("SEARCH")) {
            return std::nullopt;
        }
    }
    sql::Statement key = m_database.prepare(query);
    const bool found = key.with(origin).step() && key.value(0).type == ValueType::Integer;
    return found ? std::optional(key.integer(0)) : std::nullopt;
}

ChunkPtr SqliteReader::errorChunk(std::uint64_t number, std::uint64_t index) {
    return Bookkeeping(m_database).errorChunk(number, index);
}

/// Only with a rollback journal does a reader hold up a commit. A writer has the reserved lock by then.
bool SqliteReader::keepsOthersWaiting() {
    sqlite3_file* file = nullptr;
    int reserved = 0;
    if (m_locksWriters &&
        sqlite3_file_control(m_database.handle(), "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK) {
        file->pMethods->xCheckReservedLock(file, &reserved);
    }
    return reserved != 0;
}

void SqliteReader::scan(const TableShape& table, const std::string& origin, const KeyRange& range,
                        const std::function<void(const Row&)>& visit) {
    const TableSql sql(m_database, table, m_apply, origin);
    std::string condition = originCondition(table, sql);
    if (!range.isWhole()) {
        condition += " AND " + range.condition(sql.nameOf(sql::indexIn(table.columns(), range.column).value()));
    }
    const std::string query = "SELECT " + sql.columns() + " FROM " + sql.table() + " WHERE " + condition;
    sql::Statement rows = m_database.prepare(query);
    rows.with(origin);
    sqlite3_stmt* const utf16 = storesUtf16(m_database) ? handleOf(m_database, query) : nullptr;
    std::vector<std::string> texts(table.columns().size());
    for (Row row(table.columns().size()); rows.step(); visit(row)) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const auto column = static_cast<int>(i);
            row[i] = utf16 != nullptr && sqlite3_column_type(utf16, column) == SQLITE_TEXT
                         ? utf16TextIn(utf16, column, texts[i])
                         : rows.value(column);
        }
    }
}

} // namespace redoweave::sqlite
