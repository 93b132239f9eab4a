#include "engine/backends/postgres/target/OrphanedTables.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Migrations.h"

#include <fmt/core.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

/// Leaves room for a number within the server's limit on names.
std::string asideStemOf(const std::string& name) {
    constexpr std::size_t room = 16;
    return clipped(std::string(room, ' ') + name).substr(room) + "_set_aside_";
}

} // namespace

bool carriesOwnObjects(Connection& connection, const SchemaObject& table) {
    const std::string name = sqlNameOf(table.schema, table.name);
    const auto generated = mapEach(table.native.value_or(NativeObject()).generated, &GeneratedColumn::name);
    const std::vector<std::string> known = mapEach(concatenated(columnNamesOf(table), generated), clipped);
    const QueryResult columns = connection.run(
        "SELECT attname FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped", {name});
    const bool ownColumn = !known.empty() && std::ranges::any_of(columns, [&](const ResultRow& row) {
        return !contains(known, row.view(0));
    });
    const auto uniques = std::ranges::count_if(sql::tokensOf(table.sql),
                                               [](std::string_view token) { return sql::sameName(token, "UNIQUE"); });
    // A PostgreSQL origin drops a table together with its indexes, so an index that is left need not be the user's.
    constexpr const char* hasOwnObjects = R"(
        SELECT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = t AND NOT tgisinternal AND tgname <> '_redoweave_written')
            OR EXISTS (SELECT FROM pg_policy WHERE polrelid = t)
            OR EXISTS (SELECT FROM pg_constraint WHERE contype = 'f' AND t IN (conrelid, confrelid))
            OR EXISTS (SELECT FROM pg_depend WHERE refobjid = t AND classid IN ('pg_rewrite'::regclass, 'pg_proc'::regclass))
            OR $2 AND (SELECT count(*) FILTER (WHERE contype = 'u') > $3 OR bool_or(contype IN ('c', 'x')) FROM pg_constraint WHERE conrelid = t) IS TRUE
            OR $2 AND EXISTS (SELECT FROM pg_index WHERE indrelid = t AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid))
        FROM CAST($1::text AS regclass) t)";
    const Parameters parameters{name, table.native || known.empty() ? "f" : "t", std::to_string(uniques)};
    return ownColumn || connection.run(hasOwnObjects, parameters).first().flag(0);
}

std::string asideNameOf(Connection& connection, const SchemaObject& table) {
    for (int number = 1;; ++number) {
        if (std::string name = asideStemOf(bareName(table.schema, table.name)) + std::to_string(number);
            relationNamed(connection, quotedName(table.schema, name)) == 0) {
            return name;
        }
    }
}

std::vector<std::string> asidesOf(Connection& connection, const SchemaObject& table) {
    const QueryResult found =
        connection.run(R"(
        SELECT oid::regclass::text FROM pg_class WHERE relkind IN ('r', 'p') AND rtrim(relname, '0123456789') = $2
            AND relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = $1::regclass))",
                       {sqlNameOf(table.schema, table.name), asideStemOf(bareName(table.schema, table.name))});
    return mapEach(found.rows, [](const ResultRow& row) { return row.text(0); });
}

Notice setColumnAside(TableDdl& table, const std::string& tableName, const std::string& column) {
    std::string name;
    for (int number = 1; name.empty() || table.hasColumn(name); ++number) {
        name = asideStemOf(column) + std::to_string(number);
    }
    table.tryAlter("ALTER " + sql::quoted(column) + " DROP NOT NULL");
    table.alter("RENAME " + sql::quoted(column) + " TO " + sql::quoted(name));
    return notices::columnSetAside(tableName, column, name);
}

void setAside(const SchemaWriter::Context& context, const SchemaObject& table, const std::string& query) {
    if (!context.connection.run(query + " LIMIT 1").empty()) {
        const std::string name = asideNameOf(context.connection, table);
        context.connection.run(fmt::format("CREATE TABLE {} AS {}", quotedName(table.schema, name), query));
        context.remarks.push_back(notices::rowsSetAside(table.name, qualifiedName(table.schema, name)));
    }
}

} // namespace redoweave::postgres
