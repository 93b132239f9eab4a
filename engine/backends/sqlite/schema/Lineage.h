#pragma once

#include "engine/backends/sqlite/schema/Schema.h"

#include <functional>
#include <set>

/// Works out which table of one schema became which of the next, and which column which. The log shows only the outcome
/// of a commit, so this goes by names, root pages and the first rows. A wrong guess costs row changes and not
/// correctness, since all rows are compared under the guess.
namespace redoweave::sqlite {

/// A table whose rows carry over from one schema to the next.
struct Lineage {
    std::string before;                                    ///< The table's old name.
    std::vector<std::optional<std::size_t>> columnSources; ///< For each new column, the old one's index.
    bool rebuilt = false; ///< ALTER TABLE's own steps do not lead from the one definition to the other.
};

/// A schema, with a function that reads the first rows of its tables. The schema must outlive it.
struct SampledSchema {
    const Schema& schema;
    /// With `asStored`, a record that is older than a column has NULL there, and not the column's default.
    std::function<std::vector<StoredRow>(const StoredTable&, bool asStored)> firstRows;
    std::function<std::uint64_t(const StoredTable&)> rowCount; ///< Reads the whole table.
    /// The changes that applies are known to have made to this schema since, in order.
    std::vector<SchemaChange> laterChanges;
    std::string freshTable; ///< The newest table, if it is known to have been written by only one commit.
};

struct TableMatches {
    std::map<std::string, Lineage> lineages; ///< By the table's new name. A table that is absent starts empty.
    /// The old tables that were the scratch tables of rebuilds, and whose rows are now their originals'.
    std::set<std::string> superseded;
};

/// Matches the tables and columns of two schemas. Leaves Lineage::rebuilt false: diffSchemas() decides that.
TableMatches matchTables(const SampledSchema& before, const SampledSchema& after);

/// Whether the tables of that name in both schemas begin with the same rows, or both have none.
bool haveSameRows(const SampledSchema& before, const SampledSchema& after, const std::string& table);

/// For each column of `after`, its index in `before`, going by names and definitions alone.
std::vector<std::optional<std::size_t>> matchColumns(const SchemaObject& before, const SchemaObject& after);

} // namespace redoweave::sqlite
