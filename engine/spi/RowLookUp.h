#pragma once

#include "engine/api/EnteredValue.h"
#include "engine/spi/DatabaseSummary.h"

#include <functional>

namespace redoweave {

/// A query for the rows of a table that have given values in given columns.
struct RowLookUp {
    static constexpr int mostRows = 20;

    const TableShape& table;                                  ///< As probe() gave it.
    std::vector<std::pair<std::size_t, EnteredValue>> values; ///< By column.
    std::function<void(const Row&)> visit;
};

/// Runs the query on a node's database, read-only. Blocks, and calls `visit` on the caller's thread. Throws Error.
void lookUpRows(const Topology& topology, const NodeSpec& node, const RowLookUp& lookUp);

namespace sqlite {
void lookUpRows(const std::filesystem::path& file, const RowLookUp& lookUp);
}

namespace postgres {
void lookUpRows(const std::string& address, const RowLookUp& lookUp);
}

} // namespace redoweave
