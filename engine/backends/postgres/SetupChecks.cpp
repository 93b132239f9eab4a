#include "engine/backends/postgres/SetupChecks.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/TypeCache.h"
#include "engine/backends/postgres/WriterProtection.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/backends/postgres/target/UnquotedNames.h"
#include "engine/base/Lists.h"
#include "engine/rules/Matching.h"
#include "engine/topology/Routes.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

/// Collects the settings and privileges that are missing, each once.
class SetupProblems {
public:
    explicit SetupProblems(Connection& connection)
        : m_connection(connection), m_role(connection.run("SELECT quote_ident(current_user)").first().text(0)) {}

    [[nodiscard]] const std::string& role() const { return m_role; }
    std::vector<Notice> take() { return std::move(m_found); }

    void add(Notice notice) { appendOnce(m_found, std::move(notice)); }

    void grant(const std::string& privilege) {
        add(notices::grantNeeded(m_role, privilege, fmt::format("GRANT {} TO {};", privilege, m_role)));
    }

    void attribute(const char* name) {
        add(notices::grantNeeded(m_role, name, fmt::format("ALTER ROLE {} {};", m_role, name)));
    }

    void setting(const char* name, const std::string& found, const std::string& wanted) {
        add(notices::settingNeeded(name, found, wanted, fmt::format("ALTER SYSTEM SET {} = {};", name, wanted)));
    }

    /// Returns whether the server takes writes.
    bool requirePrimary() {
        const bool primary = !m_connection.run("SELECT current_setting('transaction_read_only')::bool").first().flag(0);
        if (!primary) {
            add(notices::serverIsStandby(m_connection.identity()));
        }
        return primary;
    }

    void requireOnDatabase() {
        for (const ResultRow& row : m_connection.run("SELECT quote_ident(current_database()) WHERE NOT "
                                                     "has_database_privilege(current_database(), 'CREATE')")) {
            grant("CREATE ON DATABASE " + row.text(0));
        }
    }

    /// A missing schema will be created, which needs CREATE on the database.
    void requireOnSchema(const std::string& schema, bool create) {
        const QueryResult found =
            m_connection.cached("SELECT quote_ident(nspname), has_schema_privilege(oid, 'USAGE'), "
                                "has_schema_privilege(oid, 'CREATE') FROM pg_namespace WHERE nspname = $1",
                                {schema.empty() ? "public" : clipped(schema)});
        if (found.empty()) {
            requireOnDatabase();
        } else if (!found.first().flag(1) || (create && !found.first().flag(2))) {
            grant((create ? "USAGE, CREATE ON SCHEMA " : "USAGE ON SCHEMA ") + found.first().text(0));
        }
    }

    void requireOnTable(Oid table, const char* privileges) {
        for (const ResultRow& row : m_connection.cached(R"(
            SELECT string_agg(p, ', '), $1::oid::regclass FROM unnest(string_to_array($2, ' ')) p
            WHERE NOT has_table_privilege($1::oid, p) HAVING count(*) > 0)",
                                                        {std::to_string(table), privileges})) {
            grant(row.text(0) + " ON " + row.text(1));
        }
        if (m_connection.cached("SELECT row_security_active($1::oid)", {std::to_string(table)}).first().flag(0) &&
            std::string_view(privileges) == "SELECT") {
            attribute("BYPASSRLS");
        }
    }

    /// Returns whether the role owns the table. The remedy is to join the owner's role, which leaves the application
    /// its rights, unless the owner is a superuser.
    bool requireOwnership(Oid table) {
        const QueryResult foreign = m_connection.cached(R"(
            SELECT c.oid::regclass, c.relowner::regrole, r.rolsuper FROM pg_class c JOIN pg_roles r ON r.oid = c.relowner
            WHERE c.oid = $1 AND NOT pg_has_role(c.relowner, 'USAGE'))",
                                                        {std::to_string(table)});
        for (const ResultRow& row : foreign) {
            add(notices::ownershipNeeded(m_role, row.text(0),
                                         row.flag(2) ? fmt::format("ALTER TABLE {} OWNER TO {};", row.view(0), m_role)
                                                     : fmt::format("GRANT {} TO {};", row.view(1), m_role)));
        }
        return foreign.empty();
    }

private:
    Connection& m_connection;
    std::string m_role;
    std::vector<Notice> m_found;
};

void checkServerForCapture(Connection& connection, const SlotResources& resources, SetupProblems& problems) {
    const ResultRow server = connection
                                 .run(R"(
        SELECT current_setting('wal_level'), current_setting('max_slot_wal_keep_size') = '-1',
            (SELECT rolsuper OR rolreplication FROM pg_roles WHERE rolname = current_user),
            current_setting('max_replication_slots'),
            (SELECT count(*) FROM pg_replication_slots WHERE NOT temporary),
            current_setting('max_wal_senders'),
            (SELECT count(*) FROM pg_replication_slots WHERE active AND NOT temporary),
            EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = $1))",
                                      {resources.name})
                                 .first();
    if (server.view(0) != "logical") {
        problems.setting("wal_level", server.text(0), "logical");
    }
    // One of each for the capture, and one more while a copy begins.
    for (const auto& [name, column] : {std::pair("max_replication_slots", 3), std::pair("max_wal_senders", 5)}) {
        if (const std::int64_t wanted = server.integer(column + 1) + 2;
            !server.flag(7) && server.integer(column) < wanted) {
            problems.setting(name, server.text(column), std::to_string(wanted));
        }
    }
    if (server.flag(1)) {
        problems.add(
            notices::logUnbounded("ALTER SYSTEM SET max_slot_wal_keep_size = '50GB'; SELECT pg_reload_conf();"));
    }
    if (!server.flag(2)) {
        try { // A hosted server may grant it in a way of its own.
            const Connection replication(resources.address, shortTimeout(resources.address),
                                         Connection::Mode::Replication);
        } catch (const Error&) {
            problems.attribute("REPLICATION");
        }
    }
}

/// `broken` are the relations whose updates fail at present.
void checkIdentity(const CatalogTable& table, const TableSelection& selection, const std::set<Oid>& broken,
                   SetupProblems& problems) {
    // Any other error would keep the engine from starting, and so from mending this.
    if (std::ranges::any_of(table.leaves, [&](const auto& leaf) { return broken.contains(leaf.first); })) {
        problems.add(notices::updatesRefused(table.name()));
        return;
    }
    if (std::optional<Notice> obstacle = selection.obstacleTo(table)) {
        problems.add(std::move(*obstacle));
        return;
    }
    for (const auto& [oid, leaf] : table.leaves) {
        const std::optional<Notice> obstacle = leaf.identity != 'f' ? obstacleToFull(table, leaf) : std::nullopt;
        if (obstacle && selection.cyclic) {
            problems.add(*obstacle);
        } else if (obstacle && selection.setReplicaIdentity && selection.allOldValues) {
            problems.add(notices::fullIdentityWithheld(table.name()));
        }
    }
}

/// Whether a node's changes reach one whose own changes come back to it.
bool isOnCycle(const Topology& topology, const std::string& node) {
    const std::vector<Route> routes = routesOf(topology);
    const std::set<std::string> fed = nodesFedBy(topology, routes, node);
    return std::ranges::any_of(fed, [&](const std::string& other) {
        return other != node && nodesFedBy(topology, routes, other).contains(node);
    });
}

} // namespace

DatabaseSummary summaryOf(const CatalogTables& tables) {
    DatabaseSummary summary{.wal = true};
    for (const auto& [oid, table] : tables) {
        TableShape shape = shapeOf(table, table.object.key);
        summary.tables.push_back(
            {table.name(), shape.columns(), table.object.key, definitionOf(table), shape, false, table.logsOldRows()});
    }
    std::ranges::sort(summary.tables, [](const auto& left, const auto& right) { return left.name < right.name; });
    return summary;
}

TableSelection selectionOf(const Topology& topology, const CaptureSpec& capture) {
    return {[rules = std::vector{rulesOf(topology, capture.name, capture.rules)}, origin = capture.node](
                const CatalogTable& table) { return !namesAfter(rules, origin, table.object).empty(); },
            capture.setReplicaIdentity, capture.supplementalLogging == SupplementalLogging::All,
            isOnCycle(topology, capture.node)};
}

std::string databaseId(Connection& connection) {
    return connection
        .run("SELECT concat_ws(' ', pg_postmaster_start_time(), current_setting('port'), current_database())")
        .first()
        .text(0);
}

std::vector<Notice> checkCaptureSetup(Connection& connection, const SlotResources& resources,
                                      const CatalogTables& tables, const TableSelection& selection) {
    SetupProblems problems(connection);
    if (!problems.requirePrimary()) {
        return problems.take();
    }
    checkServerForCapture(connection, resources, problems);
    if (!Publication(connection, resources).exists()) {
        problems.requireOnDatabase();
    }
    const std::set<Oid> broken = brokenRelations(connection);
    for (const auto& [oid, table] : tables) {
        if (!selection.wants(table)) {
            continue;
        }
        checkIdentity(table, selection, broken, problems);
        problems.requireOnSchema(table.object.schema, false);
        if (problems.requireOwnership(oid)) {
            problems.requireOnTable(oid, "SELECT");
        }
        for (const auto& leaf : table.leaves) {
            problems.requireOwnership(leaf.first);
        }
    }
    for (const ResultRow& row : connection.run(R"(
        SELECT c.oid, nullif(n.nspname, 'public'), c.relname, c.relpersistence = 'u', c.oid::regclass
        FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE (c.relkind IN ('r', 'p') AND c.relpersistence = 'u' AND NOT c.relispartition)
            OR (c.relkind = 'r' AND c.relname = '_redoweave_tag' AND c.relpersistence = 'p'))")) {
        const std::string name = qualifiedName(row.text(1), row.text(2));
        if (!row.flag(3)) {
            problems.requireOwnership(row.oid(0));
        } else if (selection.wants(
                       {.object = {.name = name, .table = name, .schema = row.text(1), .native = NativeObject()}})) {
            problems.add(notices::tableUnlogged(name, "ALTER TABLE " + row.text(4) + " SET LOGGED;"));
        }
    }
    return problems.take();
}

std::vector<Notice> checkApplySetup(Connection& connection) {
    SetupProblems problems(connection);
    if (!problems.requirePrimary()) {
        return problems.take();
    }
    connection.script("BEGIN");
    const bool replica = connection.run("SHOW session_replication_role").first().view(0) == "replica" ||
                         connection.tryRun("SET LOCAL session_replication_role = replica");
    connection.script("ROLLBACK");
    if (!replica && connection.version() >= 150000) {
        problems.grant("SET ON PARAMETER session_replication_role");
    } else if (!replica) {
        problems.add(
            notices::ownRoleNeeded(problems.role(), "session_replication_role",
                                   "ALTER ROLE " + problems.role() + " SET session_replication_role = replica;"));
    }
    const QueryResult own = connection.run(R"(
        SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = 'public' AND c.relkind = 'r' AND c.relname LIKE '\_redoweave%' AND c.relname <> '_redoweave_tag')");
    problems.requireOnSchema({}, own.empty());
    for (const ResultRow& row : own) {
        problems.requireOnTable(row.oid(0), "SELECT INSERT UPDATE DELETE");
    }
    return problems.take();
}

std::vector<Notice> checkTableSetup(Connection& connection, const ApplySpec& apply,
                                    const std::vector<SchemaObject>& tables) {
    SetupProblems problems(connection);
    std::map<std::string, std::string> names;
    for (const SchemaObject& table : tables) {
        const auto [first, isNew] = names.try_emplace(sqlNameOf(table.schema, table.name), table.name);
        if (first->second != table.name && clipped(table.name) != table.name) {
            problems.add(notices::namesCollide(table.name, first->second));
        }
        const Oid oid = relationNamed(connection, table.native ? first->first
                                                               : sqlNameOf({}, metTableName(connection, table.name)));
        problems.requireOnSchema(table.schema, oid == 0);
        if (oid != 0) {
            problems.requireOnTable(oid, "SELECT INSERT UPDATE DELETE");
        }
        std::map<std::string, std::string> columns;
        for (const Column& column : table.columns) {
            if (const auto [other, alone] = columns.try_emplace(clipped(column.name), column.name); !alone) {
                problems.add(notices::namesCollide(column.name, other->second));
            }
        }
    }
    for (const auto& [table, columns] : apply.columnTypes) {
        for (const auto& [column, type] : columns) {
            try {
                resolvedType(connection, parseChosenType(type).type);
            } catch (const Error& error) {
                problems.add(notices::serverRefused.matches(error.notice()) ? notices::typeUnknown(table, column, type)
                                                                            : throw error);
            }
        }
    }
    return problems.take();
}

} // namespace redoweave::postgres
