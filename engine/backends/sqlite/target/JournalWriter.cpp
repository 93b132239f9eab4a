#include "engine/backends/sqlite/target/JournalWriter.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/base/Error.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Storage.h"
#include "engine/model/LcrCodec.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <array>
#include <span>
#include <utility>

namespace redoweave::sqlite {
namespace {

constexpr std::array events{"INSERT", "UPDATE", "DELETE"}; // In the order of Operation.
constexpr std::size_t valuesPerCall = 100;

/// A trigger's body: calls that pass the values, 100 at a time, and then one with the table and the operation.
std::string reportOf(const TableShape& table, std::size_t index, Operation operation) {
    std::vector<std::string> values;
    for (const std::string_view side : {"old", "new"}) {
        for (const std::string& column : table.columns()) {
            if (operation != (side == "old" ? Operation::Insert : Operation::Delete)) {
                values.push_back(fmt::format("{}.{}", side, sql::quoted(column)));
            }
        }
    }
    std::string body;
    for (std::size_t i = 0; i < values.size(); i += valuesPerCall) {
        body += fmt::format("SELECT redoweave_journal(NULL, {});",
                            fmt::join(std::span(values).subspan(i, std::min(valuesPerCall, values.size() - i)), ", "));
    }
    return body + fmt::format("SELECT redoweave_journal({}, {});", index, static_cast<int>(operation));
}

} // namespace

JournalWriter::JournalWriter(sql::Database& database) : m_database(database) {
    const auto call = [](sqlite3_context* context, int count, sqlite3_value** arguments) {
        try {
            static_cast<JournalWriter*>(sqlite3_user_data(context))->report(count, arguments);
        } catch (const std::exception& exception) {
            sqlite3_result_error_code(context,
                                      notices::diskFull.matches(noticeOf(exception)) ? SQLITE_FULL : SQLITE_IOERR);
        }
    };
    sqlite3_create_function(database.handle(), "redoweave_journal", -1, SQLITE_UTF8, this, call, nullptr, nullptr);
    database.execute("PRAGMA recursive_triggers = ON"); // Or the rows that a handler's REPLACE deletes go unseen.
}

void JournalWriter::begin(const Marks& marks, const TransactionHeader& provenance, std::uint64_t passedMark) {
    sql::runCached(m_database,
                   "DELETE FROM _redoweave_journal WHERE rowid < coalesce("
                   "(SELECT rowid FROM _redoweave_journal WHERE mark > ? ORDER BY rowid LIMIT 1), 9e18)",
                   passedMark);
    m_marks = marks;
    m_stored = false;
    m_watched.clear();
    m_shapes.clear();
    m_values.bytes().clear();
    m_writer.emplace(ChunkWriter::Start(), [this](const ChunkPtr& chunk) { store(chunk->bytes()); });
    m_writer->begin(provenance);
}

void JournalWriter::store(std::string_view record) {
    sql::runCached(m_database, "INSERT INTO _redoweave_journal VALUES (?, ?, ?)", m_marks.mark, m_marks.previous,
                   Value::ofBlob(record));
    m_stored = true;
}

void JournalWriter::watch(const std::string& table) {
    if (m_watched.contains(sql::folded(table))) {
        return;
    }
    // A virtual table can have no trigger, and FTS5 recurses without end where the tables that hold its data have one.
    if (sql::hasRow(m_database, "SELECT 1 FROM main.sqlite_schema WHERE name = ? AND type = 'table' AND rootpage = 0",
                    table)) {
        throw Error(notices::handlerWritesVirtual(table));
    }
    sql::Statement& columns = m_database.cached("SELECT name FROM pragma_table_xinfo(?, 'main') WHERE NOT hidden");
    const std::size_t index = m_shapes.size();
    m_shapes.emplace_back(table, sql::textsOf(columns.with(table)), std::vector<std::size_t>());
    m_watched[sql::folded(table)] = index;
    for (std::size_t event = 0; event < events.size(); ++event) {
        sql::run(m_database, fmt::format("CREATE TEMP TRIGGER _redoweave_{0}_{1} AFTER {1} ON main.{2} BEGIN {3} END",
                                         index, events.at(event), sql::quoted(table),
                                         reportOf(m_shapes.back(), index, static_cast<Operation>(event))));
    }
}

void JournalWriter::unwatch() {
    for (const auto& [table, index] : std::exchange(m_watched, {})) {
        for (const char* event : events) {
            m_database.execute(fmt::format("DROP TRIGGER IF EXISTS temp._redoweave_{}_{}", index, event));
        }
    }
}

void JournalWriter::report(int count, sqlite3_value** arguments) {
    if (sqlite3_value_type(arguments[0]) == SQLITE_NULL) {
        for (int i = 1; i < count; ++i) {
            encode(m_values, sql::valueOf(arguments[i]));
        }
        return;
    }
    RowChange change{static_cast<Operation>(sqlite3_value_int(arguments[1])),
                     &m_shapes.at(static_cast<std::size_t>(sqlite3_value_int(arguments[0])))};
    change.before.resize(change.operation == Operation::Insert ? 0 : change.table->columns().size());
    change.after.resize(change.operation == Operation::Delete ? 0 : change.table->columns().size());
    ByteReader in(m_values.view());
    for (Row* row : {&change.before, &change.after}) {
        for (Value& value : *row) {
            value = decodeValue(in);
        }
    }
    m_writer->add(change);
    m_values.bytes().clear();
}

void JournalWriter::finish() {
    unwatch();
    m_writer->end();
    m_writer->flush();
    if (!m_stored) {
        store({});
    } // Every mark has an entry, so that a capture can see that none is missing.
}

} // namespace redoweave::sqlite
