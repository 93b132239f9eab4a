#pragma once

#include "engine/database/Probe.h"

namespace redoweave {

/// What a capture knows of its source's tables, in a file for those who try rules on them without the capture: check,
/// compare and trace. The capture itself goes by its checkpoint.
struct KnownTables {
    Ancestries ancestries;
    /// The columns of each table that rules know by name, as the capture last saw them.
    std::map<std::string, std::vector<std::string>> columns;

    /// Empty where the capture's folder has no such file, or a damaged one.
    static KnownTables read(const std::filesystem::path& folder);
    void write(const std::filesystem::path& folder) const;

    bool operator==(const KnownTables&) const = default;
};

/// Gives the tables the ancestries that the node's captures know. A table or a column that has gone since a capture
/// last looked is taken to live on in the new ones, which is for the capture to find out.
void addAncestries(DatabaseSummary& summary, const Topology& topology, const std::string& node);

} // namespace redoweave
