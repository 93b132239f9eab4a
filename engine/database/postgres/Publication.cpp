#include "engine/database/postgres/Publication.h"

#include "engine/support/Sqlite.h"
#include "engine/support/notices/Postgres.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

/// From this version on, a full identity must include the generated columns, and virtual ones cannot be published.
constexpr int publishesGenerated = 180000;
/// The application's statements queue behind an exclusive lock that we wait for.
constexpr const char* waitBriefly = "SET LOCAL lock_timeout = '250ms'";

constexpr const char* ourPublications =
    R"(p.pubname LIKE 'redoweave\_%' AND p.pubupdate AND pg_has_role(p.pubowner, 'USAGE'))";

bool canBeFull(const Table& table, int serverVersion) {
    const std::vector<GeneratedColumn>& generated = table.object.native->generated;
    return serverVersion < publishesGenerated ||
           std::all_of(generated.begin(), generated.end(), [](const GeneratedColumn& each) { return each.stored; });
}

/// A partitioned table's entry takes in its future partitions, which is safe only where they get its primary key.
std::map<Oid, std::string> membersFor(const Table& table) {
    const NativeObject& native = *table.object.native;
    if (table.partitioned() && !native.keyName.empty() && native.keyTiming.empty()) {
        return {{table.oid, table.sqlName()}};
    }
    std::map<Oid, std::string> members;
    for (const auto& [oid, leaf] : table.leaves) {
        members[oid] = leaf.name;
    }
    return members;
}

void addTo(Connection& connection, const std::string& publication, const std::string& table) {
    connection.run(fmt::format("ALTER PUBLICATION {} ADD TABLE ONLY {}", sql::quoted(publication), table));
}

void addToComment(Connection& connection, const std::string& publication, const std::string& entry) {
    const Result old = connection.run(
        "SELECT obj_description(oid, 'pg_publication') FROM pg_publication WHERE pubname = $1", {publication});
    connection.run(fmt::format("COMMENT ON PUBLICATION {} IS {}", sql::quoted(publication),
                               literal(old.first().text(0) + " " + entry)));
}

void addWhereMissing(Connection& connection, const std::string& table, const char* condition) {
    for (const Record& row : connection.run(fmt::format(R"(
        SELECT p.pubname FROM pg_publication p WHERE {} AND {}
            AND NOT EXISTS (SELECT FROM pg_publication_rel m WHERE m.prpubid = p.oid AND m.prrelid = $1::regclass))",
                                                        ourPublications, condition),
                                            {table})) {
        addTo(connection, row.text(0), table);
    }
}

} // namespace

bool Selection::widens(const Table& table, const Leaf& leaf, int serverVersion) const {
    return setReplicaIdentity && leaf.identity != 'f' && (allOldValues || !leaf.identified) &&
           canBeFull(table, serverVersion);
}

bool Selection::identifies(const Table& table, int serverVersion) const {
    return std::all_of(table.leaves.begin(), table.leaves.end(), [&](const auto& entry) {
        const Leaf& leaf = entry.second;
        return leaf.identity == 'f' ? canBeFull(table, serverVersion)
                                    : leaf.identified || widens(table, leaf, serverVersion);
    });
}

bool Publication::exists() {
    return m_connection
               .run("SELECT FROM pg_publication WHERE pubname IN ($1, $2)",
                    {m_footprint.name, m_footprint.tagPublication()})
               .rows.size() == 2;
}

void Publication::create() {
    const auto createOne = [&](const std::string& name, const char* options) {
        if (m_connection.run("SELECT FROM pg_publication WHERE pubname = $1", {name}).empty()) {
            m_connection.run(fmt::format("CREATE PUBLICATION {} {}", sql::quoted(name), options));
        }
    };
    createOne(m_footprint.name,
              m_connection.version() >= publishesGenerated ? "WITH (publish_generated_columns = stored)" : "");
    createOne(m_footprint.tagPublication(), "WITH (publish = 'insert')");
}

bool Publication::reconcile(const Tables& tables, const Selection& selection) {
    std::set<Oid> members;
    for (const Record& row : m_connection.run(
             "SELECT prrelid FROM pg_publication_rel m JOIN pg_publication p ON p.oid = m.prpubid WHERE pubname = $1",
             {m_footprint.name})) {
        members.insert(row.oid(0));
    }
    bool changed = publishTags();
    const Table* unidentified = nullptr;
    for (const auto& [oid, table] : tables) {
        changed = reconcile(table, selection, members) || changed;
        if (selection.wants(table) && !selection.identifies(table, m_connection.version())) {
            unidentified = &table;
        }
    }
    if (unidentified != nullptr) {
        throw Error(notices::noReplicaIdentity(unidentified->name(), unidentified->sqlName()));
    }
    return changed;
}

bool Publication::reconcile(const Table& table, const Selection& selection, const std::set<Oid>& members) {
    const int version = m_connection.version();
    const bool taken = selection.wants(table) && selection.identifies(table, version);
    const std::map<Oid, std::string> wanted = taken ? membersFor(table) : std::map<Oid, std::string>();
    std::map<Oid, std::string> relations{{table.oid, table.sqlName()}};
    std::vector<std::string> statements;
    std::string widened;
    for (const auto& [oid, leaf] : table.leaves) {
        relations[oid] = leaf.name;
        if (taken && selection.widens(table, leaf, version)) {
            statements.push_back("ALTER TABLE ONLY " + leaf.name + " REPLICA IDENTITY FULL");
            widened += fmt::format(" {}:{}:{}", oid, leaf.identity, leaf.identityIndex);
        }
    }
    for (const auto& [oid, name] : relations) {
        if (wanted.contains(oid) != members.contains(oid)) {
            statements.push_back(fmt::format("ALTER PUBLICATION {} {} TABLE ONLY {}", sql::quoted(m_footprint.name),
                                             wanted.contains(oid) ? "ADD" : "DROP", name));
        }
    }
    if (statements.empty()) {
        return false;
    }
    try {
        // This lock holds up no reader or writer, and waiting for it makes autovacuum give way.
        m_connection.script("BEGIN; LOCK TABLE " + table.rows() + " IN SHARE UPDATE EXCLUSIVE MODE; " + waitBriefly);
        for (const std::string& statement : statements) {
            m_connection.run(statement);
        }
        if (!widened.empty()) {
            addToComment(m_connection, m_footprint.name, widened.substr(1));
        }
        m_connection.script("COMMIT");
    } catch (const Error& error) {
        const std::string_view state = stateOf(error);
        if (state == "42501") {
            throw Error(notices::cannotPublish(table.name(), error.notice().arguments[1]));
        }
        if (state != "42P01" && state != "42710" && state != "42704") { // It has gone, or an apply was quicker.
            throw;
        }
        m_connection.script("ROLLBACK");
    }
    return true;
}

bool Publication::publishTags() {
    bool changed = false;
    const Result tables = m_connection.run(R"(
        SELECT c.oid::regclass, EXISTS (SELECT FROM pg_publication_rel m JOIN pg_publication p ON p.oid = m.prpubid
                                        WHERE p.pubname = $1 AND m.prrelid = c.oid)
        FROM pg_class c WHERE c.relname = '_redoweave_tag' AND c.relkind = 'r' AND c.relpersistence = 'p')",
                                           {m_footprint.tagPublication()});
    for (const Record& row : tables) {
        if (!row.flag(1)) {
            addTo(m_connection, m_footprint.tagPublication(), row.text(0));
            changed = true;
        }
    }
    m_hasTags = !tables.empty();
    return changed;
}

void Publication::drop() {
    m_connection.script(std::string("BEGIN; ") + waitBriefly);
    const Result widened = m_connection.run(R"(
        SELECT DISTINCT ON (c.oid) entry[1] || ':' || entry[2] || ':' || entry[3], c.oid::regclass,
            CASE entry[2] WHEN 'n' THEN 'NOTHING' ELSE
                coalesce((SELECT 'USING INDEX ' || quote_ident(relname) FROM pg_class
                          WHERE entry[2] = 'i' AND oid = entry[3]::oid), 'DEFAULT') END,
            n.nspname, c.relname
        FROM pg_publication p, regexp_matches(obj_description(p.oid, 'pg_publication'), '(\d+):(\w):(\d+)', 'g') entry,
            pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE p.pubname = $1 AND c.oid = entry[1]::oid AND c.relreplident = 'f')",
                                            {m_footprint.name});
    m_connection.run(fmt::format("DROP PUBLICATION IF EXISTS {}, {}", sql::quoted(m_footprint.name),
                                 sql::quoted(m_footprint.tagPublication())));
    for (const Record& row : widened) {
        // Another publication may have come to rely on it. If that is another capture's, it restores it in its turn.
        const Result others = m_connection.run(fmt::format(R"(
            SELECT p.pubname, {} AS ours FROM pg_publication p JOIN pg_publication_tables t USING (pubname)
            WHERE (p.pubupdate OR p.pubdelete) AND t.schemaname = $1 AND t.tablename = $2 ORDER BY ours DESC)",
                                                           ourPublications),
                                               {row.text(3), row.text(4)});
        if (others.empty()) {
            m_connection.run("ALTER TABLE ONLY " + row.text(1) + " REPLICA IDENTITY " + row.text(2));
        } else if (others.first().flag(1)) {
            addToComment(m_connection, others.first().text(0), row.text(0));
        }
    }
    m_connection.script("COMMIT");
}

void Publication::shareWithCaptures(Connection& connection, const std::vector<std::string>& ownTables) {
    for (const std::string& table : ownTables) {
        addWhereMissing(connection, table, "true");
    }
}

void Publication::shareWithCaptures(Connection& connection, const Table& table) {
    const Selection all{{}, true, true};
    if (!all.identifies(table, connection.version())) {
        return;
    }
    for (const auto& [oid, leaf] : table.leaves) {
        if (all.widens(table, leaf, connection.version())) {
            connection.run("ALTER TABLE ONLY " + leaf.name + " REPLICA IDENTITY FULL");
        }
    }
    for (const auto& [oid, name] : membersFor(table)) {
        addWhereMissing(connection, name, R"(EXISTS (SELECT FROM pg_publication_rel m
            WHERE m.prpubid = p.oid AND m.prrelid = 'public._redoweave'::regclass))");
    }
}

} // namespace redoweave::postgres
