#include "engine/features/check/ServerChecks.h"

#include "engine/backends/postgres/Address.h"
#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/SetupChecks.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Postgres.h"
#include "engine/base/notices/PostgresTables.h"
#include "engine/rules/SchemaTransform.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/StoredNames.h"

namespace redoweave::check {
namespace {

void report(const std::string& element, const std::vector<Notice>& needs, Problems& found) {
    for (const Notice& notice : needs) {
        const bool identity = notices::noReplicaIdentity.matches(notice) ||
                              notices::identityGenerated.matches(notice) ||
                              notices::cycleNeedsOldValues.matches(notice);
        const char* key = identity                               ? "set_replica_identity"
                          : notices::typeUnknown.matches(notice) ? "column_types"
                                                                 : "";
        if (const Problem problem = problemAt(element, key, notice);
            std::count(found.begin(), found.end(), problem) == 0) {
            found.push_back(problem);
        }
    }
}

void checkColumnTypes(const ApplySpec& apply, const NodeSpec& node, const std::vector<SchemaObject>& tables,
                      bool complete, Problems& found) {
    for (const auto& chosen : apply.columnTypes) {
        for (const auto& column : chosen.second) {
            const auto hasIt = [&](const SchemaObject& table) {
                return sql::sameName(table.name, chosen.first) && sql::isAmong(column.first, namesOf(table.columns));
            };
            if (complete && std::none_of(tables.begin(), tables.end(), hasIt)) {
                Problem problem =
                    problemAt(apply.name, "column_types", notices::typeOfUnknownColumn(chosen.first, column.first));
                problem.severity = Severity::Warning; // The column may be added later.
                found.push_back(std::move(problem));
            }
            if (node.sqlite && !isColumnType(column.second)) {
                report(apply.name, {notices::typeUnknown(chosen.first, column.first, column.second)}, found);
            }
        }
    }
}

} // namespace

std::optional<Notice> faultOfAddress(const std::string& address) {
    const std::optional<postgres::Settings> settings = postgres::settingsOf(address);
    if (!settings || settings->empty()) {
        return settings ? notices::noServerChosen() : notices::addressUnreadable();
    }
    return postgres::holdsPassword(address) ? std::optional(notices::passwordInTopology()) : std::nullopt;
}

std::optional<ServerView> checkServer(const Topology& topology, const NodeSpec& node, Problems& found) {
    const std::string& address = node.postgres.value();
    if (faultOfAddress(address)) {
        return std::nullopt;
    }
    try {
        postgres::Connection connection(address, postgres::shortTimeout(address));
        const postgres::CatalogTables tables = postgres::readCatalog(connection).tables;
        for (const CaptureSpec& capture : topology.captures) {
            if (capture.node == node.name) {
                const postgres::SlotResources resources{
                    address,
                    postgres::slotNameFor(sourceFolderOf(topology.file, storedNameOf(node), storedNameOf(capture)))};
                report(capture.name,
                       checkCaptureSetup(connection, resources, tables, postgres::selectionOf(topology, capture)),
                       found);
            }
        }
        if (const ApplySpec* apply = stageOn(topology.applies, node.name)) {
            report(apply->name, checkApplySetup(connection), found);
        }
        return ServerView{connection.identity(), databaseId(connection), connection.version(), connection.encrypted(),
                          summaryOf(tables)};
    } catch (const Error& error) {
        found.push_back(problemAt(node.name, "postgres", error.notice()));
        return std::nullopt;
    }
}

void checkArrivals(const RouteGraph& graph, const TableFlow& flow, const Summaries& summaries, Problems& found) {
    const Topology& topology = graph.topology();
    for (const ApplySpec& apply : topology.applies) {
        const NodeSpec* node = named(topology.nodes, apply.node);
        if (node == nullptr || !summaries.contains(apply.node)) {
            continue;
        }
        std::vector<SchemaObject> tables;
        for (const TableArrival& arrival : flow.arrivals()) {
            if (arrival.leg->apply == &apply && arrival.table->isPlain()) {
                tables.push_back(arrival.table->object);
                // On a cycle, a capture that may set identities does so whatever its supplemental_logging.
                const CaptureSpec& capture = *arrival.leg->capture;
                if (arrival.table->byIdentity && !capture.setReplicaIdentity && arrival.table->updates &&
                    !arrival.table->unlogged.empty() && graph.leads(apply.node, capture.node)) {
                    report(capture.name, {notices::cycleNeedsOldValues(arrival.source->name(), capture.name)}, found);
                }
            }
        }
        checkColumnTypes(apply, *node, tables, flow.complete(), found);
        try {
            if (node->postgres) {
                postgres::Connection connection(*node->postgres, postgres::shortTimeout(*node->postgres));
                report(apply.name, checkTableSetup(connection, apply, tables), found);
            }
        } catch (const Error& error) {
            found.push_back(problemAt(node->name, "postgres", error.notice()));
        }
    }
}

} // namespace redoweave::check
