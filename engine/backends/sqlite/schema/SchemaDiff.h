#pragma once

#include "engine/backends/sqlite/schema/Lineage.h"

namespace redoweave::sqlite {

/// The schema changes that lead from one schema to another, split into those before and after a commit's row changes.
struct SchemaDiff {
    std::vector<SchemaChange> beforeRows; ///< Drops, alterations, and new tables.
    std::vector<SchemaChange> afterRows;  ///< New virtual tables, indexes, views and triggers.
    TableMatches matches;
};

/// Compares two schemas. It tries ALTER TABLE steps on empty tables, and a table that those do not explain was rebuilt.
SchemaDiff diffSchemas(const SampledSchema& old, const SampledSchema& now);

} // namespace redoweave::sqlite
