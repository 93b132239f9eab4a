#include "engine/backends/postgres/cutover/Withdrawal.h"

#include "engine/backends/postgres/Catalog.h"

namespace redoweave::postgres {
namespace {

/// The records of the translated objects on table $1 or above it, each with its object's OID. One with a greater depth
/// may depend on one with a smaller. A record's key is the object's kind, its table's name if any, and its own.
const std::string withPieces = R"(
    WITH RECURSIVE views(oid, depth) AS (
        SELECT $1::oid, 3 UNION SELECT ev_class, depth + 1 FROM views
        JOIN pg_depend ON refobjid = views.oid AND classid = 'pg_rewrite'::regclass
        JOIN pg_rewrite r ON r.oid = objid WHERE ev_class <> views.oid AND depth < 100),
    objects(kind, name, oid, depth) AS (
        SELECT 'VIEW', relname, oid, depth FROM views JOIN pg_class USING (oid) WHERE oid <> $1::oid
        UNION ALL SELECT 'CONSTRAINT', conname, oid, 3 FROM pg_constraint WHERE $1::oid IN (conrelid, confrelid)
        UNION ALL SELECT 'INDEX', relname, oid, 2 FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = $1::oid
        UNION ALL SELECT 'COLUMN', attname, attrelid, 1 FROM pg_attribute WHERE attrelid = $1::oid AND attgenerated <> ''),
    pieces AS (
        SELECT * FROM public._redoweave_carried JOIN objects ON sort = 'translation' AND starts_with(key, kind || ' ')
            AND lower(right(key, length(name) + 1)) = lower(' ' || name)) )";

bool awaitsCutOver(Connection& connection) {
    return relationNamed(connection, "public._redoweave_verified") != 0 &&
           relationNamed(connection, "public._redoweave_carried") != 0;
}

} // namespace

void withdrawTranslations(Connection& connection, Oid table) {
    if (!awaitsCutOver(connection)) {
        return;
    }
    for (const ResultRow& piece :
         connection.run(withPieces + "SELECT origin, key, detail FROM pieces GROUP BY 1, 2, 3 ORDER BY max(depth) DESC",
                        {std::to_string(table)})) {
        if (connection.tryRun(piece.text(2))) {
            connection.run("DELETE FROM public._redoweave_carried WHERE (origin, sort, key) = ($1, 'translation', $2)",
                           {piece.text(0), piece.text(1)});
        }
    }
}

std::vector<PlainIndex> translatedIndexesOf(Connection& connection, Oid table) {
    std::vector<PlainIndex> indexes;
    if (!awaitsCutOver(connection)) {
        return indexes;
    }
    for (const ResultRow& row : connection.run(withPieces + R"(
        SELECT DISTINCT name, attname FROM pieces JOIN pg_depend ON objid = oid AND classid = 'pg_class'::regclass
        JOIN pg_attribute ON (attrelid, attnum) = (refobjid, refobjsubid)
        WHERE kind = 'INDEX' AND pg_get_indexdef(oid) !~ 'md5\(| USING hash ' ORDER BY 1)",
                                               {std::to_string(table)})) {
        if (indexes.empty() || indexes.back().name != row.view(0)) {
            indexes.push_back({row.text(0)});
        }
        indexes.back().columns.push_back(row.text(1));
    }
    return indexes;
}

} // namespace redoweave::postgres
