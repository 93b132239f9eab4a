#include "engine/backends/postgres/cutover/ServerOrigin.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/base/notices/Moves.h"
#include "engine/rules/DeliveredTable.h"

namespace redoweave::postgres {
namespace {

bool keepsShape(const SchemaObject& table, const std::vector<DeliveredTable>& deliveries) {
    return !deliveries.empty() && std::ranges::all_of(deliveries, [&](const DeliveredTable& delivery) {
        return delivery.table.name == table.name && delivery.columns.size() == table.columns.size() &&
               std::ranges::all_of(delivery.columns, [](const auto& each) { return each.second.source == each.first; });
    });
}

bool passesUnchanged(const SchemaObject& table, const std::vector<DeliveredTable>& deliveries) {
    return keepsShape(table, deliveries) && deliveries.size() == 1 && deliveries.front().conditions.empty() &&
           std::ranges::all_of(deliveries.front().columns, [](const auto& each) { return each.second.recipe.empty(); });
}

/// The unlogged tables by OID, with no more than their names and those of their columns.
std::map<Oid, SchemaObject> unloggedTablesOf(Connection& connection) {
    std::map<Oid, SchemaObject> tables;
    for (const ResultRow& row : connection.run(R"(
        SELECT c.oid, nullif(nspname, 'public'), relname, attname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
        WHERE relkind = 'r' AND relpersistence = 'u' AND NOT relispartition)")) {
        const std::string name = qualifiedName(row.text(1), row.text(2));
        tables
            .try_emplace(row.oid(0),
                         SchemaObject{.name = name, .table = name, .schema = row.text(1), .native = NativeObject()})
            .first->second.columns.push_back({row.text(3)});
    }
    return tables;
}

} // namespace

ServerOrigin::ServerOrigin(const CutOverOrigin& origin, const Interrupt& interrupt)
    : spec(origin), connection(origin.location, interrupt) {
    // With row security off, a policy that would hide rows is an error.
    connection.script("SET row_security = off");
    const auto leaveOut = [this](const SchemaObject& table) {
        leftOut.push_back(quotedName(table.schema, bareName(table.schema, table.name)));
        for (const Partition& partition : table.native->partitions) {
            leftOut.push_back(quotedName(partition.schema, partition.name));
        }
    };
    for (const SchemaObject& table : origin.tables) {
        const std::vector<DeliveredTable> deliveries = deliveriesOf(origin.rules, origin.node, table);
        hidesSomething = hidesSomething || !passesUnchanged(table, deliveries);
        if (!keepsShape(table, deliveries)) {
            leaveOut(table);
        }
        if (!keepsShape(table, deliveries) && !deliveries.empty()) {
            findings.push_back(notices::reshapedByRules(table.name));
        }
    }
    for (const auto& [oid, table] : unloggedTablesOf(connection)) {
        if (passesUnchanged(table, deliveriesOf(origin.rules, origin.node, table))) {
            unlogged.push_back(oid);
        } else {
            leaveOut(table);
            findings.push_back(notices::leftOutByRules(table.name));
        }
    }
}

} // namespace redoweave::postgres
