#include "engine/database/sqlite/Probe.h"

#include "engine/support/Sqlite.h"
#include "engine/support/notices/Storage.h"

#include <algorithm>
#include <set>
#include <thread>

// Only the schema table and pragmas are read. Neither needs the application's functions, collations or modules.
namespace redoweave::sqlite {
namespace {

using namespace std::chrono_literals;

/// The columns of the first unique index that covers every row and has only plain columns that cannot be NULL.
std::vector<std::string> uniqueKeyOf(sql::Database& database, const std::string& table,
                                     const std::set<std::string>& notNull) {
    for (auto indexes = database.prepare("PRAGMA index_list(" + sql::quoted(table) + ")"); indexes.step();) {
        const bool unique = indexes.integer(2) != 0;
        const bool partial = indexes.integer(4) != 0;
        bool fit = unique && !partial;
        std::vector<std::string> key;
        for (auto parts = database.prepare("PRAGMA index_info(" + sql::quoted(indexes.text(1)) + ")"); parts.step();) {
            const bool expression = parts.integer(1) < 0;
            key.emplace_back(parts.text(2));
            fit = fit && !expression && notNull.contains(key.back());
        }
        if (fit) {
            return key;
        }
    }
    return {};
}

TableSummary summarise(sql::Database& database, const std::string& name) {
    TableSummary table{name};
    std::map<std::int64_t, std::string> primary;
    std::set<std::string> notNull;
    for (auto columns = database.prepare("PRAGMA table_xinfo(" + sql::quoted(name) + ")"); columns.step();) {
        const std::string& column = table.columns.emplace_back(columns.text(1));
        if (columns.integer(3) != 0) {
            notNull.insert(column);
        }
        if (const std::int64_t place = columns.integer(5); place > 0) {
            primary.emplace(place, column);
        }
    }
    for (const auto& [place, column] : primary) {
        table.key.push_back(column);
    }
    if (table.key.empty()) {
        table.key = uniqueKeyOf(database, name, notNull);
    }
    return table;
}

DatabaseSummary look(const std::filesystem::path& file) {
    constexpr std::size_t readVersion = 19;
    sql::Database database(file, sql::Open::Look);
    database.setBusyTimeout(1s);
    const std::string header = database.header(readVersion + 1);
    std::error_code ignored;
    const bool empty = header.empty() && std::filesystem::file_size(file, ignored) != 1; // SQLite overlooks one byte.
    if (!empty && (header.size() <= readVersion || !header.starts_with("SQLite format 3"))) {
        throw Error(notices::notADatabase(file));
    }
    DatabaseSummary summary{.wal = !empty && header[readVersion] == 2};
    database.execute("BEGIN");
    auto tables = database.prepare(R"(
        SELECT name, EXISTS (SELECT 1 FROM sqlite_schema AS v WHERE v.type = 'table' AND v.rootpage = 0
                             AND substr(t.name, 1, length(v.name) + 1) = v.name || '_')
        FROM sqlite_schema AS t
        WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_redoweave*'
        ORDER BY name)");
    while (tables.step()) {
        TableSummary& table = summary.tables.emplace_back(summarise(database, std::string(tables.text(0))));
        // A virtual table's module owns its shadow tables. Nobody could give one a key, so none is reported missing.
        if (table.key.empty() && tables.integer(1) != 0) {
            table.key = table.columns;
        }
    }
    return summary;
}

} // namespace

DatabaseSummary probe(const std::filesystem::path& file) {
    // A look at a database that nobody has open takes no lock, so a writer that arrives can make it seem damaged.
    for (int attempt = 1;; ++attempt) {
        try {
            return look(file);
        } catch (const Error& error) {
            if (attempt == 4 || notices::databaseLocked.matches(error.notice())) {
                throw;
            }
        }
        std::this_thread::sleep_for(20ms);
    }
}

} // namespace redoweave::sqlite
