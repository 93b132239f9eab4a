#include "engine/backends/postgres/PostgresInspector.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/RowReading.h"
#include "engine/backends/postgres/SetupChecks.h"
#include "engine/backends/postgres/Values.h"
#include "engine/backends/postgres/WriterProtection.h"
#include "engine/backends/postgres/target/SqlHandler.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Messages.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/StoredNames.h"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

void report(const std::string& element, const std::vector<Notice>& needs, Problems& found) {
    for (const Notice& notice : needs) {
        const bool identity = notices::noReplicaIdentity.matches(notice) || notices::identityGenerated.matches(notice);
        const char* key = identity                               ? "set_replica_identity"
                          : notices::typeUnknown.matches(notice) ? "column_types"
                                                                 : "";
        appendOnce(found, problemAt(element, key, notice));
    }
}

QueryResult rowsOf(Connection& connection, const CatalogTable& table, const RowLookUp& lookUp, const char* cast) {
    const std::vector<std::string>& columns = lookUp.table.columns();
    std::vector<std::string> terms;
    Parameters parameters;
    for (const auto& [column, typed] : lookUp.values) {
        const std::vector<Value> meanings = typed.meanings();
        if (meanings.back() == Value()) {
            terms.push_back(fmt::format("({0} IS NULL OR {0}::text = 'NULL')", sql::quoted(columns[column])));
            continue;
        }
        const bool bytes = meanings.back().type == ValueType::Blob && table.attributes[column].kind == TypeKind::Bytes;
        parameters.emplace_back(bytes ? byteaOf(meanings.back().bytes) : std::string(meanings.front().bytes));
        terms.push_back(fmt::format("{}{} = ${}", sql::quoted(columns[column]), cast, parameters.size()));
    }
    return connection.run(fmt::format("SELECT {} FROM {} WHERE {} LIMIT {}", quotedList(columns), table.rows(),
                                      fmt::join(terms, " AND "), RowLookUp::mostRows),
                          parameters);
}

QueryResult rowsOf(Connection& connection, const CatalogTable& table, const RowLookUp& lookUp) {
    try {
        return rowsOf(connection, table, lookUp, "");
    } catch (const Error& error) {
        if (stateOf(error).starts_with("22")) { // The column cannot hold such a value.
            return {};
        }
        if (stateOf(error) != "42883") {
            throw;
        }
    }
    return rowsOf(connection, table, lookUp, "::text"); // Its type has no equality in pg_catalog.
}

} // namespace

DatabaseSummary PostgresInspector::probe(const std::string& location) const {
    Connection connection(location, shortTimeout(location));
    return summaryOf(readCatalog(connection).tables);
}

std::optional<ExaminedDatabase> PostgresInspector::examine(const Topology& topology, const NodeSpec& node,
                                                           const std::string& location, Problems& found) const {
    try {
        Connection connection(location, shortTimeout(location));
        const CatalogTables tables = readCatalog(connection).tables;
        for (const CaptureSpec& capture : topology.captures) {
            if (capture.node == node.name) {
                const SlotResources resources{
                    location, slotNameFor(sourceFolderOf(topology.file, storedNameOf(node), storedNameOf(capture)))};
                report(capture.name, checkCaptureSetup(connection, resources, tables, selectionOf(topology, capture)),
                       found);
            }
        }
        if (const ApplySpec* apply = stageOn(topology.applies, node.name)) {
            report(apply->name, checkApplySetup(connection), found);
        }
        const int version = connection.version();
        return ExaminedDatabase{summaryOf(tables), connection.identity(), databaseId(connection),
                                std::to_string(version / 10000) + "." + std::to_string(version % 10000),
                                connection.encrypted()};
    } catch (const Error& error) {
        found.push_back(problemAt(node.name, node.address.kind, error.notice()));
        return std::nullopt;
    }
}

void PostgresInspector::checkTables(const std::string& location, const ApplySpec& apply,
                                    const std::vector<SchemaObject>& tables, Problems& found) const {
    if (!location.empty()) {
        Connection connection(location, shortTimeout(location));
        report(apply.name, checkTableSetup(connection, apply, tables), found);
    }
}

std::optional<Notice> PostgresInspector::faultOfHandler(const std::string& handler) const {
    try {
        const auto known = [](const std::string& name) {
            return isHandlerParameter(":" + name) ? name : throw Error(notices::handlerParameterUnknown(":" + name));
        };
        return statementsOf(handler, known).empty() ? std::optional(notices::handlerForbidden(handler)) : std::nullopt;
    } catch (const Error& error) {
        return error.notice();
    }
}

bool PostgresInspector::scan(const std::string& location, const std::function<bool(const SchemaObject&)>& isWanted,
                             ChangeSink& sink, const std::function<bool()>& giveUp) const {
    Connection connection(location, shortTimeout(location));
    const CatalogTables tables = readCatalog(connection).tables;
    return std::ranges::all_of(tables, [&](const auto& table) {
        return !isWanted(table.second.object) ||
               readRows(connection, table.second, sink, [&](std::size_t /*length*/) { return !giveUp(); });
    });
}

void PostgresInspector::lookUpRows(const std::string& location, const RowLookUp& lookUp) const {
    Connection connection(location, shortTimeout(location));
    const std::string& schema = lookUp.table.traits().schema;
    const Oid oid = relationNamed(connection, quotedName(schema, bareName(schema, lookUp.table.name())));
    for (const auto& [id, table] : oid != 0 ? readTables(connection, {}, oid) : CatalogTables()) {
        if (shapeOf(table, table.object.key).columns() != lookUp.table.columns()) {
            throw Error(notices::schemaMoving(connection.identity()));
        }
        Row row(lookUp.table.columns().size());
        std::vector<std::string> bytes(row.size());
        for (const ResultRow& record : rowsOf(connection, table, lookUp)) {
            for (std::size_t i = 0; i < row.size(); ++i) {
                const int column = static_cast<int>(i);
                row[i] =
                    record.isNull(column) ? Value() : valueOf(table.attributes[i].kind, record.view(column), bytes[i]);
            }
            lookUp.visit(row);
        }
    }
}

std::optional<Value> PostgresInspector::coerce(Coercion coercion, const Value& value, std::string& bytes) const {
    const TypeKind kind = coercion == Coercion::Integer   ? TypeKind::Integer
                          : coercion == Coercion::Decimal ? TypeKind::Decimal
                          : coercion == Coercion::Float4  ? TypeKind::Float4
                          : coercion >= Coercion::Text    ? TypeKind::Text
                                                          : TypeKind::Float8;
    bytes.clear();
    if (!appendText({kind}, value, bytes)) {
        return value;
    }
    if (kind == TypeKind::Decimal && bytes.find('.') != std::string::npos) {
        bytes.erase(bytes.find_last_not_of('0') + 1);
        bytes.erase(bytes.find_last_not_of('.') + 1);
    }
    std::string unused;
    const Value stored = valueOf(kind, bytes, unused);
    return coercion == Coercion::Float4 && stored.type == ValueType::Real
               ? Value::ofReal(static_cast<float>(stored.real))
               : stored;
}

Inspector::LogMeter PostgresInspector::logMeter(bool mends, const CheckInterrupt& checkInterrupt) const {
    const auto byAddress = std::make_shared<std::map<std::string, Connection>>();
    return [mends, checkInterrupt, byAddress](const std::filesystem::path& folder) {
        std::optional<std::uint64_t> held;
        std::optional<SlotResources> resources;
        try {
            resources = storedSlotResources(folder);
            if (resources) {
                const auto [entry, isNew] =
                    byAddress->try_emplace(resources->address, resources->address, checkInterrupt);
                Connection& connection = entry->second;
                if (isNew) {
                    commitLocally(connection);
                }
                if (const std::optional<SlotState> slot = slotState(connection, resources->name)) {
                    held = slot->heldBytes;
                }
                // A capture that is off, paused or has failed does not look at the catalog itself.
                if (mends) {
                    protectWriters(connection);
                }
            }
        } catch (const std::exception&) {
            byAddress->erase(resources ? resources->address : ""); // The capture reports what is wrong.
        }
        return held;
    };
}

bool PostgresInspector::removeAdditions(const std::filesystem::path& folder, bool all,
                                        const CheckInterrupt& checkInterrupt) const {
    return removeSlotResources(folder, all, checkInterrupt);
}

std::function<bool()> PostgresInspector::lockWaitCheck(const std::string& location,
                                                       const CheckInterrupt& checkInterrupt) const {
    return [location, checkInterrupt, connection = std::shared_ptr<Connection>()]() mutable {
        connection = connection ? connection : std::make_shared<Connection>(location, checkInterrupt);
        const QueryResult waiting = connection->run(R"(
            SELECT FROM pg_locks AS wanted JOIN pg_locks AS held USING (database, relation)
                JOIN pg_stat_activity AS holder ON holder.pid = held.pid
            WHERE NOT wanted.granted AND wanted.mode = 'AccessExclusiveLock'
                AND held.granted AND held.mode = 'AccessShareLock'
                AND holder.application_name = current_setting('application_name'))");
        return !waiting.empty();
    };
}

bool PostgresInspector::awaitOpenWriters(const std::string& location, Duration patience,
                                         const CheckInterrupt& checkInterrupt) const {
    // Each writer holds a lock on its own transaction id, which any role may see.
    const std::string writers = "FROM pg_locks WHERE locktype = 'transactionid' AND mode = 'ExclusiveLock' AND granted";
    Connection connection(location, checkInterrupt);
    const std::string first =
        connection.run("SELECT coalesce(array_agg(transactionid::text), '{}') " + writers).first().text(0);
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!connection.run("SELECT " + writers + " AND transactionid::text = ANY ($1::text[])", {first}).empty()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
        checkInterrupt();
        std::this_thread::sleep_for(std::chrono::milliseconds(25));
    }
    return true;
}

} // namespace redoweave::postgres
