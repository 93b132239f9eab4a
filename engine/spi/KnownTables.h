#pragma once

#include "engine/spi/DatabaseSummary.h"

namespace redoweave {

/// A capture's ancestries and column lists, published in a file so that check, compare and trace can evaluate rules
/// without the capture. The file is replaced atomically. The capture itself relies on its checkpoint, not on this.
struct KnownTables {
    Ancestries ancestries;
    /// The columns of each table that rules know by name, as the capture last saw them.
    std::map<std::string, std::vector<std::string>> columns;

    /// Empty where the capture's folder has no such file, or a damaged one.
    static KnownTables read(const std::filesystem::path& folder);
    void write(const std::filesystem::path& folder) const;

    bool operator==(const KnownTables&) const = default;
};

/// Gives the summary's tables the ancestries that the node's captures have published. A table or a column that has gone
/// since then is assumed to have been renamed to a new one, until the capture finds out.
void addAncestries(DatabaseSummary& summary, const Topology& topology, const std::string& node);

} // namespace redoweave
