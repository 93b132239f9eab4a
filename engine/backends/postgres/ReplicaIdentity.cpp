#include "engine/backends/postgres/ReplicaIdentity.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/base/Lists.h"
#include "engine/base/Sqlite.h"

#include <fmt/core.h>

#include <chrono>

namespace redoweave::postgres {
namespace {

/// The longest that a transaction counts as short, and so the longest that the application can queue behind us.
constexpr std::chrono::milliseconds shortTransaction{250};

/// SQL: relation `c`, and the tables of which it is a partition.
constexpr const char* lineage =
    "(SELECT c.oid UNION ALL SELECT relid::oid FROM pg_partition_ancestors(c.oid) WHERE c.relispartition)";

/// The other transactions that have a lock on a relation. A predicate lock blocks nobody, and outlives its commit.
std::vector<std::string> usersOf(Connection& connection, const std::string& relation) {
    const QueryResult users = connection.cached(R"(
        SELECT virtualtransaction FROM pg_locks
        WHERE granted AND mode <> 'SIReadLock' AND relation = $1::text::regclass
            AND pid IS DISTINCT FROM pg_backend_pid()
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))",
                                                {relation});
    return mapEach(users.rows, [](const ResultRow& row) { return row.text(0); });
}

/// Polls, without requesting a lock, until the relation's present users have ended. Returns false if one is not short.
bool outwaitUsers(Connection& connection, const std::string& relation) {
    const auto deadline = std::chrono::steady_clock::now() + shortTransaction;
    for (std::vector<std::string> users = usersOf(connection, relation); !users.empty();) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        connection.script("SELECT pg_sleep(0.01)");
        const std::vector<std::string> now = usersOf(connection, relation);
        std::erase_if(users, [&](const std::string& user) { return !contains(now, user); });
    }
    return true;
}

} // namespace

std::string publishesChanges(const Connection& connection) {
    const std::string bySchema = fmt::format(R"(
        EXISTS (SELECT FROM pg_publication_namespace s JOIN pg_class a ON a.relnamespace = s.pnnspid
                WHERE s.pnpubid = p.oid AND a.oid IN {}))",
                                             lineage);
    return fmt::format(R"(((p.pubupdate OR p.pubdelete) AND (p.puballtables OR {}
        OR EXISTS (SELECT FROM pg_publication_rel m WHERE m.prpubid = p.oid AND m.prrelid IN {}))))",
                       connection.version() >= 150000 ? bySchema : "false", lineage);
}

std::map<Oid, std::string> blockersOfFull(Connection& connection) {
    std::map<Oid, std::string> blockers;
    const auto add = [&](const std::string& query) {
        for (const ResultRow& row : connection.cached(query)) {
            blockers[row.oid(0)] = row.text(1);
        }
    };
    // The server refuses any column list beside a full identity, even one that names every column.
    if (connection.version() >= 150000) {
        add(fmt::format(R"(
            SELECT c.oid, p.pubname FROM pg_publication p JOIN pg_publication_rel m ON m.prpubid = p.oid, pg_class c
            WHERE m.prattrs IS NOT NULL AND (p.pubupdate OR p.pubdelete) AND c.relkind = 'r'
                AND (c.oid = m.prrelid OR (c.relispartition AND m.prrelid IN {})))",
                        lineage));
    }
    if (connection.version() >= 180000) {
        add(fmt::format(R"(
            WITH c AS MATERIALIZED (SELECT oid, relispartition FROM pg_class WHERE relkind = 'r' AND oid IN (
                SELECT attrelid FROM pg_attribute WHERE attrelid >= 16384 AND attgenerated = 's' AND NOT attisdropped))
            SELECT c.oid, p.pubname FROM pg_publication p, c WHERE p.pubgencols <> 's' AND NOT {} AND {})",
                        isOurPublication, publishesChanges(connection)));
    }
    return blockers;
}

std::vector<FullIdentity> ourFullIdentities(Connection& connection, const std::string& publication) {
    std::vector<FullIdentity> madeFull;
    // Of several notes on one relation, the last is from when it was last set to FULL. The server refuses an identity
    // index whose column has become nullable since.
    for (const ResultRow& row : connection.run(fmt::format(R"(
        SELECT DISTINCT ON (c.oid) c.oid, c.oid::regclass, array_to_string(note, ':'),
            CASE note[2] WHEN 'n' THEN 'NOTHING' ELSE
                coalesce((SELECT 'USING INDEX ' || quote_ident(x.relname)
                          FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid
                          WHERE note[2] = 'i' AND x.oid = note[3]::oid AND i.indrelid = c.oid AND NOT EXISTS (
                              SELECT FROM pg_attribute a WHERE a.attrelid = c.oid AND NOT a.attnotnull
                                  AND a.attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1]))), 'DEFAULT') END
        FROM pg_publication p, regexp_matches(obj_description(p.oid, 'pg_publication'), '(\d+):(\w):(\d+)', 'g')
            WITH ORDINALITY AS notes(note, place), pg_class c
        WHERE {} AND $1 IN ('', p.pubname::text) AND c.oid = note[1]::oid AND c.relreplident = 'f'
        ORDER BY c.oid, place DESC)",
                                                           isOurPublication),
                                               {publication})) {
        madeFull.push_back({row.oid(0), row.text(1), row.text(2), row.text(3)});
    }
    return madeFull;
}

std::string noteOf(Oid relation, char formerIdentity, Oid formerIndex) {
    return fmt::format("{}:{}:{}", relation, formerIdentity, formerIndex);
}

void addNote(Connection& connection, const std::string& publication, const std::string& note) {
    // A capture and an apply may each read the comment and write it back.
    connection.run("SELECT pg_advisory_xact_lock(hashtext($1))", {publication});
    const QueryResult old = connection.run(
        "SELECT obj_description(oid, 'pg_publication') FROM pg_publication WHERE pubname = $1", {publication});
    for (const ResultRow& row : old) {
        connection.run(fmt::format("COMMENT ON PUBLICATION {} IS {}", sql::quoted(publication),
                                   literal(row.text(0) + " " + note)));
    }
}

void alterRelation(Connection& connection, const std::string& relation, const std::function<void()>& work) {
    try {
        // Waiting for this lock makes autovacuum give way. A commit keeps its locks while it waits for a standby.
        connection.script("BEGIN; SET LOCAL synchronous_commit = local; LOCK TABLE ONLY " + relation +
                          " IN SHARE UPDATE EXCLUSIVE MODE");
        work();
        connection.script("COMMIT");
    } catch (const Error& error) {
        const std::string_view state = stateOf(error);
        if (state.empty() && !notices::tableInUse.matches(error.notice())) {
            throw; // The connection is of no more use.
        }
        connection.script("ROLLBACK");
        if (state == "55P03") {
            throw Error(notices::tableInUse(relation));
        }
        if (state != "42P01" && state != "42710" && state != "42704") {
            throw;
        }
    }
}

void setMember(Connection& connection, const std::string& publication, const std::string& table, bool member) {
    connection.run(
        fmt::format("ALTER PUBLICATION {} {} TABLE ONLY {}", sql::quoted(publication), member ? "ADD" : "DROP", table));
}

void setIdentity(Connection& connection, const std::string& relation, const std::string& identity) {
    if (!outwaitUsers(connection, relation)) {
        throw Error(notices::tableInUse(relation));
    }
    connection.script(fmt::format("SET LOCAL lock_timeout = {}", shortTransaction.count()));
    connection.run("ALTER TABLE ONLY " + relation + " REPLICA IDENTITY " + identity);
}

} // namespace redoweave::postgres
