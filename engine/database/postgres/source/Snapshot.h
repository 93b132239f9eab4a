#pragma once

#include "engine/database/KeyRange.h"
#include "engine/database/Source.h"
#include "engine/database/postgres/Footprint.h"
#include "engine/database/postgres/Table.h"

namespace redoweave::postgres {

/// The database as it was at one position of its log. Only a new slot can tell which that is, so making one waits for
/// the transactions that are writing.
class Snapshot {
public:
    enum class Slot { Kept, Temporary };

    /// A slot that is kept has the footprint's name. While that is being made, `whileWaiting` is the interrupt.
    Snapshot(const Footprint& footprint, Slot slot, const Interrupt& interrupt, const Interrupt& whileWaiting);

    [[nodiscard]] Lsn position() const { return m_position; }
    /// Its transaction sees that state.
    [[nodiscard]] Connection& connection() { return m_connection; }

    /// Adds the tables, which must be as this state has them, then their indexes.
    void copy(const std::vector<const Table*>& tables, ChangeSink& sink, const Source::CopyObserver& observer,
              const KeyRanges& ranges = {});

private:
    /// Returns the table's size.
    double hold(const Table& table);

    Connection m_connection;
    Lsn m_position = 0;
};

/// Puts each row of a query, whose columns are of these kinds, in `row`. `onRow` and the result are as for readRows().
bool readQuery(Connection& connection, const std::string& query, const std::vector<Kind>& kinds, Row& row,
               const std::function<bool(std::size_t)>& onRow);

/// Adds the rows of a table as inserts. `onRow` is told the length of each, and returns whether to go on. Returns
/// whether it came to the end; otherwise the connection is of no more use.
bool readRows(Connection& connection, const Table& table, ChangeSink& sink,
              const std::function<bool(std::size_t)>& onRow, const KeyRange& range = {});

} // namespace redoweave::postgres
