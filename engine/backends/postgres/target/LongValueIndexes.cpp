#include "engine/backends/postgres/target/LongValueIndexes.h"

#include "engine/base/Lists.h"
#include "engine/base/Sqlite.h"

#include <fmt/format.h>

namespace redoweave::postgres {

std::vector<PlainIndex> plainIndexesOf(Connection& connection, const std::string& table) {
    std::vector<PlainIndex> indexes;
    for (const ResultRow& row : connection.run(R"(
        SELECT c.relname, indisunique, attname, CASE WHEN k.oid IS NULL THEN 'DROP INDEX ' || c.oid::regclass
            ELSE format('ALTER TABLE %s DROP CONSTRAINT %I', indrelid::regclass, conname) END
        FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am m ON m.oid = relam AND amname = 'btree'
        CROSS JOIN unnest(indkey::int2[]) WITH ORDINALITY AS keys(number, place)
        JOIN pg_attribute ON (attrelid, attnum) = (indrelid, number)
        LEFT JOIN pg_constraint k ON conindid = c.oid AND contype IN ('p', 'u')
        WHERE indrelid = $1::regclass AND indexprs IS NULL AND indpred IS NULL ORDER BY c.oid, place)",
                                               {table})) {
        if (indexes.empty() || indexes.back().name != row.view(0)) {
            indexes.push_back({row.text(0), row.flag(1), {}, row.text(3)});
        }
        indexes.back().columns.push_back(row.text(2));
    }
    return indexes;
}

void createHashedIndex(Connection& connection, const std::string& table, const PlainIndex& index,
                       const std::string& longest) {
    const std::string name = sql::quoted(index.name);
    if (index.unique) {
        const std::vector<std::string> terms = mapEach(index.columns, [&](const std::string& column) {
            return connection
                .run("SELECT format(CASE WHEN atttypid IN (17, 25) THEN 'md5(%I)' ELSE '%I' END, attname) "
                     "FROM pg_attribute WHERE attrelid = $1::regclass AND attname = $2::name",
                     {table, column})
                .first()
                .text(0);
        });
        connection.run(fmt::format("CREATE UNIQUE INDEX {} ON {} ({})", name, table, fmt::join(terms, ", ")));
    }
    connection.run(
        fmt::format("CREATE INDEX {} ON {} USING hash ({})", index.unique ? "" : name, table, sql::quoted(longest)));
}

} // namespace redoweave::postgres
