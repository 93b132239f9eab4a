// The CutOverTarget for PostgreSQL, and the part of PostgresInspector that serves a move.
#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/PostgresInspector.h"
#include "engine/backends/postgres/cutover/DatabaseProperties.h"
#include "engine/backends/postgres/cutover/DumpRestorer.h"
#include "engine/backends/postgres/cutover/ForeignKeyCheck.h"
#include "engine/backends/postgres/cutover/SchemaTranslator.h"
#include "engine/backends/postgres/cutover/Sequences.h"
#include "engine/backends/postgres/cutover/UnloggedData.h"
#include "engine/backends/postgres/cutover/WriteWatch.h"
#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/backends/postgres/target/UnquotedNames.h"
#include "engine/spi/ValueSpelling.h"

namespace redoweave::postgres {
namespace {

class PostgresCutOver final : public CutOverTarget {
public:
    PostgresCutOver(std::string address, ApplySpec apply, Interrupt interrupt)
        : m_address(std::move(address)), m_apply(std::move(apply)), m_interrupt(std::move(interrupt)),
          m_connection(m_address, m_interrupt) {
        // A policy that would hide rows from a check is then an error.
        m_connection.script("SET row_security = off");
        m_connection.trySet("work_mem = '64MB'");
        m_connection.trySet("redoweave.applying = on");
    }

    void completeSchema(const CutOverOrigin& origin, MoveStage stage, Findings& findings) override {
        if (ServerOrigin* server = serverOf(origin)) {
            Bookkeeping(m_connection).install(false);
            try {
                auto& restorer =
                    m_restorers.try_emplace(origin.node, *server, m_apply, m_connection, m_address, m_interrupt)
                        .first->second;
                appendAllOnce(findings, restorer.restore(stage));
            } catch (const Error& error) {
                const Notice& notice = error.notice();
                appendOnce(findings, stage != MoveStage::Empty && (notices::dumpProgramMissing.matches(notice) ||
                                                                   notices::dumpFailed.matches(notice))
                                         ? notice
                                         : throw error);
            }
        } else if (stage == MoveStage::Following) {
            translateSchema(m_connection, m_apply, origin, findings);
            checkEncoding("UTF8", m_connection, findings);
        }
    }

    void carryUnloggedData(const CutOverOrigin& origin, Findings& findings) override {
        if (ServerOrigin* server = serverOf(origin)) {
            carryLargeObjects(*server, m_connection, findings);
            carryUnloggedRelations(*server, m_connection, findings);
        }
    }

    std::string versionOfUnloggedData(const CutOverOrigin& origin) override {
        ServerOrigin* server = serverOf(origin);
        return server != nullptr ? versionOfLargeObjects(*server) + versionOfUnloggedRelations(*server) : "";
    }

    /// An origin's key that is not valid there may have orphans. One that is has none here while the rows stay equal.
    void checkForeignKeys(Findings& findings) override {
        std::map<std::string, bool> theirs;
        for (auto& [node, server] : m_servers) {
            theirs.merge(foreignKeysOf(server.connection));
        }
        const std::map<std::string, bool> ours = foreignKeysOf(m_connection);
        const bool whole = m_servers.size() == 1 && !m_servers.begin()->second.hidesSomething;
        const auto passesOver = [&](const std::string& key, Oid child, Oid parent) {
            const auto valid = theirs.find(key);
            return valid != theirs.end() &&
                   (!valid->second ? !entryOrDefault(ours, key)
                                   : whole && entryOrDefault(ours, key) && m_watch.wasVerified(child) &&
                                         m_watch.wasVerified(parent));
        };
        postgres::checkForeignKeys(m_connection, passesOver, findings);
    }

    std::vector<AdvancedSequence> advanceSequences(const std::vector<CutOverOrigin>& origins,
                                                   const std::map<std::string, std::int64_t>& counters,
                                                   Findings& findings) override {
        std::vector<ServerOrigin*> servers =
            mapEach(origins, [this](const CutOverOrigin& origin) { return serverOf(origin); });
        std::erase(servers, nullptr);
        return postgres::advanceSequences(m_connection, servers, counters, findings);
    }

    std::vector<SchemaObject> watchUnverified(std::vector<SchemaObject> tables, const std::string& basis) override {
        std::erase_if(tables, [&](const SchemaObject& table) {
            const Oid oid = relationNamed(m_connection, nameOf(table));
            return oid != 0 && m_watch.isVerifiedOrWatch(oid, basis);
        });
        return tables;
    }

    void noteVerified(const std::vector<SchemaObject>& tables) override {
        for (const SchemaObject& table : tables) {
            m_watch.noteVerified(relationNamed(m_connection, nameOf(table)));
        }
    }

    void endWatch() override { m_watch.end(); }

    void analyse(const std::vector<SchemaObject>& tables) override {
        m_connection.script("SET search_path TO DEFAULT"); // The functions in an index may need it.
        for (const SchemaObject& table : tables) {
            runsWithout(notices::serverRefused, [&] { m_connection.run("ANALYZE " + nameOf(table)); });
        }
        m_connection.script("SET search_path = pg_catalog, pg_temp");
    }

    /// A number that went to the other database in some unit comes back in it.
    ColumnTypes typesForWayBack(const std::vector<SchemaObject>& tables, const ColumnTypes& forward,
                                Findings& /*findings*/) override {
        ColumnTypes types;
        for (const SchemaObject& table : tables) {
            for (const Column& column : table.columns) {
                const std::string* chosen = columnTypeOf(forward, table.name, column.name);
                const std::string words = " from " + (chosen != nullptr ? SpeltType(*chosen).spelling : "");
                if (parseChosenType(words).reading.unit == Unit::None) {
                    continue;
                }
                for (const ResultRow& row :
                     m_connection.run("SELECT format_type(atttypid, atttypmod) FROM pg_attribute "
                                      "WHERE attrelid = to_regclass($1) AND lower(attname) = lower($2)",
                                      {nameOf(table), column.name})) {
                    types[table.name][column.name] = row.text(0) + words;
                }
            }
        }
        return types;
    }

    void becomeFollowerOf(const std::string& origin) override {
        Bookkeeping(m_connection).install(false);
        Carried::markFollower(m_connection, origin);
    }

private:
    /// Null for an origin of another kind.
    ServerOrigin* serverOf(const CutOverOrigin& origin) {
        return origin.kind == "postgres" ? &m_servers.try_emplace(origin.node, origin, m_interrupt).first->second
                                         : nullptr;
    }

    std::string nameOf(const SchemaObject& table) {
        return sqlNameOf(table.schema, table.native ? table.name : metTableName(m_connection, table.name));
    }

    std::string m_address;
    ApplySpec m_apply;
    Interrupt m_interrupt;
    Connection m_connection;
    WriteWatch m_watch{m_connection};
    std::map<std::string, ServerOrigin> m_servers; ///< By node, as are the restorers.
    std::map<std::string, DumpRestorer> m_restorers;
};

} // namespace

std::unique_ptr<CutOverTarget> PostgresInspector::cutOverTarget(const std::string& location, const ApplySpec& apply,
                                                                const CheckInterrupt& checkInterrupt) const {
    return std::make_unique<PostgresCutOver>(location, apply, checkInterrupt);
}

std::vector<SchemaObject> PostgresInspector::definitions(const std::string& location) const {
    Connection connection(location, nullptr);
    std::vector<SchemaObject> objects =
        mapEach(readCatalog(connection).tables, [](const auto& table) { return definitionOf(table.second); });
    for (const ResultRow& row : connection.run(R"(
        SELECT kind, name, nullif(nspname, 'public'), relname FROM (
            SELECT 'v', relname, oid FROM pg_class WHERE relkind IN ('v', 'm')
            UNION ALL SELECT 't', tgname, tgrelid FROM pg_trigger WHERE NOT tgisinternal AND tgparentid = 0
            UNION ALL SELECT 'c', conname, conrelid FROM pg_constraint WHERE contype IN ('c', 'f', 'x') AND conislocal) o(kind, name, relation)
        JOIN pg_class c ON c.oid = relation JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relation >= 16384 AND relpersistence <> 't' AND name NOT LIKE '\_redoweave%' AND nspname <> 'information_schema'
            AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = relation AND deptype = 'e'))")) {
        const std::string table = qualifiedName(row.text(2), row.text(3));
        const ObjectType type = row.view(0) == "v"   ? ObjectType::View
                                : row.view(0) == "t" ? ObjectType::Trigger
                                                     : ObjectType::Index;
        objects.push_back({.type = type,
                           .name = type == ObjectType::View ? table : row.text(1),
                           .table = table,
                           .schema = row.text(2),
                           .native = NativeObject{NativeObject::Kind::Constraint}});
    }
    return objects;
}

std::map<std::string, std::int64_t> PostgresInspector::counters(const std::string& location) const {
    Connection connection(location, nullptr);
    return countersOf(connection);
}

/// Autovacuum and a capture have transaction ids too, but lock no table of the application's for writing rows.
std::vector<std::string> PostgresInspector::openWriters(const std::string& location) const {
    Connection connection(location, shortTimeout(location));
    return mapEach(connection
                       .run(R"(
        SELECT DISTINCT coalesce('pid ' || l.pid, 'PREPARE TRANSACTION') FROM pg_locks l JOIN pg_class c ON c.oid = relation
        WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database()) AND mode = 'RowExclusiveLock' AND relkind IN ('r', 'p')
            AND relpersistence <> 't' AND (c.oid >= 16384 AND relname NOT LIKE '\_redoweave%' OR relname = 'pg_largeobject'))")
                       .rows,
                   [](const ResultRow& row) { return row.text(0); });
}

void PostgresInspector::removeBookkeeping(const std::string& location) const {
    Connection connection(location, nullptr);
    connection.script("BEGIN; DROP FUNCTION IF EXISTS public._redoweave_written CASCADE");
    for (const ResultRow& table : connection.run(R"(
        SELECT oid::regclass FROM pg_class WHERE relnamespace = to_regnamespace('public') AND relkind = 'r'
            AND relname LIKE '\_redoweave%' AND relname <> '_redoweave_tag')")) {
        connection.run("DROP TABLE " + table.text(0));
    }
    connection.script("COMMIT");
}

} // namespace redoweave::postgres
