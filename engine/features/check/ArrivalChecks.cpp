#include "engine/base/Lists.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Servers.h"
#include "engine/features/check/TableFlow.h"
#include "engine/spi/Inspector.h"
#include "engine/topology/Spelling.h"

namespace redoweave::check {
namespace {

void checkColumnTypes(const ApplySpec& apply, const std::vector<SchemaObject>& tables, bool complete, Problems& found) {
    for (const auto& chosen : apply.columnTypes) {
        for (const auto& column : chosen.second) {
            const auto hasIt = [&](const SchemaObject& table) {
                return sql::fits(table.name, chosen.first) &&
                       std::ranges::any_of(table.columns,
                                           [&](const Column& each) { return sql::fits(each.name, column.first); });
            };
            if (complete && std::none_of(tables.begin(), tables.end(), hasIt)) {
                Problem problem =
                    problemAt(apply.name, "column_types", notices::typeOfUnknownColumn(chosen.first, column.first));
                problem.severity = Severity::Warning; // The column may be added later.
                found.push_back(std::move(problem));
            }
        }
    }
}

} // namespace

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
                    appendOnce(found, problemAt(capture.name, "set_replica_identity",
                                                notices::cycleNeedsOldValues(arrival.source->name(), capture.name)));
                }
            }
        }
        checkColumnTypes(apply, tables, flow.complete(), found);
        try {
            inspectorOf(*node).checkTables(topology.locationOf(*node), apply, tables, found);
        } catch (const Error& error) {
            found.push_back(problemAt(node->name, node->address.kind, error.notice()));
        }
    }
}

} // namespace redoweave::check
