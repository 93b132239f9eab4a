#include "engine/backends/postgres/WriterProtection.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/ReplicaIdentity.h"
#include "engine/base/Sqlite.h"

#include <fmt/core.h>

namespace redoweave::postgres {
namespace {

/// No publication can have a virtual column, and a full identity would need it.
constexpr const char* withVirtualColumns =
    "SELECT attrelid FROM pg_attribute WHERE attrelid >= 16384 AND attgenerated = 'v' AND NOT attisdropped";

/// Our full identities that the server objects to.
std::vector<FullIdentity> refusedIdentities(Connection& connection) {
    std::map<Oid, std::string> refused = blockersOfFull(connection);
    for (const ResultRow& row :
         connection.version() >= 180000 ? connection.cached(withVirtualColumns) : QueryResult()) {
        refused.try_emplace(row.oid(0));
    }
    std::vector<FullIdentity> madeFull = refused.empty() ? std::vector<FullIdentity>() : ourFullIdentities(connection);
    std::erase_if(madeFull, [&](const FullIdentity& relation) { return !refused.contains(relation.oid); });
    return madeFull;
}

/// For each relation that we publish though it has no usable identity: its OID, our publication, and that publication's
/// member which is the relation or its ancestor.
QueryResult unidentified(Connection& connection) {
    return connection.cached(fmt::format(R"(
        WITH RECURSIVE covered(publication, member, oid) AS (
            SELECT p.pubname, m.prrelid, m.prrelid FROM pg_publication p JOIN pg_publication_rel m ON m.prpubid = p.oid
            WHERE {}
            UNION ALL SELECT t.publication, t.member, h.inhrelid FROM covered t JOIN pg_inherits h ON h.inhparent = t.oid
                JOIN pg_class c ON c.oid = h.inhrelid AND c.relispartition)
        SELECT c.oid, t.publication, t.member::regclass FROM covered t JOIN pg_class c ON c.oid = t.oid
        WHERE c.relkind = 'r' AND c.relpersistence = 'p' AND CASE c.relreplident WHEN 'f' THEN c.oid IN ({}) ELSE
            NOT EXISTS (SELECT FROM pg_index i WHERE i.indrelid = c.oid AND i.indisvalid AND i.indimmediate
                AND CASE c.relreplident WHEN 'd' THEN i.indisprimary WHEN 'i' THEN i.indisreplident END) END)",
                                         isOurPublication, connection.version() >= 180000 ? withVirtualColumns : "0"));
}

/// After pg_upgrade to version 18 a publication leaves generated columns out, though a full identity now includes them.
bool publishGeneratedColumns(Connection& connection) {
    if (connection.version() < 180000) {
        return false;
    }
    const QueryResult lacking = connection.cached(
        fmt::format("SELECT p.pubname FROM pg_publication p WHERE {} AND p.pubgencols <> 's'", isOurPublication));
    for (const ResultRow& row : lacking) {
        try {
            connection.run("ALTER PUBLICATION " + sql::quoted(row.view(0)) +
                           " SET (publish_generated_columns = stored)");
        } catch (const Error& error) {
            if (stateOf(error) != "XX000") { // Another of our sessions is updating the same row of the catalog.
                throw;
            }
        }
    }
    return !lacking.empty();
}

} // namespace

std::set<Oid> brokenRelations(Connection& connection) {
    std::set<Oid> broken;
    for (const FullIdentity& relation : refusedIdentities(connection)) {
        broken.insert(relation.oid);
    }
    for (const ResultRow& row : unidentified(connection)) {
        broken.insert(row.oid(0));
    }
    if (connection.version() >= 180000) {
        for (const ResultRow& row : connection.run(fmt::format(R"(
            SELECT c.oid FROM pg_publication p, pg_class c WHERE {} AND p.pubgencols <> 's' AND c.relreplident = 'f'
                AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attgenerated = 's' AND NOT attisdropped)
                AND {})",
                                                               isOurPublication, publishesChanges(connection)))) {
            broken.insert(row.oid(0));
        }
    }
    return broken;
}

bool protectWriters(Connection& connection) {
    bool acted = publishGeneratedColumns(connection);
    std::optional<Notice> failure;
    const auto mend = [&](const std::string& relation, const std::function<void()>& work) {
        acted = true;
        try {
            alterRelation(connection, relation, work);
        } catch (const Error& error) {
            if (stateOf(error).empty() && !notices::tableInUse.matches(error.notice())) {
                throw;
            }
            failure = error.notice();
        }
    };
    for (const FullIdentity& relation : refusedIdentities(connection)) {
        mend(relation.name, [&] { setIdentity(connection, relation.name, relation.former); });
    }
    for (const ResultRow& row : unidentified(connection)) {
        mend(row.text(2), [&] { setMember(connection, row.text(1), row.text(2), false); });
    }
    return failure ? throw Error(*failure) : acted;
}

} // namespace redoweave::postgres
