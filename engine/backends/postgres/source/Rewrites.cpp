#include "engine/backends/postgres/source/Rewrites.h"

#include "engine/backends/postgres/Notices.h"

#include <fmt/core.h>

namespace redoweave::postgres {
namespace {

bool wasRewritten(Connection& connection, const CatalogTable& table, Oid leaf, const std::string& name) {
    constexpr int rowsSampled = 10'000;
    // A role may have the right to read only the partitioned table.
    const bool readable =
        connection.cached("SELECT has_table_privilege($1::oid, 'SELECT')", {std::to_string(leaf)}).first().flag(0);
    // Without a TOAST table the rows have to tell. Those that follow a TRUNCATE are written after the indexes.
    const std::string query = fmt::format(R"(
        SELECT FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_class c ON c.oid = i.indrelid
        WHERE c.oid = $1 AND CASE WHEN c.reltoastrelid <> 0
            THEN EXISTS (SELECT FROM pg_depend d
                         WHERE d.classid = 'pg_class'::regclass AND d.objid = c.reltoastrelid AND d.xmin = x.xmin)
            ELSE EXISTS (SELECT FROM (SELECT xmin AS id, cmin AS command FROM {} WHERE tableoid = $1 LIMIT {}) r
                         WHERE r.id = x.xmin AND r.command::text::int8 < x.cmin::text::int8) END)",
                                          readable ? name : table.rows(), rowsSampled);
    try {
        return !connection.run(query, {std::to_string(leaf)}).empty();
    } catch (const Error& error) {
        throw stateOf(error) == "42P01" ? Error(notices::schemaMoving(connection.identity())) : error;
    }
}

} // namespace

void markRewritten(Connection& connection, const CatalogTables& known, CatalogTables& later) {
    for (auto& [oid, table] : later) {
        const auto before = known.find(oid);
        if (before == known.end() || !table.publishedAsOne()) {
            continue;
        }
        for (auto& [id, leaf] : table.leaves) {
            // A new partition's first file has the number of the partition itself.
            const auto old = before->second.leaves.find(id);
            const Oid file = old != before->second.leaves.end() ? old->second.file : id;
            leaf.rewritten = leaf.file != file && wasRewritten(connection, table, id, leaf.name);
        }
    }
}

} // namespace redoweave::postgres
