#include "engine/backends/postgres/cutover/WriteWatch.h"

#include "engine/backends/postgres/cutover/Carried.h"
#include "engine/backends/postgres/target/TableSql.h"

namespace redoweave::postgres {
namespace {

/// A row with no state says that its table has been written. Writers must not wait for one another, so such rows have
/// no key in common.
constexpr const char* definitions = R"(
    CREATE TABLE IF NOT EXISTS public._redoweave_verified(relation oid, state text);
    ALTER TABLE public._redoweave_verified REPLICA IDENTITY FULL;
    CREATE OR REPLACE FUNCTION public._redoweave_written() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER
    SET search_path = pg_catalog, pg_temp AS 'BEGIN
        INSERT INTO public._redoweave_verified SELECT TG_RELID
        WHERE NOT EXISTS (SELECT FROM public._redoweave_verified WHERE relation = TG_RELID AND state IS NULL);
        RETURN NULL;
    END';
    REVOKE ALL ON FUNCTION public._redoweave_written FROM PUBLIC)";

/// Table $1 with its parents and children: a statement on any of them may change its rows.
const std::string withFamily = R"(
    WITH RECURSIVE up(oid) AS (SELECT $1::oid UNION SELECT inhparent FROM pg_inherits, up WHERE inhrelid = oid),
    down(oid) AS (SELECT $1::oid UNION SELECT inhrelid FROM pg_inherits, down WHERE inhparent = oid),
    family AS (SELECT oid, EXISTS (SELECT FROM pg_trigger WHERE tgrelid = f.oid AND tgname = '_redoweave_written' AND tgenabled = 'A') AS watched
               FROM (TABLE up UNION TABLE down) f) )";

} // namespace

void WriteWatch::install() {
    if (!std::exchange(m_installed, true) &&
        m_connection.run("SELECT to_regprocedure('public._redoweave_written()')").first().isNull(0)) {
        m_connection.script(definitions);
    }
}

/// It changes with the table's definition and files, with each new error or conflict, and with a new stream.
std::string WriteWatch::stateOf(Oid table, const std::string& basis) {
    return m_connection
        .cached("SELECT concat_ws(' ', $1::text, $2::text, last_error, (SELECT max(number) FROM "
                "public._redoweave_conflict), "
                "(SELECT sum(stream) FROM public._redoweave_progress)) FROM public._redoweave",
                {basis, TableSql::versionsOf(m_connection, {table})[table]})
        .first()
        .text(0);
}

bool WriteWatch::isVerifiedOrWatch(Oid table, const std::string& basis) {
    install();
    const std::string oid = std::to_string(table);
    const std::string isVerified = withFamily + R"(
        SELECT FROM public._redoweave_verified WHERE relation = $1::oid AND state = $2 AND NOT EXISTS (SELECT FROM family
            WHERE NOT watched OR oid IN (SELECT relation FROM public._redoweave_verified WHERE state IS NULL)))";
    if (!m_connection.cached(isVerified, {oid, stateOf(table, basis)}).empty()) {
        m_verified.insert(table);
        return true;
    }
    const std::optional<Error> refusal = betweenApplies(m_connection, [&] {
        for (const ResultRow& member :
             m_connection.cached(withFamily + "SELECT oid::regclass, watched FROM family", {oid})) {
            // A writer that is under way has to end before its mark is removed.
            m_connection.run("LOCK ONLY " + member.text(0) + " IN SHARE MODE");
            if (!member.flag(1)) {
                m_connection.tryRun(
                    "CREATE TRIGGER _redoweave_written AFTER INSERT OR UPDATE OR DELETE OR TRUNCATE ON " +
                    member.text(0) +
                    " WHEN (current_setting('redoweave.applying', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION "
                    "public._redoweave_written()");
                m_connection.run("ALTER TABLE ONLY " + member.text(0) + " ENABLE ALWAYS TRIGGER _redoweave_written");
            }
        }
        m_connection.cached(
            withFamily + "DELETE FROM public._redoweave_verified WHERE relation IN (SELECT oid FROM family)", {oid});
    });
    if (!refusal) {
        m_watched[table] = stateOf(table, basis);
    }
    return false;
}

void WriteWatch::noteVerified(Oid table) {
    if (const auto watched = m_watched.find(table); watched != m_watched.end()) {
        m_connection.cached("INSERT INTO public._redoweave_verified VALUES ($1, $2)",
                            {std::to_string(table), watched->second});
    }
}

void WriteWatch::end() {
    const std::optional<Error> refusal = betweenApplies(m_connection, [&] {
        m_connection.script("DROP FUNCTION IF EXISTS public._redoweave_written CASCADE; DROP TABLE IF EXISTS "
                            "public._redoweave_verified");
    });
    if (refusal) {
        throw Error(*refusal);
    }
}

} // namespace redoweave::postgres
