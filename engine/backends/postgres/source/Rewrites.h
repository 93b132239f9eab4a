#pragma once

#include "engine/backends/postgres/CatalogTable.h"

namespace redoweave::postgres {

/// Sets Leaf::rewritten for each partition in `later` that ALTER TABLE has rewritten since `known`. Blocks on the
/// server.
///
/// The server lets a partition of a published table become unlogged and logged again, and all that the catalog then
/// shows is a new file. VACUUM FULL and CLUSTER give one too, but they keep the transaction ids of the rows and the
/// partition's TOAST table. ALTER TABLE writes both anew, in the transaction that also rebuilds the indexes.
void markRewritten(Connection& connection, const CatalogTables& known, CatalogTables& later);

} // namespace redoweave::postgres
