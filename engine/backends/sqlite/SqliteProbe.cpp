#include "engine/backends/sqlite/SqliteProbe.h"

#include "engine/backends/sqlite/schema/TableLayout.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/notices/Storage.h"

#include <algorithm>
#include <thread>

// Only the schema table and pragmas are read. Neither needs the application's functions, collations or modules.
namespace redoweave::sqlite {
namespace {

TableSummary summarise(sql::Database& database, const SchemaObject& object) {
    const char* uniqueIndexes =
        "SELECT sql FROM sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND sql LIKE 'CREATE UNIQUE %'";
    const TableLayout layout = layoutOf(object, sql::textsOf(database, uniqueIndexes, object.name));
    return {object.name,      columnNamesOf(layout.object), layout.object.key, layout.object, layout.shape,
            layout.keyIsRowid};
}

DatabaseSummary look(const std::filesystem::path& file) {
    constexpr std::size_t readVersion = 19;
    sql::Database database(file, sql::Open::Scan);
    database.setBusyTimeout(1s);
    const std::string header = database.header(readVersion + 1);
    std::error_code ignored;
    const bool empty = header.empty() && std::filesystem::file_size(file, ignored) != 1; // SQLite overlooks one byte.
    if (!empty && (header.size() <= readVersion || !header.starts_with("SQLite format 3"))) {
        throw Error(notices::notADatabase(file));
    }
    DatabaseSummary summary{.wal = !empty && header[readVersion] == 2};
    database.execute("BEGIN");
    for (auto rows = database.prepare(
             "SELECT type = 'view', name, sql FROM sqlite_schema WHERE type IN ('table', 'view') AND rootpage = 0");
         rows.step();) {
        const std::string name(rows.text(1));
        summary.others.push_back({rows.integer(0) != 0 ? ObjectType::View : ObjectType::VirtualTable, name, name,
                                  std::string(rows.text(2))});
    }
    auto tables = database.prepare(R"(
        SELECT name, sql FROM sqlite_schema
        WHERE type = 'table' AND rootpage > 0 AND name NOT GLOB 'sqlite_*' AND name NOT GLOB '_redoweave*'
        ORDER BY name)");
    while (tables.step()) {
        const std::string name(tables.text(0));
        const SchemaObject object{
            .name = name, .table = name, .sql = std::string(tables.text(1)), .owner = ownerOf(name, summary.others)};
        TableSummary& table = summary.tables.emplace_back(summarise(database, object));
        // A virtual table's module owns its shadow tables. Nobody could give one a key, so none is reported missing.
        if (table.key.empty() && std::ranges::any_of(summary.others, [&](const SchemaObject& other) {
                return mayHoldDataOf(name, other);
            })) {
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
