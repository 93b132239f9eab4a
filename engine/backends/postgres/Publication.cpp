#include "engine/backends/postgres/Publication.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/ReplicaIdentity.h"
#include "engine/backends/postgres/WriterProtection.h"
#include "engine/base/Sqlite.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

/// From this version on, a full identity must include the generated columns, and virtual ones cannot be published.
constexpr int publishesGenerated = 180000;

bool hasVirtualColumn(const CatalogTable& table) {
    return !std::ranges::all_of(table.object.native->generated, &GeneratedColumn::stored);
}

std::map<Oid, std::string> membersFor(const CatalogTable& table) {
    if (table.publishedAsOne()) {
        return {{table.oid, table.sqlName()}};
    }
    std::map<Oid, std::string> members;
    for (const auto& [oid, leaf] : table.leaves) {
        members[oid] = leaf.name;
    }
    return members;
}

/// SQL: whether publication `p` is that of a capture which reads what its node's applies write.
constexpr const char* followsApplies = R"(
    EXISTS (SELECT FROM pg_publication_rel m WHERE m.prpubid = p.oid AND m.prrelid = 'public._redoweave'::regclass))";

void addWhereMissing(Connection& connection, const std::string& table, const char* condition) {
    for (const ResultRow& row : connection.run(fmt::format(R"(
        SELECT p.pubname FROM pg_publication p WHERE {} AND {}
            AND NOT EXISTS (SELECT FROM pg_publication_rel m WHERE m.prpubid = p.oid AND m.prrelid = $1::regclass))",
                                                           isOurPublication, condition),
                                               {table})) {
        setMember(connection, row.text(0), table, true);
    }
}

QueryResult membersOf(Connection& connection, const std::string& publication) {
    return connection.run("SELECT prrelid, prrelid::regclass FROM pg_publication_rel m "
                          "JOIN pg_publication p ON p.oid = m.prpubid WHERE pubname = $1",
                          {publication});
}

} // namespace

std::optional<Notice> obstacleToFull(const CatalogTable& table, const Leaf& leaf) {
    if (hasVirtualColumn(table)) {
        return notices::fullIdentityBesideVirtual(table.name());
    }
    return leaf.blocker.empty() ? std::nullopt
                                : std::optional(notices::fullIdentityBesidePublication(table.name(), leaf.blocker));
}

bool TableSelection::setsFull(const CatalogTable& table, const Leaf& leaf) const {
    return setReplicaIdentity && leaf.identity != 'f' && (allOldValues || cyclic || !leaf.identified) &&
           !obstacleToFull(table, leaf);
}

std::optional<Notice> TableSelection::obstacleTo(const CatalogTable& table) const {
    if (table.unloggedRows) {
        return table.unloggedRows;
    }
    for (const auto& [oid, leaf] : table.leaves) {
        if (leaf.identity == 'f' ? !hasVirtualColumn(table) : leaf.identified || setsFull(table, leaf)) {
            continue;
        }
        const NoticeKind& lack = leaf.identityIndex != 0 ? notices::identityGenerated : notices::noReplicaIdentity;
        return obstacleToFull(table, leaf)
            .value_or(lack(table.name(), table.partitioned() ? leaf.name : table.sqlName()));
    }
    return std::nullopt;
}

bool Publication::exists() {
    return m_connection
               .run("SELECT FROM pg_publication WHERE pubname IN ($1, $2)",
                    {m_resources.name, m_resources.tagPublication()})
               .rows.size() == 2;
}

void Publication::create() {
    const auto createOne = [&](const std::string& name, const char* options) {
        if (m_connection.run("SELECT FROM pg_publication WHERE pubname = $1", {name}).empty()) {
            m_connection.run(fmt::format("CREATE PUBLICATION {} {}", sql::quoted(name), options));
        }
    };
    createOne(m_resources.name,
              m_connection.version() >= publishesGenerated ? "WITH (publish_generated_columns = stored)" : "");
    createOne(m_resources.tagPublication(), "WITH (publish = 'insert')");
}

bool Publication::reconcile(const CatalogTables& tables, const TableSelection& selection) {
    if (protectWriters(m_connection)) {
        return true;
    }
    std::set<Oid> members;
    for (const ResultRow& row : membersOf(m_connection, m_resources.name)) {
        members.insert(row.oid(0));
    }
    bool changed = publishTags();
    std::optional<Notice> obstacle;
    for (const auto& [oid, table] : tables) {
        try {
            changed = reconcile(table, selection, members) || changed;
        } catch (const Error& error) {
            if (stateOf(error) == "42501") {
                obstacle = notices::cannotPublish(table.name(), error.notice().arguments[1]);
            } else if (!notices::tableInUse.matches(error.notice())) {
                throw;
            }
            obstacle = obstacle.value_or(error.notice());
        }
        if (std::optional<Notice> own = selection.wants(table) ? selection.obstacleTo(table) : std::nullopt) {
            obstacle = std::move(own);
        }
    }
    return obstacle ? throw Error(*obstacle) : changed;
}

bool Publication::reconcile(const CatalogTable& table, const TableSelection& selection, const std::set<Oid>& members) {
    const bool taken = selection.wants(table) && !selection.obstacleTo(table);
    const std::map<Oid, std::string> wanted = taken ? membersFor(table) : std::map<Oid, std::string>();
    std::map<Oid, std::string> relations{{table.oid, table.sqlName()}};
    bool madeFull = false;
    // Each partition has a transaction of its own, so that none stays locked while the next is waited for.
    for (const auto& entry : table.leaves) {
        const Leaf& leaf = entry.second;
        relations[entry.first] = leaf.name;
        if (taken && selection.setsFull(table, leaf)) {
            madeFull = true;
            alterRelation(m_connection, leaf.name, [&] {
                addNote(m_connection, m_resources.name, noteOf(entry.first, leaf.identity, leaf.identityIndex));
                setIdentity(m_connection, leaf.name, "FULL");
            });
        }
    }
    std::erase_if(relations,
                  [&](const auto& each) { return wanted.contains(each.first) == members.contains(each.first); });
    if (!relations.empty()) {
        alterRelation(m_connection, table.sqlName(), [&] {
            for (const auto& [oid, name] : relations) {
                setMember(m_connection, m_resources.name, name, wanted.contains(oid));
            }
        });
    }
    return madeFull || !relations.empty();
}

bool Publication::publishTags() {
    bool changed = false;
    const QueryResult tables = m_connection.run(R"(
        SELECT c.oid::regclass, EXISTS (SELECT FROM pg_publication_rel m JOIN pg_publication p ON p.oid = m.prpubid
                                        WHERE p.pubname = $1 AND m.prrelid = c.oid)
        FROM pg_class c WHERE c.relname = '_redoweave_tag' AND c.relkind = 'r' AND c.relpersistence = 'p')",
                                                {m_resources.tagPublication()});
    for (const ResultRow& row : tables) {
        if (!row.flag(1)) {
            setMember(m_connection, m_resources.tagPublication(), row.text(0), true);
            changed = true;
        }
    }
    m_hasTags = !tables.empty();
    return changed;
}

void Publication::drop() {
    restoreIdentities();
    m_connection.run(fmt::format("DROP PUBLICATION IF EXISTS {}, {}", sql::quoted(m_resources.name),
                                 sql::quoted(m_resources.tagPublication())));
}

/// The publication is emptied first, so that no table is in it without an identity. Its comment stays to the end.
void Publication::restoreIdentities() {
    const std::vector<FullIdentity> madeFull = ourFullIdentities(m_connection, m_resources.name);
    if (madeFull.empty()) {
        return;
    }
    for (const ResultRow& member : membersOf(m_connection, m_resources.name)) {
        alterRelation(m_connection, member.text(1),
                      [&] { setMember(m_connection, m_resources.name, member.text(1), false); });
    }
    const std::map<Oid, std::string> blockers = blockersOfFull(m_connection);
    const std::string othersQuery = fmt::format(R"(
        SELECT p.pubname, {} AS ours FROM pg_publication p, pg_class c WHERE c.oid = $1 AND {} ORDER BY ours DESC)",
                                                isOurPublication, publishesChanges(m_connection));
    for (const FullIdentity& relation : madeFull) {
        // Another publication may have come to rely on the full identity, as a row filter does. If that is another
        // capture's, it inherits the note, and restores the identity in its turn.
        const QueryResult others = m_connection.cached(othersQuery, {std::to_string(relation.oid)});
        alterRelation(m_connection, relation.name, [&] {
            if (!others.empty() && others.first().flag(1)) {
                addNote(m_connection, others.first().text(0), relation.note);
            } else if (others.empty() || blockers.contains(relation.oid)) {
                setIdentity(m_connection, relation.name, relation.former);
            }
        });
    }
}

void Publication::shareWithCaptures(Connection& connection, const std::vector<std::string>& ownTables) {
    for (const std::string& table : ownTables) {
        addWhereMissing(connection, table, "true");
    }
}

void Publication::shareWithCaptures(Connection& connection, const CatalogTable& table) {
    const TableSelection all{{}, true, true};
    if (all.obstacleTo(table)) {
        return;
    }
    for (const auto& [oid, leaf] : table.leaves) {
        if (!all.setsFull(table, leaf)) {
            continue;
        }
        for (const ResultRow& row : connection.run(
                 fmt::format("SELECT p.pubname FROM pg_publication p WHERE {} ORDER BY 1", isOurPublication))) {
            addNote(connection, row.text(0), noteOf(oid, leaf.identity, leaf.identityIndex));
        }
        connection.run("ALTER TABLE ONLY " + leaf.name + " REPLICA IDENTITY FULL");
    }
    for (const auto& [oid, name] : membersFor(table)) {
        addWhereMissing(connection, name, followsApplies);
    }
}

} // namespace redoweave::postgres
