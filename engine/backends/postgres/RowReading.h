#pragma once

#include "engine/backends/postgres/CatalogTable.h"
#include "engine/spi/KeyRange.h"
#include "engine/spi/Source.h"

/// Reads rows from a server by COPY, as values. These block, on the thread that uses the connection, and throw Error.
namespace redoweave::postgres {

/// Puts each row of a query, whose columns are of these kinds, in `row`. `onRow` and the result are as for readRows().
bool readQuery(Connection& connection, const std::string& query, const std::vector<TypeKind>& kinds, Row& row,
               const std::function<bool(std::size_t)>& onRow);

/// Adds a table's rows to the sink as inserts. `onRow` is told the length of each, and returns whether to go on.
/// Returns whether all rows were read; otherwise the connection is unusable.
bool readRows(Connection& connection, const CatalogTable& table, ChangeSink& sink,
              const std::function<bool(std::size_t)>& onRow, const KeyRange& range = {});

/// Visits a table's rows in one snapshot, and lets go of its lock after each 16 MB, so that the application's next
/// ALTER TABLE need not wait for all. With a `limit`, only so many of the first slice, with NULL for long values.
/// Returns false if the table is not as described, or the role may not read it. Throws `schemaMoving` if it is altered
/// meanwhile. The connection must have no transaction, and is left with one.
bool readInSlices(Connection& connection, const CatalogTable& table, std::optional<std::uint64_t> limit,
                  const Source::RowVisitor& visit);

} // namespace redoweave::postgres
