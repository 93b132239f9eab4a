#include "engine/backends/sqlite/schema/TableLayout.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/schema/RowidReferences.h"
#include "engine/backends/sqlite/schema/SqliteVersion.h"
#include "engine/base/Lists.h"
#include "engine/base/ScratchDatabase.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/SqlText.h"
#include "engine/spi/dialect/ColumnFallback.h"
#include "engine/spi/dialect/ParsableTable.h"
#include "engine/spi/dialect/UniqueKeys.h"

#include <fmt/core.h>

#include <algorithm>
#include <sqlite3.h>

namespace redoweave::sqlite {
namespace {

constexpr int virtualColumn = 2;

/// The columns in the order that a record stores them.
std::vector<std::string> storedColumns(sql::Database& database, const std::string& table, bool withoutRowid) {
    const std::string query =
        withoutRowid
            ? "SELECT c.name FROM pragma_index_list(?1) i, pragma_index_xinfo(i.name) c WHERE i.origin = 'pk' ORDER BY "
              "c.seqno"
            : fmt::format("SELECT name FROM pragma_table_xinfo(?1) WHERE hidden != {} ORDER BY cid", virtualColumn);
    return sql::textsOf(database, query, table);
}

std::size_t indexIn(const std::vector<std::string>& names, const std::string& name) {
    return static_cast<std::size_t>(std::find(names.begin(), names.end(), name) - names.begin());
}

/// The writable columns that each unique index but the key's depends on, through expressions and generated columns too.
std::vector<std::vector<std::size_t>> otherUniques(sql::Database& database, const SchemaObject& table,
                                                   const std::vector<std::string>& names,
                                                   const std::vector<std::size_t>& key) {
    std::vector<std::vector<std::size_t>> uniques;
    const char* indexes =
        "SELECT coalesce(substr(s.sql, instr(s.sql, '(')), (SELECT group_concat(printf('\"%w\"', name)) FROM "
        "pragma_index_info(i.name))) "
        "FROM pragma_index_list(?) i LEFT JOIN sqlite_schema s ON s.name = i.name WHERE i.\"unique\" ORDER BY i.name";
    for (std::string& text : sql::textsOf(database, indexes, table.name)) {
        for (auto column = table.columns.rbegin(); column != table.columns.rend(); ++column) {
            text += column->generated && sql::mentions(text, column->name) ? " " + column->sql : "";
        }
        std::vector<std::size_t> columns;
        for (std::size_t i = 0; i < names.size(); ++i) {
            if (sql::mentions(text, names[i])) {
                columns.push_back(i);
            }
        }
        if (!std::is_permutation(columns.begin(), columns.end(), key.begin(), key.end())) {
            uniques.push_back(std::move(columns));
        }
    }
    return uniques;
}

/// An application's own collation counts as BINARY.
Collation collationOf(sql::Database& database, const std::string& table, const std::string& column) {
    const char* name = nullptr;
    sqlite3_table_column_metadata(database.handle(), "main", table.c_str(), column.c_str(), nullptr, &name, nullptr,
                                  nullptr, nullptr);
    if (name != nullptr && sql::sameName(name, "NOCASE")) {
        return Collation::NoCase;
    }
    return name != nullptr && sql::sameName(name, "RTRIM") ? Collation::RightTrim : Collation::Binary;
}

void describe(sql::ScratchDatabase& scratch, const ParsableTable& parsable, TableLayout& layout) {
    SchemaObject& table = layout.object;
    sql::Database& database = scratch.database();
    sql::Statement options = database.prepare("SELECT wr, strict FROM pragma_table_list(?) WHERE schema = 'main'");
    if (!options.with(table.name).step()) {
        throw Error(notices::tableUnreadable(table.name, table.sql));
    }
    layout.withoutRowid = options.integer(0) != 0;
    const bool strict = options.integer(1) != 0;
    options.reset();

    const std::vector<std::string> elements = sql::tableElements(table.sql);
    sql::Statement rows =
        database.prepare("SELECT name, type, \"notnull\", hidden, dflt_value, cid FROM pragma_table_xinfo(?)");
    for (rows.with(table.name); rows.step();) {
        table.columns.push_back({std::string(rows.text(0)), std::string(rows.text(1)), rows.integer(2) != 0,
                                 rows.integer(3) != 0, std::string(rows.text(4)),
                                 rows.count(5) < elements.size() ? elements[rows.count(5)] : ""});
    }
    const std::vector<UniqueKey> keys = uniqueKeysOf(database, table.name);
    table.key = identityOf(keys);
    layout.keyIsRowid = !keys.empty() && keys.front().rowid;

    const std::vector<std::string> stored = storedColumns(database, table.name, layout.withoutRowid);
    std::vector<std::string> names;
    TableTraits traits{.owner = table.owner, .sqliteVersion = table.sqliteVersion};
    for (const Column& column : table.columns) {
        if (column.generated) {
            continue;
        }
        const Affinity affinity = sql::affinityOf(column.type, strict);
        RecordField field{indexIn(stored, column.name), layout.keyIsRowid && table.key.front() == column.name,
                          affinity == Affinity::Real};
        field.name = table.name + "." + column.name;
        if (!sql::isAmong(column.name, parsable.unknownDefaults)) {
            field.fallback = fallbackOf(table, column);
        }
        names.push_back(column.name);
        traits.comparisons.push_back({affinity, collationOf(database, table.name, column.name)});
        layout.fields.push_back(std::move(field));
    }
    std::vector<std::size_t> key;
    for (const std::string& name : table.key) {
        appendOnce(key, indexIn(names, name));
    }
    std::vector<std::vector<std::size_t>> uniques = otherUniques(database, table, names, key);
    layout.shape = TableShape(table.name, std::move(names), std::move(key), std::move(uniques), !layout.withoutRowid,
                              std::move(traits));
}

/// How the names of a virtual table's shadow tables end. Nothing for a module that does not come with SQLite.
std::optional<std::vector<std::string>> shadowEndingsOf(const SchemaObject& table) {
    using Names = std::vector<std::string>;
    const std::vector<std::string_view> tokens = sql::tokensOf(table.sql);
    const auto word =
        std::ranges::find_if(tokens, [](std::string_view token) { return sql::sameName(token, "USING"); });
    const std::string used = tokens.end() - word > 1 ? sql::unquoted(word[1]) : "";
    if (sql::sameName(used, "fts5")) {
        return Names{"config", "content", "data", "docsize", "idx"};
    }
    if (sql::isAmong(used, Names{"fts3", "fts4"})) {
        return Names{"content", "docsize", "segdir", "segments", "stat"};
    }
    if (sql::isAmong(used, Names{"rtree", "rtree_i32", "geopoly"})) {
        return Names{"node", "parent", "rowid"};
    }
    return holdsNoRows(table) ? std::optional(Names()) : std::nullopt;
}

} // namespace

const Value& RecordField::fallbackValue() const {
    if (fallback.values().empty()) {
        throw Error(notices::needsNewerSqlite(name, ourSqlite()));
    }
    return fallback.values().front();
}

TableLayout layoutOf(const SchemaObject& table, std::vector<std::string> uniqueIndexes) {
    TableLayout layout{.object = table, .uniqueIndexes = std::move(uniqueIndexes)};
    sql::ScratchDatabase scratch;
    const ParsableTable parsable(table.sql);
    try {
        scratch.run(parsable.sql);
    } catch (const Error& error) {
        throw Error(notices::tableUnreadable(table.name, error.notice().arguments.back()));
    }
    for (const std::string& index : layout.uniqueIndexes) {
        scratch.tryRun(index); // One that cannot be read is no key.
    }
    describe(scratch, parsable, layout);
    return layout;
}

std::string ownerOf(const std::string& table, const std::vector<SchemaObject>& objects) {
    for (const SchemaObject& object : objects) {
        if (object.type != ObjectType::VirtualTable || !table.starts_with(object.name + "_")) {
            continue;
        }
        const std::vector<std::string> endings = shadowEndingsOf(object).value_or(std::vector<std::string>{
            "config", "content", "data", "docsize", "idx", "node", "parent", "rowid", "segdir", "segments", "stat"});
        // An FTS table may take its text from a table of the application's, which it then names.
        if (contains(endings, table.substr(object.name.size() + 1)) && !sql::mentions(object.sql, table)) {
            return object.name;
        }
    }
    return {};
}

bool mayHoldDataOf(const std::string& table, const SchemaObject& object) {
    return object.type == ObjectType::VirtualTable && table.starts_with(object.name + "_") &&
           (!shadowEndingsOf(object) || !ownerOf(table, {object}).empty());
}

} // namespace redoweave::sqlite
