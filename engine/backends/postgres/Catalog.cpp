#include "engine/backends/postgres/Catalog.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/ReplicaIdentity.h"
#include "engine/backends/postgres/TypeCache.h"
#include "engine/base/Lists.h"

#include <algorithm>

namespace redoweave::postgres {
namespace {

/// The prefix of each query below: `root` is the top-level tables, and $1 the only one that is wanted, or 0.
const std::string withRoots = R"(
WITH RECURSIVE root AS (
    SELECT c.*, n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.relpersistence = 'p' AND c.oid >= 16384
        AND ($1::oid = 0 OR c.oid = $1::oid) AND c.relname NOT LIKE '\_redoweave%' AND n.nspname <> 'information_schema'
        AND NOT EXISTS (SELECT FROM pg_depend d
                        WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')))";

constexpr const char* tablesQuery = R"(
SELECT oid, nspname, relname, pg_get_partkeydef(oid), relnatts FROM root)";

/// From version 18 on, a column can be NOT NULL for new rows only. It then counts as nullable until that is validated.
constexpr const char* columnsQuery = R"(
SELECT r.oid, a.attnum, a.xmin, a.attisdropped, a.attname, a.atttypid, a.atttypmod,
    a.attnotnull AND (r.oid, a.attnum) NOT IN (SELECT conrelid, conkey[1] FROM pg_constraint
                                               WHERE contype = 'n' AND NOT convalidated AND conrelid <> 0),
    a.attgenerated, format_type(a.atttypid, a.atttypmod),
    CASE WHEN a.attcollation <> t.typcollation AND a.attcollation < 16384 THEN a.attcollation::regcollation END,
    pg_get_expr(d.adbin, d.adrelid),
    CASE WHEN a.atthasmissing THEN a.attmissingval::text WHEN r.relkind = 'p' THEN
        (SELECT l.attmissingval::text FROM pg_partition_tree(r.oid) p JOIN pg_attribute l ON l.attrelid = p.relid
         WHERE l.attname = a.attname AND l.atthasmissing LIMIT 1) END,
    CASE a.attidentity WHEN 'a' THEN 'ALWAYS' WHEN 'd' THEN 'BY DEFAULT' END,
    s.seqrelid::regclass, sn.nspname, format_type(s.seqtypid, NULL),
    format('START %s INCREMENT %s MINVALUE %s MAXVALUE %s CACHE %s %s', s.seqstart, s.seqincrement, s.seqmin, s.seqmax,
           s.seqcache, CASE WHEN s.seqcycle THEN 'CYCLE' ELSE 'NO CYCLE' END),
    s.seqrelid = owned.objid
FROM root r JOIN pg_attribute a ON a.attrelid = r.oid AND a.attnum > 0
LEFT JOIN pg_type t ON t.oid = a.atttypid
LEFT JOIN pg_attrdef d ON d.adrelid = r.oid AND d.adnum = a.attnum
LEFT JOIN LATERAL (SELECT p.objid FROM pg_depend p JOIN pg_sequence q ON q.seqrelid = p.objid
    WHERE (a.atthasdef OR a.attidentity <> '') AND p.classid = 'pg_class'::regclass AND p.refclassid = p.classid
        AND p.refobjid = r.oid AND p.refobjsubid = a.attnum LIMIT 1) owned ON true
LEFT JOIN LATERAL (SELECT p.refobjid FROM pg_depend p JOIN pg_sequence q ON q.seqrelid = p.refobjid
    WHERE p.classid = 'pg_attrdef'::regclass AND p.objid = d.oid AND p.refclassid = 'pg_class'::regclass
    LIMIT 1) used ON true
LEFT JOIN pg_sequence s ON s.seqrelid = coalesce(used.refobjid, owned.objid)
LEFT JOIN pg_class sc ON sc.oid = s.seqrelid LEFT JOIN pg_namespace sn ON sn.oid = sc.relnamespace
ORDER BY r.oid, a.attnum)";

/// An index's columns are listed only where it is a plain one over all rows.
constexpr const char* indexesQuery = R"(
SELECT r.oid, coalesce(k.conname, c.relname), k.contype, i.indisunique,
    CASE WHEN k.oid IS NOT NULL THEN pg_get_constraintdef(k.oid) ELSE
        substr(def, strpos(def, format(' %s USING ', r.oid::regclass)) + length(r.oid::regclass::text) + 2) END,
    CASE WHEN i.indexprs IS NULL AND i.indpred IS NULL AND m.amname = 'btree' AND NOT i.indisexclusion THEN
        array_to_string((i.indkey::int2[])[0:i.indnkeyatts - 1], ' ') END,
    concat(CASE WHEN k.condeferrable THEN 'DEFERRABLE' END, CASE WHEN k.condeferred THEN ' INITIALLY DEFERRED' END),
    c.oid
FROM root r JOIN pg_index i ON i.indrelid = r.oid AND i.indisvalid
JOIN pg_class c ON c.oid = i.indexrelid JOIN pg_am m ON m.oid = c.relam
LEFT JOIN pg_constraint k ON k.conindid = i.indexrelid AND k.conrelid = r.oid AND k.contype IN ('p', 'u', 'x'),
    pg_get_indexdef(i.indexrelid) def
UNION ALL
SELECT r.oid, k.conname, k.contype, false, pg_get_constraintdef(k.oid), NULL, '', k.oid
FROM root r JOIN pg_constraint k ON k.conrelid = r.oid AND k.contype = 'c' AND k.convalidated
ORDER BY 1, 2)";

/// Each table with its partitions. Attaching a table updates the pg_attribute rows of all but its system columns, and
/// creating a partition does not, which tells the two apart.
constexpr const char* leavesQuery = R"(,
tree(root, oid, parent, depth) AS (
    SELECT oid, oid, 0::oid, 0 FROM root
    UNION ALL SELECT t.root, h.inhrelid, t.oid, t.depth + 1 FROM tree t JOIN pg_inherits h ON h.inhparent = t.oid
        JOIN pg_class c ON c.oid = h.inhrelid AND c.relispartition AND c.relkind IN ('r', 'p', 'f')),
member AS (SELECT m.oid, m.prrelid FROM pg_publication_rel m JOIN pg_publication p ON p.oid = m.prpubid
           WHERE p.pubname = $2)
SELECT t.root, t.oid, t.parent, n.nspname, c.relname, pg_get_expr(c.relpartbound, c.oid), pg_get_partkeydef(c.oid),
    c.relfilenode, c.relreplident,
    i.indexrelid,
    EXISTS (SELECT FROM pg_attribute a JOIN pg_attribute s ON s.attrelid = a.attrelid AND s.attnum = -1
            WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped AND a.xmin = s.xmin AND a.cmin = s.cmin),
    coalesce((SELECT oid FROM member WHERE prrelid = t.oid), (SELECT oid FROM member WHERE prrelid = t.root)),
    c.relkind = 'f', c.relpersistence = 'u',
    EXISTS (SELECT FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attgenerated <> ''
            AND a.attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1]))
FROM tree t JOIN pg_class c ON c.oid = t.oid JOIN pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisvalid AND i.indimmediate
    AND CASE c.relreplident WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END
ORDER BY t.depth, t.oid)";

constexpr const char* versionQuery = R"(
WITH r AS MATERIALIZED (SELECT oid, xmin FROM pg_class WHERE oid >= 16384 AND relpersistence <> 't'
                        AND relkind IN ('r', 'p', 'c', 'f'))
SELECT count(*) || ' ' || coalesce(sum(hashint8extended(xmin::text::int8, 0)), 0) FROM (
    SELECT xmin FROM r
    UNION ALL SELECT xmin FROM pg_attribute WHERE attrelid >= 16384 AND attnum > 0 AND attrelid IN (SELECT oid FROM r)
    UNION ALL SELECT xmin FROM pg_index WHERE indrelid IN (SELECT oid FROM r)
    UNION ALL SELECT c.xmin FROM pg_index JOIN pg_class c ON c.oid = indexrelid WHERE indrelid IN (SELECT oid FROM r)
    UNION ALL SELECT xmin FROM pg_constraint WHERE conrelid IN (SELECT oid FROM r) OR contypid >= 16384
    UNION ALL SELECT xmin FROM pg_namespace WHERE nspname NOT LIKE 'pg\_%'
    UNION ALL SELECT xmin FROM pg_enum
    UNION ALL SELECT xmin FROM pg_type WHERE oid >= 16384 AND typtype IN ('e', 'd', 'r')
    UNION ALL SELECT xmin FROM pg_publication
    UNION ALL SELECT xmin FROM pg_publication_rel)";

/// The text of an array's only element.
std::optional<std::string> elementOf(std::string_view array) {
    array = array.substr(1, array.size() - 2);
    if (!array.starts_with('"')) {
        return array == "NULL" ? std::nullopt : std::optional<std::string>(array);
    }
    std::string element;
    for (std::size_t i = 1; i + 1 < array.size(); ++i) {
        element += array[array[i] == '\\' ? ++i : i];
    }
    return element;
}

NativeColumn nativeOf(const ResultRow& row, TypeCache& types) {
    NativeColumn column{row.text(9), row.text(10), row.text(11)};
    column.fill = row.isNull(12) ? std::nullopt : elementOf(row.view(12));
    column.needs = types.needsOf(row.oid(5));
    if (!row.isNull(13)) {
        column.identity = "GENERATED " + row.text(13) + " AS IDENTITY (" + row.text(17) + ")";
    } else if (!row.isNull(14)) {
        column.needs.push_back({Prerequisite::Kind::Sequence, row.text(15), row.text(14),
                                "CREATE SEQUENCE " + row.text(14) + " AS " + row.text(16) + " " + row.text(17)});
        column.sequence = row.flag(18) ? row.text(14) : "";
    }
    return column;
}

void addColumn(CatalogTable& table, const ResultRow& row, TypeCache& types) {
    const auto number = static_cast<int>(row.integer(1));
    std::vector<GeneratedColumn>& generated = table.object.native->generated;
    if (row.flag(3)) {
        table.lastDropped = number;
    } else if (!row.view(8).empty()) {
        generated.push_back(
            {row.text(4), table.attributes.size() + generated.size(), nativeOf(row, types), row.view(8) == "s"});
    } else {
        const auto modifier = static_cast<int>(row.integer(6));
        table.attributes.push_back({number, row.oid(5), modifier, types.baseOf(row.oid(5), modifier).rules.kind,
                                    row.oid(2), types.labelsOf(row.oid(5))});
        table.object.columns.push_back({.name = row.text(4), .notNull = row.flag(7), .native = nativeOf(row, types)});
    }
}

/// The names of the columns with these attribute numbers. Empty where one of the columns is generated.
std::vector<std::string> columnsNumbered(const CatalogTable& table, const std::string& numbers) {
    std::vector<std::string> names;
    for (std::size_t at = 0, used = 0; at < numbers.size(); at += used) {
        const std::optional<std::size_t> column = table.columnNumbered(std::stoi(numbers.substr(at), &used));
        if (!column) {
            return {};
        }
        names.push_back(table.object.columns[*column].name);
    }
    return names;
}

void addIndex(CatalogTable& table, const ResultRow& row) {
    using NativeKind = NativeObject::Kind;
    std::vector<std::string> columns = columnsNumbered(table, row.text(5));
    if (row.view(2) == "p" && !columns.empty()) {
        table.object.key = std::move(columns);
        table.object.native->keyName = row.text(1);
        table.object.native->keyTiming = row.text(6);
        return;
    }
    const NativeKind sort = !row.isNull(2) ? NativeKind::Constraint
                            : row.flag(3)  ? NativeKind::UniqueIndex
                                           : NativeKind::Index;
    table.indexes[row.oid(7)] = {.type = ObjectType::Index,
                                 .name = row.text(1),
                                 .key = std::move(columns),
                                 .native = NativeObject{sort, row.text(4)}};
}

/// Without a primary key, a unique index with no nullable column serves as the key.
void chooseKey(CatalogTable& table) {
    const auto nullable = [&](const std::string& name) {
        return !table.object.columns[table.columnNamed(name).value()].notNull;
    };
    for (const auto& [oid, index] : table.indexes) {
        if (table.object.key.empty() && index.native->kind != NativeObject::Kind::Index &&
            std::ranges::none_of(index.key, nullable)) {
            table.object.key = index.key;
        }
    }
}

void addRelation(CatalogTable& table, const ResultRow& row, const std::map<Oid, std::string>& blockers) {
    const std::string name = quotedName(row.text(3), row.text(4));
    if (row.flag(12)) {
        table.unloggedRows = notices::partitionForeign(table.name(), name);
        return;
    }
    if (row.oid(2) != 0) {
        table.object.native->partitions.push_back(
            {row.oid(1), row.oid(2) == table.oid ? 0 : row.oid(2), row.text(3), row.text(4), row.text(5), row.text(6)});
    }
    if (row.isNull(6)) {
        const char identity = row.view(8).front();
        table.leaves[row.oid(1)] = {.name = name,
                                    .file = row.oid(7),
                                    .identity = identity,
                                    .identityIndex = row.oid(9),
                                    .identified = identity == 'f' || (!row.isNull(9) && !row.flag(14)),
                                    .createdEmpty = row.flag(10),
                                    .membership = row.oid(11),
                                    .blocker = entryOrDefault(blockers, row.oid(1))};
        if (row.flag(13)) {
            table.unloggedRows = notices::partitionUnlogged(table.name(), name);
        }
    }
}

CatalogTables read(Connection& connection, const std::string& publication, Oid only) {
    const Parameters which{std::to_string(only)};
    CatalogTables tables;
    for (const ResultRow& row : connection.run(withRoots + tablesQuery, which)) {
        const std::string schema = row.view(1) == "public" ? "" : row.text(1);
        const std::string name = qualifiedName(schema, row.text(2));
        tables[row.oid(0)] = {
            .oid = row.oid(0),
            .object = {.name = name, .table = name, .schema = schema, .native = NativeObject{{}, row.text(3)}},
            .lastAttribute = static_cast<int>(row.integer(4))};
    }
    TypeCache types(connection);
    for (const ResultRow& row : connection.run(withRoots + columnsQuery, which)) {
        addColumn(tables.at(row.oid(0)), row, types);
    }
    for (const ResultRow& row : connection.run(withRoots + indexesQuery, which)) {
        addIndex(tables.at(row.oid(0)), row);
    }
    const std::map<Oid, std::string> blockers = blockersOfFull(connection);
    for (const ResultRow& row : connection.run(withRoots + leavesQuery, {which.front(), publication})) {
        addRelation(tables.at(row.oid(0)), row, blockers);
    }
    std::erase_if(tables, [](const auto& entry) { return entry.second.attributes.empty(); });
    for (auto& [oid, table] : tables) {
        chooseKey(table);
    }
    return tables;
}

} // namespace

CatalogTables readTables(Connection& connection, const std::string& publication, Oid only) {
    try {
        return read(connection, publication, only);
    } catch (const Error& error) {
        // pg_get_expr() and its like ignore the snapshot, so they fail for an object that has been dropped since.
        const bool gone = stateOf(error) == "XX000" || stateOf(error).starts_with("42P01");
        throw gone ? Error(notices::schemaMoving(connection.identity())) : error;
    }
}

Catalog readCatalog(Connection& connection, const std::string& publication) {
    connection.script("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ");
    Catalog catalog{readTables(connection, publication), catalogVersion(connection)};
    connection.script("COMMIT");
    return catalog;
}

std::string catalogVersion(Connection& connection) {
    const char* schemas = connection.version() >= 150000 ? " UNION ALL SELECT xmin FROM pg_publication_namespace" : "";
    return connection.cached(std::string(versionQuery) + schemas + ") AS versions").first().text(0);
}

Oid relationNamed(Connection& connection, const std::string& name) {
    // Not to_regclass(), which fails for a schema that the role may not use, and ignores the snapshot.
    const QueryResult found = connection.cached(R"(
        SELECT c.oid FROM parse_ident($1) AS part, pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = part[1]::name AND c.relname = part[2]::name AND c.relkind IN ('r', 'p'))",
                                                {name});
    return found.empty() ? 0 : found.first().oid(0);
}

} // namespace redoweave::postgres
