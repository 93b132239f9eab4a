#pragma once

#include "engine/model/Lcr.h"
#include "engine/topology/Topology.h"

namespace redoweave {

struct TableSummary {
    std::string name;
    std::vector<std::string> columns;
    std::vector<std::string> key; ///< Empty when rows can only be told apart by all their columns.
    /// What a capture would send of it, for trying rules on.
    SchemaObject object;
    TableShape shape;
    bool keyIsRowid = false; ///< SQLite numbers its rows where the application does not.
    bool logsOldRows = true; ///< Otherwise its updates and deletes come with no old value but the key.
};

struct DatabaseSummary {
    bool wal = false;
    std::vector<TableSummary> tables; ///< Those that a capture would replicate.
    std::vector<SchemaObject> others; ///< Its virtual tables and views, by type and name.

    /// As rules meet them: a virtual table stands for the tables that hold its data.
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

/// Looks at a node's database without changing it. It may wait some seconds for a server. Throws Error.
DatabaseSummary probe(const Topology& topology, const NodeSpec& node);

} // namespace redoweave
