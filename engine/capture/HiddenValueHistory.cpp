#include "engine/capture/HiddenValueHistory.h"

#include "engine/base/SqlQueries.h"
#include "engine/capture/DisguisedValues.h"

#include <utility>

namespace redoweave {
namespace {

constexpr Duration reviewPeriod = 1h;
constexpr Duration overlap = 24h;
constexpr std::size_t bytesPerPart = 1U << 20U;
/// Tables may have been left out for their size, so only about this many of all their rows are read each hour.
constexpr std::uint64_t uncapturedRows = 20'000;

constexpr const char* definition = R"(
    PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS part(table_name TEXT, column_name TEXT, time INTEGER, is_reading INTEGER, hashes BLOB);
    CREATE INDEX IF NOT EXISTS reading ON part(table_name, column_name, time) WHERE is_reading)";

/// For each hidden column: when it was last read, or 0; and whether the log has brought so many values since that
/// another reading would save space. A reading with NULL says that a column is hidden no longer.
constexpr const char* survey = R"(
    SELECT table_name, column_name, max(time * is_reading), sum(length(hashes) * iif(is_reading, -2, 1)) > 800000
    FROM part WHERE hashes NOT NULL AND time >= coalesce((SELECT max(time) FROM part last WHERE is_reading
        AND (last.table_name, last.column_name) = (part.table_name, part.column_name)), 0) GROUP BY 1, 2)";

constexpr const char* forgetting = R"(
    DELETE FROM part WHERE (hashes IS NULL AND time <= ?1) OR time < (SELECT max(time) FROM part later
        WHERE is_reading AND time <= ?1 AND (later.table_name, later.column_name) = (part.table_name, part.column_name)))";

std::vector<std::string> hiddenColumnsOf(const DownstreamRules::Hidden& hidden) {
    return allWhere(keysOf(hidden.columnNames), [&](const std::string& column) { return hidden.hides(column); });
}

} // namespace

HiddenValueHistory::HiddenValueHistory(const std::filesystem::path& folder, const Clock& clock)
    : m_file(folder / "hidden-values"), m_clock(clock), m_nextReview(clock.now() + reviewPeriod) {
    try {
        if (std::filesystem::exists(m_file)) {
            database();
        }
    } catch (const Error& error) {
        throw error.notice().nature() == Nature::Transient ? error : Error(notices::dataDamaged(m_file.string()));
    }
}

sql::Database& HiddenValueHistory::database() {
    if (!m_database) {
        m_database.emplace(m_file, sql::Open::Create).execute(definition);
    }
    return *m_database;
}

bool HiddenValueHistory::add(const TableShape& shape, const Row& before, const Row& after,
                             const DownstreamRules::Hidden& hidden) {
    bool full = false;
    std::optional<std::uint64_t> row;
    for (std::size_t i = 0; i < after.size(); ++i) {
        if (isDistinctive(after[i]) && hidden.hides(shape.columns()[i]) && (before.empty() || before[i] != after[i])) {
            const auto key = [&] { return mapEach(shape.key(), [&](std::size_t column) { return after[column]; }); };
            row = row ? row : hashOf(StoredRow::bytesOf(shape.key().empty() ? after : key()));
            ByteWriter& hashes = m_unwritten[{shape.name(), shape.columns()[i]}];
            // An excluded table in the log may be too large to have several entries for each value.
            const bool withHashes = hidden.uncaptured || hidden.columns.contains(shape.columns()[i]);
            for (const std::string& form : concatenated(
                     withHashes ? usualHashesOf(after[i]) : std::vector<std::string>(), {comparableFormOf(after[i])})) {
                hashes.fixed(hashOf(form));
                hashes.byte(static_cast<std::uint8_t>(*row));
            }
            full = full || hashes.size() >= bytesPerPart;
        }
    }
    return full;
}

void HiddenValueHistory::write(Time time, bool isReading) {
    for (const auto& [column, hashes] : std::exchange(m_unwritten, {})) {
        sql::runCached(database(), "INSERT INTO part VALUES (?, ?, ?, ?, ?)", column.first, column.second,
                       time.time_since_epoch().count(), isReading, Value::ofBlob(hashes.view()));
    }
}

void HiddenValueHistory::note(const RowChange& change, const DownstreamRules::Hidden& hidden) {
    if (add(*change.table, change.before, change.after, hidden)) {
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

void HiddenValueHistory::read(const ProtectedTable& original, Source& source, bool mustRead) try {
    const Time began = m_clock.now();
    sql::Transaction transaction(database());
    for (const std::string& column : hiddenColumnsOf(original.hidden)) {
        m_unwritten.try_emplace({original.table.name, column});
    }
    const auto meet = [&](const TableShape& shape, const Row& row) {
        if (add(shape, {}, row, original.hidden)) {
            write(began, true);
        }
    };
    if (source.peek(original.table.name, meet, original.hidden.uncaptured ? std::optional(m_rowsEach) : std::nullopt)) {
        write(began, true);
        transaction.commit();
    }
    m_unwritten.clear();
} catch (const Error& error) {
    // A lock on a table that is not replicated must not stop the others. The next review tries again.
    if (mustRead || error.notice().nature() != Nature::Transient) {
        throw;
    }
    m_unwritten.clear();
}

void HiddenValueHistory::review(const std::vector<ProtectedTable>& originals, Source& source) {
    flush();
    const Time now = m_clock.now();
    m_nextReview = isReviewDue() ? now + reviewPeriod : m_nextReview;
    m_due.clear();
    const auto uncaptured = std::ranges::count_if(originals, [](const auto& each) { return each.hidden.uncaptured; });
    m_rowsEach = 100 + uncapturedRows / std::max<std::uint64_t>(static_cast<std::uint64_t>(uncaptured), 1);
    std::map<ColumnName, std::pair<Time, bool>> known;
    if (m_database) {
        for (sql::Statement rows = m_database->prepare(survey); rows.step();) {
            known[ColumnName(rows.text(0), rows.text(1))] = {Time(Duration(rows.integer(2))), rows.integer(3) != 0};
        }
    }
    for (const ProtectedTable& original : originals) {
        bool unread = false;
        bool outdated = false;
        for (const std::string& column : hiddenColumnsOf(original.hidden)) {
            const auto [lastRead, isOutgrown] = entryOrDefault(known, {original.table.name, column});
            known.erase({original.table.name, column});
            unread = unread || lastRead == Time();
            outdated = outdated || (lastRead < now - reviewPeriod / 2 && (isOutgrown || original.hidden.uncaptured));
        }
        if (unread && original.table.native) {
            read(original, source, !original.hidden.uncaptured);
        } else if (outdated && original.table.native) {
            m_due.push_back(original);
        }
    }
    for (const auto& [table, column] : keysOf(known)) {
        sql::run(database(), "INSERT INTO part VALUES (?, ?, ?, true, NULL)", table, column,
                 now.time_since_epoch().count());
    }
}

void HiddenValueHistory::forgetSuperseded() {
    if (m_database) {
        sql::run(*m_database, forgetting, (m_clock.now() - overlap).time_since_epoch().count());
    }
}

void HiddenValueHistory::readNext(Source& source) {
    if (!m_due.empty()) {
        flush();
        read(m_due.back(), source, false);
        m_due.pop_back();
    }
}

void HiddenValueHistory::forEach(const DownstreamRules::Hidden& hidden, const Visitor& visit) {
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
                    const std::uint64_t hash = hashes.fixed();
                    visit(column, hash, hashes.byte());
                }
            }
        }
    }
}

} // namespace redoweave
