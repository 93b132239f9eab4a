#pragma once

#include "engine/database/sqlite/schema/Schema.h"

#include <functional>

namespace redoweave::sqlite {

/// A table whose rows carry over from one schema to the next.
struct Lineage {
    std::string before;
    std::vector<std::optional<std::size_t>> columnSources;
};

/// The LCRs that lead from one schema to another.
struct SchemaDiff {
    std::vector<SchemaChange> beforeRows;    ///< Drops, alterations, and new tables.
    std::vector<SchemaChange> afterRows;     ///< New virtual tables, indexes, views and triggers.
    std::map<std::string, Lineage> lineages; ///< By the table's new name. One that is absent starts empty.
};

/// The log shows only the outcome of a commit, so the statements are guessed and then tried on empty tables. A table
/// that they do not explain is dropped, created and filled again. `hadRows` says whether an old table had any.
SchemaDiff diffSchemas(const Schema& before, const Schema& after,
                       const std::function<bool(const StoredTable&)>& hadRows);

} // namespace redoweave::sqlite
