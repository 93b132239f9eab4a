#pragma once

#include "engine/database/sqlite/schema/Lineage.h"

namespace redoweave::sqlite {

/// The LCRs that lead from one schema to another.
struct SchemaDiff {
    std::vector<SchemaChange> beforeRows; ///< Drops, alterations, and new tables.
    std::vector<SchemaChange> afterRows;  ///< New virtual tables, indexes, views and triggers.
    Descent descent;
};

/// The statements that may have altered a table are tried on empty tables. One that they do not explain was rebuilt.
SchemaDiff diffSchemas(const SampledSchema& old, const SampledSchema& now);

} // namespace redoweave::sqlite
