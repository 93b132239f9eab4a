#pragma once

#include "engine/backends/postgres/CatalogTable.h"
#include "engine/backends/postgres/SlotResources.h"
#include "engine/spi/KeyRange.h"
#include "engine/spi/Source.h"

namespace redoweave::postgres {

/// A read-only transaction that sees the database as of a known WAL position. Only a new slot exports such a snapshot,
/// so the constructor blocks until the transactions that are writing have ended. One thread at a time may use it.
class ExportedSnapshot {
public:
    enum class Slot { Kept, Temporary };

    /// Slot::Kept creates the capture's own slot. `whileWaiting` is the interrupt while the slot is being created.
    ExportedSnapshot(const SlotResources& resources, Slot slot, const Interrupt& interrupt,
                     const Interrupt& whileWaiting);

    [[nodiscard]] Lsn position() const { return m_position; }
    /// The connection whose open transaction has the snapshot.
    [[nodiscard]] Connection& connection() { return m_connection; }

    /// Adds the tables with their rows to the sink, then their indexes. `tables` must have been read in this snapshot.
    void copy(const std::vector<const CatalogTable*>& tables, ChangeSink& sink, const Source::CopyObserver& observer,
              const KeyRanges& ranges = {});

private:
    double hold(const CatalogTable& table); ///< Locks the table against DDL, and returns its size in bytes.

    Connection m_connection;
    Lsn m_position = 0;
};

/// Puts each row of a query, whose columns are of these kinds, in `row`. `onRow` and the result are as for readRows().
bool readQuery(Connection& connection, const std::string& query, const std::vector<TypeKind>& kinds, Row& row,
               const std::function<bool(std::size_t)>& onRow);

/// Adds a table's rows to the sink as inserts. `onRow` is told the length of each, and returns whether to go on.
/// Returns whether all rows were read; otherwise the connection is unusable.
bool readRows(Connection& connection, const CatalogTable& table, ChangeSink& sink,
              const std::function<bool(std::size_t)>& onRow, const KeyRange& range = {});

} // namespace redoweave::postgres
