#include "engine/capture/HiddenValueHistory.h"

#include "engine/base/SqlQueries.h"

#include <utility>

namespace redoweave {
namespace {

constexpr Duration reviewPeriod = 1h;
constexpr Duration overlap = 24h;
constexpr std::size_t bytesPerPart = 1U << 20U;
/// A table may have been left out for its size, so only this many of its rows are read each hour.
constexpr std::uint64_t uncapturedRows = 20'000;

constexpr const char* definition = R"(
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS part(table_name TEXT, column_name TEXT, time INTEGER, is_reading INTEGER, hashes BLOB);
    CREATE INDEX IF NOT EXISTS reading ON part(table_name, column_name, time) WHERE is_reading)";

/// Each column that is still hidden as far as the file knows; whether it has a reading; and whether the log has brought
/// so many values since that another would save space. A reading with NULL says that a column is hidden no longer.
constexpr const char* survey = R"(
    SELECT table_name, column_name, max(is_reading), sum(length(hashes) * iif(is_reading, -2, 1)) > 800000 FROM part
    WHERE hashes NOT NULL AND time >= coalesce((SELECT max(time) FROM part last WHERE is_reading
        AND (last.table_name, last.column_name) = (part.table_name, part.column_name)), 0) GROUP BY 1, 2)";

constexpr const char* forgetting = R"(
    DELETE FROM part WHERE time < (SELECT max(time) FROM part later WHERE is_reading AND time <= ?
        AND (later.table_name, later.column_name) = (part.table_name, part.column_name)))";

std::vector<std::string> hiddenColumnsOf(const DownstreamRules::Hidden& hidden) {
    return allWhere(keysOf(hidden.columnNames), [&](const std::string& column) { return hidden.hides(column); });
}

} // namespace

HiddenValueHistory::HiddenValueHistory(const std::filesystem::path& folder, const Clock& clock)
    : m_file(folder / "hidden-values"), m_clock(clock), m_nextReview(clock.now() + reviewPeriod) {
    if (std::filesystem::exists(m_file)) {
        database();
    }
}

sql::Database& HiddenValueHistory::database() {
    if (!m_database) {
        m_database.emplace(m_file, sql::Open::Create).execute(definition);
    }
    return *m_database;
}

bool HiddenValueHistory::add(const ColumnName& column, const Value& value) {
    ByteWriter& hashes = m_unwritten[column];
    hashes.fixed(hashOf(comparableFormOf(value)));
    return hashes.size() >= bytesPerPart;
}

void HiddenValueHistory::write(Time time, bool isReading) {
    for (const auto& [column, hashes] : std::exchange(m_unwritten, {})) {
        sql::runCached(database(), "INSERT INTO part VALUES (?, ?, ?, ?, ?)", column.first, column.second,
                       time.time_since_epoch().count(), isReading, Value::ofBlob(hashes.view()));
    }
}

void HiddenValueHistory::note(const std::string& table, const std::string& column, const Value& value) {
    if (isDistinctive(value) && add({table, column}, value)) {
        flush();
    }
}

void HiddenValueHistory::flush() {
    if (!m_unwritten.empty()) {
        sql::Transaction transaction(database());
        write(m_clock.now(), false);
        transaction.commit();
    }
}

void HiddenValueHistory::read(const ProtectedTable& original, Source& source) {
    const auto& [table, hidden] = original;
    const Time began = m_clock.now();
    sql::Transaction transaction(database());
    for (const std::string& column : hiddenColumnsOf(hidden)) {
        m_unwritten.try_emplace({table.name, column});
    }
    const auto meet = [&](const TableShape& shape, const Row& row) {
        for (std::size_t i = 0; i < row.size(); ++i) {
            const std::string& column = shape.columns()[i];
            if (isDistinctive(row[i]) && original.hidden.hides(column) && add({original.table.name, column}, row[i])) {
                write(began, true);
            }
        }
    };
    if (source.peek(table.name, meet, hidden.uncaptured ? std::optional(uncapturedRows) : std::nullopt)) {
        write(began, true);
        transaction.commit();
    }
}

void HiddenValueHistory::review(const std::vector<ProtectedTable>& originals, Source& source) {
    flush();
    const bool hourly = isReviewDue();
    m_nextReview = hourly ? m_clock.now() + reviewPeriod : m_nextReview;
    std::map<ColumnName, std::pair<bool, bool>> known;
    if (m_database) {
        for (sql::Statement rows = m_database->prepare(survey); rows.step();) {
            known[ColumnName(rows.text(0), rows.text(1))] = {rows.integer(2) != 0, rows.integer(3) != 0};
        }
    }
    for (const ProtectedTable& original : originals) {
        bool unread = false;
        bool due = false;
        for (const std::string& column : hiddenColumnsOf(original.hidden)) {
            const auto [isRead, isOutgrown] = entryOrDefault(known, {original.table.name, column});
            known.erase({original.table.name, column});
            unread = unread || !isRead;
            due = due || !isRead || (hourly && (isOutgrown || original.hidden.uncaptured));
        }
        try {
            if (due && original.table.native) {
                read(original, source);
            }
        } catch (const Error& error) {
            // A lock on a table that is not replicated must not stop the others. The next review tries again.
            if (error.notice().nature() != Nature::Transient || (unread && !original.hidden.uncaptured)) {
                throw;
            }
            source.keepAlive();
        }
        m_unwritten.clear();
    }
    for (const auto& [table, column] : keysOf(known)) {
        sql::run(database(), "INSERT INTO part VALUES (?, ?, ?, true, NULL)", table, column,
                 m_clock.now().time_since_epoch().count());
    }
    if (hourly && m_database) {
        sql::run(*m_database, forgetting, (m_clock.now() - overlap).time_since_epoch().count());
    }
}

void HiddenValueHistory::forEach(const DownstreamRules::Hidden& hidden,
                                 const std::function<void(const std::string& column, std::uint64_t hash)>& visit) {
    flush();
    if (!m_database) {
        return;
    }
    const std::vector<std::string> columns = hiddenColumnsOf(hidden);
    for (sql::Statement parts = m_database->prepare("SELECT table_name, column_name, hashes FROM part");
         parts.step();) {
        for (const std::string& column : columns) {
            if (contains(hidden.names, parts.text(0)) && contains(hidden.columnNames.at(column), parts.text(1))) {
                for (ByteReader hashes(parts.blob(2)); !hashes.atEnd();) {
                    visit(column, hashes.fixed());
                }
            }
        }
    }
}

} // namespace redoweave
