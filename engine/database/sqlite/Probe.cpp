#include "engine/database/sqlite/Probe.h"

#include "engine/database/sqlite/schema/Keys.h"
#include "engine/support/notices/Storage.h"

#include <thread>

// Only the schema table and pragmas are read. Neither needs the application's functions, collations or modules.
namespace redoweave::sqlite {
namespace {

using namespace std::chrono_literals;

TableSummary summarise(sql::Database& database, const std::string& name) {
    TableSummary table{name, {}, identityOf(uniqueKeysOf(database, name))};
    for (auto columns = database.prepare("PRAGMA table_xinfo(" + sql::quoted(name) + ")"); columns.step();) {
        table.columns.emplace_back(columns.text(1));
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
