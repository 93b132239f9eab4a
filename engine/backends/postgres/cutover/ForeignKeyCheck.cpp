#include "engine/backends/postgres/cutover/ForeignKeyCheck.h"

#include "engine/backends/postgres/cutover/Carried.h"
#include "engine/base/notices/Moves.h"
#include "engine/topology/Spelling.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

constexpr const char* foreignKeys = R"(
    SELECT k.conrelid::regclass || ' ' || regexp_replace(pg_get_constraintdef(k.oid), ' NOT VALID$', ''), convalidated, k.oid, conrelid, confrelid,
        conrelid::regclass, CASE WHEN c.relkind = 'r' THEN 'ONLY ' END, confrelid::regclass, CASE WHEN p.relkind = 'r' THEN 'ONLY ' END,
        c.relname, p.relname, confmatchtype = 'f', quote_ident(conname)
    FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid JOIN pg_class p ON p.oid = confrelid
    WHERE contype = 'f' AND conparentid = 0 AND c.relpersistence <> 't'
        AND pg_get_constraintdef(k.oid) NOT LIKE '%, PERIOD %' ORDER BY 1)";

/// Each column of a foreign key, and its comparison with the parent's.
constexpr const char* keyColumns = R"(
    SELECT quote_ident(c.attname), format('p.%I OPERATOR(%s.%s) t.%I%s', p.attname, oprnamespace::regnamespace, oprname, c.attname,
                                          ' COLLATE ' || nullif(nullif(p.attcollation, c.attcollation), 0)::regcollation)
    FROM pg_constraint k CROSS JOIN unnest(conkey, confkey, conpfeqop) AS pair(child, parent, equals)
    JOIN pg_attribute c ON (c.attrelid, c.attnum) = (conrelid, child) JOIN pg_attribute p ON (p.attrelid, p.attnum) = (confrelid, parent)
    JOIN pg_operator o ON o.oid = equals WHERE k.oid = $1)";

} // namespace

OffendingRows offendingRows(Connection& connection, const std::string& table, const std::string& rows,
                            const std::string& condition, const std::vector<std::string>& shown) {
    const std::string from = fmt::format("FROM {} t WHERE {}", rows, condition);
    OffendingRows found{connection.run("SELECT count(*) " + from).first().integer(0)};
    if (found.count == 0) {
        return found;
    }
    std::vector<std::string> columns =
        mapEach(connection
                    .run("SELECT quote_ident(attname) FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND "
                         "attnum = ANY (indkey) "
                         "WHERE indrelid = $1::regclass AND indisprimary ORDER BY attnum",
                         {table})
                    .rows,
                [](const ResultRow& row) { return row.text(0); });
    appendAllOnce(columns, shown);
    const std::vector<std::string> terms = mapEach(columns, [](const std::string& column) {
        return fmt::format("{} || coalesce(left(t.{}::text, 60), 'NULL')", literal(column + " = "), column);
    });
    const QueryResult examples = connection.run(fmt::format("SELECT '(' || concat_ws(', ', {}) || ')' {} LIMIT 3",
                                                            terms.empty() ? "t.ctid" : joined(terms), from));
    found.examples = joined(mapEach(examples.rows, [](const ResultRow& row) { return row.text(0); }));
    return found;
}

std::map<std::string, bool> foreignKeysOf(Connection& connection) {
    std::map<std::string, bool> keys;
    for (const ResultRow& key : connection.run(foreignKeys)) {
        keys[key.text(0)] = key.flag(1);
    }
    return keys;
}

void checkForeignKeys(Connection& connection, const std::function<bool(const std::string&, Oid, Oid)>& passesOver,
                      Findings& findings) {
    for (const ResultRow& key : connection.run(foreignKeys)) {
        if (passesOver(key.text(0), key.oid(3), key.oid(4))) {
            continue;
        }
        const QueryResult pairs = connection.cached(keyColumns, {key.text(2)});
        const std::vector<std::string> columns =
            mapEach(pairs.rows, [](const ResultRow& pair) { return pair.text(0); });
        const std::string condition = fmt::format(
            "(t.{} IS NOT NULL) AND NOT EXISTS (SELECT FROM {}{} p WHERE {})",
            joined(columns, key.flag(11) ? " IS NOT NULL OR t." : " IS NOT NULL AND t."), key.view(8), key.view(7),
            joined(mapEach(pairs.rows, [](const ResultRow& pair) { return pair.text(1); }), " AND "));
        const OffendingRows orphans =
            offendingRows(connection, key.text(5), key.text(6) + key.text(5), condition, columns);
        const auto validate = [&] {
            connection.run("ALTER TABLE " + key.text(5) + " VALIDATE CONSTRAINT " + key.text(12));
        };
        if (orphans.count > 0) {
            findings.push_back(notices::rowsOrphaned(key.text(9), key.text(10), orphans.count, orphans.examples));
        } else if (const std::optional<Error> refusal =
                       key.flag(1) ? std::nullopt : betweenApplies(connection, validate)) {
            findings.push_back(notices::objectRefused("FOREIGN KEY " + key.text(12), reasonOf(*refusal)));
        }
    }
}

} // namespace redoweave::postgres
