#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// One table, as probe() finds it.
struct TableSummary {
    std::string name;
    std::vector<std::string> columns;
    std::vector<std::string> key; ///< Empty when rows can only be told apart by all their columns.
    SchemaObject object;          ///< The definition that a capture would send, for trying rules on.
    TableShape shape;
    bool keyIsRowid = false; ///< SQLite numbers the rows where the application does not.
    bool logsOldRows = true; ///< False if the replica identity logs only the key of an old row.
};

struct DatabaseSummary {
    bool wal = false;
    std::vector<TableSummary> tables; ///< The tables that a capture would replicate.
    std::vector<SchemaObject> others; ///< Virtual tables and views, by type and name.

    /// The tables as rules see them: a virtual table stands for the tables that hold its data.
    [[nodiscard]] std::vector<SchemaObject> replicatedTables() const {
        std::vector<SchemaObject> objects;
        for (const TableSummary& table : tables) {
            if (const std::string& owner = table.object.owner; owner.empty()) {
                objects.push_back(table.object);
            } else if (objects.empty() || objects.back().name != owner) {
                objects.push_back({ObjectType::VirtualTable, owner, owner});
            }
        }
        return objects;
    }
};

/// Reads the schema of a node's database without changing it. May block for some seconds on a server. Throws Error.
DatabaseSummary probe(const Topology& topology, const NodeSpec& node);

} // namespace redoweave
