#include "engine/backends/postgres/CodePage.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/cutover/Carried.h"
#include "engine/backends/postgres/cutover/UnloggedData.h"
#include "engine/base/notices/Moves.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

constexpr std::size_t bytesPerCopy = 3U << 20U;

/// The computed materialised views, each after those that it reads.
constexpr const char* materialisedViews = R"(
    WITH RECURSIVE reads(view, used, depth) AS (
        SELECT oid, oid, 0 FROM pg_class WHERE relkind = 'm' AND relispopulated
        UNION SELECT view, refobjid, depth + 1 FROM reads JOIN pg_rewrite r ON ev_class = used
        JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid AND refclassid = 'pg_class'::regclass AND refobjid <> used
        WHERE depth < 100)
    SELECT view::regclass FROM reads GROUP BY view ORDER BY max(depth), view)";

/// A text that changes with a relation's rows, and is cheaper to get than they are.
std::string versionOf(Connection& connection, const std::string& relation) {
    return connection
        .run("SELECT concat_ws(' ', pg_relation_filenode($1::regclass), count(*), sum(xmin::text::int8)) FROM ONLY " +
                 relation,
             {relation})
        .first()
        .text(0);
}

bool exists(Connection& connection, const std::string& relation) {
    return !connection.run("SELECT FROM pg_class WHERE oid = to_regclass($1)", {relation}).empty();
}

std::string digestOf(Connection& connection, const std::string& rows) {
    return connection
        .run("SELECT concat_ws(' ', count(*), sum(hashtextextended(ROW(t.*)::text, 0))) FROM (SELECT * FROM " + rows +
             ") t")
        .first()
        .text(0);
}

/// It reads over a connection of its own, which a refusal at the target leaves in the middle of a COPY.
void copyRows(ServerOrigin& origin, Connection& target, const std::string& table) {
    Connection source(origin.spec.location, nullptr);
    const std::string columns =
        source
            .run("SELECT string_agg(quote_ident(attname), ', ') FROM pg_attribute WHERE attrelid = $1::regclass "
                 "AND attnum > 0 AND NOT attisdropped AND attgenerated = ''",
                 {table})
            .first()
            .text(0);
    target.script("SET LOCAL session_replication_role = replica");
    target.run("DELETE FROM ONLY " + table);
    source.script(fmt::format("SET row_security = off; COPY {}({}) TO STDOUT", table, columns));
    for (std::string decoded; source.copying();) {
        std::string lines;
        for (std::optional<std::string_view> line; lines.size() < bytesPerCopy && (line = source.receive());) {
            lines += source.codePage().decoded(*line, decoded);
        }
        target.copyAsync(fmt::format("COPY {}({}) FROM STDIN", table, columns), lines,
                         [](const auto& outcome) { outcome(); });
    }
    target.awaitAsync();
}

} // namespace

std::string versionOfUnloggedRelations(ServerOrigin& origin) {
    Connection& source = origin.connection;
    std::string version = source
                              .run("SELECT sum(pg_sequence_last_value(oid)) FROM pg_class WHERE CASE WHEN relkind = "
                                   "'S' AND relpersistence <> 't' "
                                   "THEN has_sequence_privilege(oid, 'SELECT, USAGE') END")
                              .first()
                              .text(0);
    for (const Oid oid : origin.unlogged) {
        version +=
            " " + versionOf(source, source.run("SELECT $1::oid::regclass", {std::to_string(oid)}).first().text(0));
    }
    return version;
}

void carryUnloggedRelations(ServerOrigin& origin, Connection& target, Findings& findings) {
    Connection& source = origin.connection;
    Carried carried(target, origin.spec.node, "rows");
    const auto fill = [&](const std::string& label, const std::string& relation, const std::function<void()>& work) {
        const std::string version = versionOf(source, relation);
        // A crash of the target empties an unlogged table, and a view that is made again has no rows.
        const char* filled = "SELECT FROM pg_class WHERE oid = $1::regclass AND relispopulated";
        if (carried.isCurrent(relation, version) && !target.run(filled, {relation}).empty() &&
            entryOrDefault(carried.records(), relation).detail == versionOf(target, relation)) {
            return;
        }
        Carried::Record record{version};
        const std::optional<Error> refusal = carried.carry(relation, record, [&] {
            work();
            target.script("SET LOCAL search_path = pg_catalog, pg_temp");
            target.run("ANALYZE " + relation);
            record.detail = versionOf(target, relation);
        });
        if (refusal) {
            findings.push_back(notices::objectRefused(label + " " + relation, reasonOf(*refusal)));
        }
    };
    for (const Oid oid : origin.unlogged) {
        const std::string table = source.run("SELECT $1::oid::regclass", {std::to_string(oid)}).first().text(0);
        if (!exists(target, table)) {
            continue; // The schema's findings have it.
        }
        if (carried.mayReplace(table) || target.run("SELECT FROM ONLY " + table + " LIMIT 1").empty()) {
            fill("TABLE", table, [&] { copyRows(origin, target, table); });
        } else if (digestOf(source, "ONLY " + table) != digestOf(target, "ONLY " + table)) {
            findings.push_back(notices::contentsInTheWay("TABLE " + table));
        }
    }
    for (const ResultRow& view : source.run(materialisedViews)) {
        if (exists(target, view.text(0))) {
            fill("MATERIALIZED VIEW", view.text(0), [&] {
                target.script("SET LOCAL search_path TO DEFAULT"); // Its functions may need it.
                target.run("REFRESH MATERIALIZED VIEW " + view.text(0));
            });
        }
    }
    for (const ResultRow& table :
         source.run("SELECT t::regclass, rows FROM pg_extension, unnest(extconfig, extcondition) u(t, rows)")) {
        const std::string rows = table.text(0) + " " + table.text(1);
        if (exists(target, table.text(0)) && digestOf(source, rows) != digestOf(target, rows)) {
            findings.push_back(notices::objectNotCarried("TABLE DATA " + table.text(0)));
        }
    }
}

} // namespace redoweave::postgres
