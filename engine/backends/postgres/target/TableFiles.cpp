#include "engine/backends/postgres/target/TableFiles.h"

#include "engine/backends/postgres/CodePage.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/target/DependentViews.h"

namespace redoweave::postgres {
namespace {

constexpr std::size_t bytesPerCopy = 3U << 20U;

/// Begins a query with `leaf`: the pg_class rows of table $1 and of its descendants, as far as they hold rows.
const std::string withLeaves = R"(
    WITH RECURSIVE tree(oid) AS (SELECT to_regclass($1)::oid UNION SELECT inhrelid FROM pg_inherits, tree WHERE inhparent = oid),
        leaf AS (SELECT * FROM pg_class JOIN tree USING (oid) WHERE relkind = 'r') )";

/// The publications that have a leaf, other than those like $2.
constexpr const char* publications = R"(
    SELECT FROM pg_publication, pg_get_publication_tables(pubname) published, leaf WHERE pubname NOT LIKE $2
        AND published.relid IN (leaf.oid, pg_partition_root(leaf.oid)))";

/// What would act on rows that a replica writes: each with its table, and the clauses that turn it off and on.
constexpr const char* hooks = R"(
    SELECT oid::regclass, 'DISABLE ' || hook, CASE fires WHEN 'A' THEN 'ENABLE ALWAYS ' ELSE 'ENABLE REPLICA ' END || hook
    FROM leaf JOIN (SELECT tgrelid, tgenabled, format('TRIGGER %I', tgname) FROM pg_trigger
        UNION ALL SELECT ev_class, ev_enabled, format('RULE %I', rulename) FROM pg_rewrite) h(oid, fires, hook) USING (oid)
    WHERE fires IN ('A', 'R')
    UNION ALL SELECT oid, 'NO FORCE ROW LEVEL SECURITY', 'FORCE ROW LEVEL SECURITY' FROM leaf WHERE relforcerowsecurity)";

/// Only COPY writes frozen rows, and only to files that its own subtransaction has made. So the rows wait here
/// meanwhile.
void copyFrozen(Connection& connection, const std::string& table, const std::string& rewrite) {
    const QueryResult switches = connection.run(withLeaves + hooks, {table});
    for (const ResultRow& hook : switches) {
        connection.run(fmt::format("ALTER TABLE ONLY {} {}", hook.view(0), hook.view(1)));
    }
    bool truncated = true;
    sql::Database spool = sql::scratchDatabase("CREATE TEMP TABLE piece(leaf, lines)");
    for (const ResultRow& leaf : connection.run(withLeaves + "SELECT oid::regclass FROM leaf", {table})) {
        connection.script("COPY " + leaf.text(0) + " TO STDOUT");
        std::string decoded;
        while (connection.copying()) {
            std::string lines;
            for (std::optional<std::string_view> line; lines.size() < bytesPerCopy && (line = connection.receive());) {
                lines += connection.codePage().decoded(*line, decoded);
            }
            sql::runCached(spool, "INSERT INTO piece VALUES (?, ?)", leaf.view(0), lines);
        }
        if (!connection.tryRun("TRUNCATE ONLY " + leaf.text(0))) { // As under a foreign key.
            connection.run("DELETE FROM ONLY " + leaf.text(0));
            truncated = false;
        }
    }
    connection.script(truncated ? "" : rewrite);
    for (sql::Statement piece = spool.prepare("SELECT * FROM piece"); piece.step();) {
        connection.copyAsync(fmt::format("COPY {} FROM STDIN (FREEZE)", piece.text(0)), piece.text(1),
                             [](const auto& outcome) { outcome(); });
    }
    connection.awaitAsync();
    for (const ResultRow& hook : switches) {
        connection.run(fmt::format("ALTER TABLE ONLY {} {}", hook.view(0), hook.view(2)));
    }
}

} // namespace

ResultRow filesOf(Connection& connection, const std::string& table) {
    return connection
        .run(withLeaves + "SELECT to_regclass($1)::oid, array_agg(oid), array_agg(relfilenode) FROM leaf", {table})
        .first();
}

std::optional<std::string> rewrittenSince(Connection& connection, const ResultRow& files) {
    const QueryResult table = connection.run(R"(
        SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = nullif($1, '')::oid
            AND EXISTS (SELECT FROM pg_class WHERE oid = ANY (nullif($2, '')::oid[]) AND relfilenode <> ALL (nullif($3, '')::oid[])))",
                                             {files.text(0), files.text(1), files.text(2)});
    return table.empty() ? std::nullopt : std::optional(quotedName(table.first().text(0), table.first().text(1)));
}

void freezeRows(const SchemaWriter::Context& context, const std::string& table, const std::string& rewrite) {
    Connection& connection = context.connection;
    connection.run("LOCK " + table);
    if (connection.run(withLeaves + publications, {table, context.captured ? "redoweave\\_%" : ""}).empty()) {
        runsWithout(notices::serverRefused,
                    [&] { connection.atomically([&] { copyFrozen(connection, table, rewrite); }); });
    }
}

void replaceFiles(const SchemaWriter::Context& context, const std::string& table, bool scrubs) {
    Connection& connection = context.connection;
    const std::string root =
        connection.run("SELECT coalesce(pg_partition_root($1::regclass), $1)", {table}).first().text(0);
    // A volatile default makes ALTER TABLE write new files, and check no foreign key. CLUSTER and VACUUM FULL would
    // copy the deleted rows that any snapshot may still see.
    const std::string rewrite = fmt::format(
        "ALTER TABLE {0} ADD _redoweave_scrub boolean DEFAULT random() < 0; ALTER TABLE {0} DROP _redoweave_scrub",
        root);
    // This also stops a role that does not own the table, for which ANALYZE would only warn.
    connection.script(scrubs ? rewrite : "");
    freezeRows(context, root, rewrite);
    if (!scrubs) {
        return;
    }
    connection.run("ANALYZE " + root);
    // ANALYZE leaves the old statistics where it has nothing to sample. Setting a column's type removes them.
    const QueryResult stale = connection.run(R"(
        SELECT DISTINCT a.attname, format('ALTER TABLE %s ALTER %I TYPE %s %s', $1::regclass, a.attname,
            format_type(atttypid, atttypmod), 'COLLATE ' || nullif(attcollation, 0)::regcollation)
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace JOIN pg_attribute a ON attrelid = c.oid
            LEFT JOIN pg_stats s ON (schemaname, tablename, s.attname) = (nspname, relname, a.attname)
        WHERE $1::regclass IN (c.oid, pg_partition_root(c.oid)) AND (reltuples <= 0 OR attstattarget = 0)
            AND (s.attname IS NOT NULL OR (row_security_active(c.oid) AND attnum > 0 AND NOT attisdropped)))",
                                             {root});
    for (const ResultRow& column : stale) {
        try {
            withViewsDropped(connection, root, column.text(0), [&] { connection.run(column.text(1)); });
        } catch (const Error&) { // As for a partition key. A superuser has another way.
            if (!connection.tryRun(R"(
                DELETE FROM pg_statistic USING pg_class c LEFT JOIN pg_index ON indrelid = c.oid
                WHERE starelid IN (c.oid, indexrelid) AND $1::regclass IN (c.oid, pg_partition_root(c.oid)))",
                                   {root})) {
                throw;
            }
        }
    }
    if (!stale.empty()) {
        connection.run("ANALYZE " + root);
    }
}

} // namespace redoweave::postgres
