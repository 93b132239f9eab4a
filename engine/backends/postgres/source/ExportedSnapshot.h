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

} // namespace redoweave::postgres
