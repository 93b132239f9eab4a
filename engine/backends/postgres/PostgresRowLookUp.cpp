#include "engine/backends/postgres/PostgresInspector.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/base/Sqlite.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

QueryResult rowsOf(Connection& connection, const CatalogTable& table, const RowLookUp& lookUp, const char* cast) {
    std::vector<std::string> names(lookUp.table.columns().size());
    std::transform(lookUp.table.columns().begin(), lookUp.table.columns().end(), names.begin(), sql::quoted);
    std::vector<std::string> terms;
    Parameters parameters;
    for (const auto& [column, typed] : lookUp.values) {
        const std::vector<Value> meanings = typed.meanings();
        if (meanings.back() == Value()) {
            terms.push_back(fmt::format("({0} IS NULL OR {0}::text = 'NULL')", names[column]));
            continue;
        }
        const bool bytes = meanings.back().type == ValueType::Blob && table.attributes[column].kind == TypeKind::Bytes;
        parameters.emplace_back(bytes ? byteaOf(meanings.back().bytes) : std::string(meanings.front().bytes));
        terms.push_back(fmt::format("{}{} = ${}", names[column], cast, parameters.size()));
    }
    return connection.run(fmt::format("SELECT {} FROM {} WHERE {} LIMIT {}", fmt::join(names, ", "), table.rows(),
                                      fmt::join(terms, " AND "), RowLookUp::mostRows),
                          parameters);
}

QueryResult rowsOf(Connection& connection, const CatalogTable& table, const RowLookUp& lookUp) {
    try {
        return rowsOf(connection, table, lookUp, "");
    } catch (const Error& error) {
        if (stateOf(error).starts_with("22")) { // The column cannot hold such a value.
            return {};
        }
        if (stateOf(error) != "42883") {
            throw;
        }
    }
    return rowsOf(connection, table, lookUp, "::text"); // Its type has no equality in pg_catalog.
}

} // namespace

void PostgresInspector::lookUpRows(const std::string& location, const RowLookUp& lookUp) const {
    Connection connection(location, shortTimeout(location));
    const std::string& schema = lookUp.table.traits().schema;
    const Oid oid = relationNamed(connection, quotedName(schema, bareName(schema, lookUp.table.name())));
    for (const auto& [id, table] : oid != 0 ? readTables(connection, {}, oid) : CatalogTables()) {
        if (shapeOf(table, table.object.key).columns() != lookUp.table.columns()) {
            throw Error(notices::schemaMoving(connection.identity()));
        }
        Row row(lookUp.table.columns().size());
        std::vector<std::string> bytes(row.size());
        for (const ResultRow& record : rowsOf(connection, table, lookUp)) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                const int column = static_cast<int>(i);
                row[i] =
                    record.isNull(column) ? Value() : valueOf(table.attributes[i].kind, record.view(column), bytes[i]);
            }
            lookUp.visit(row);
        }
    }
}

} // namespace redoweave::postgres
