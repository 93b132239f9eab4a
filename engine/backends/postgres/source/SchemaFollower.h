#pragma once

#include "engine/backends/postgres/source/TableDiff.h"

#include <set>

namespace redoweave::postgres {

/// Derives schema changes, which logical decoding omits, and places them among the rows. Used by the capture's thread.
///
/// It holds the tables as the stream has described them so far. For each stretch of the log, call begin() with the
/// catalog at the stretch's end, matchColumns() for each relation that the log describes, and then settle(). Changes
/// that only permit more come first, a change of columns where the log first shows it, and the rest at the end. Where
/// the existing rows cannot be known, the table is resynchronised: see resync().
class SchemaFollower {
public:
    using Changes = std::vector<SchemaChange>;

    /// The system catalog at one moment, no older than any transaction that will be decoded with it.
    struct CatalogState {
        CatalogTables tables;
        std::set<Oid> taken;   ///< The tables that are published for the capture.
        std::set<Oid> applied; ///< The tables that an apply of this node was the last to alter.
        Lsn position = 0;      ///< A log position after all the DDL that this state shows.
    };

    explicit SchemaFollower(CatalogTables known) : m_known(std::move(known)) { changed(); }

    [[nodiscard]] const CatalogTables& known() const { return m_known; }
    /// Grows whenever known() may have changed.
    [[nodiscard]] std::uint64_t generation() const { return m_generation; }
    /// The known table that has this leaf, or null.
    [[nodiscard]] const CatalogTable* tableOf(Oid leaf) const;

    Changes begin(CatalogState catalog);
    /// Gives a table the columns that the log shows for one of its leaves.
    Changes matchColumns(Oid table, const RelationMessage& relation);
    /// Gives a table its definition in the catalog state, skips its changes up to that state's position, and has the
    /// targets refill it from a copy.
    Changes resync(Oid table);
    /// Whether resync() would make up for the table's changes in the transaction that commits at `commit`.
    [[nodiscard]] bool canResync(Oid table, Lsn commit) const {
        return commit < m_catalog.position && m_catalog.taken.contains(table);
    }
    /// Takes over the definition that an apply of this node has announced. `table` is absent where the apply dropped
    /// it.
    Changes adopt(Oid oid, std::optional<CatalogTable> table, bool created);
    /// Returns the remaining changes. Call it once the log has been read up to the catalog state's position.
    Changes settle();
    /// Takes over the tables' publication entries after a gap that all targets are told of, so that a new entry is not
    /// taken for a second gap.
    void resetMemberships(const CatalogTables& tables);

private:
    Changes alterTo(CatalogTable& known, CatalogTable next, RowEffect rows, bool asked = false);
    Changes create(const CatalogTable& table, bool hasRows);
    void changed();

    CatalogTables m_known;
    CatalogState m_catalog;
    std::map<Oid, Oid> m_roots; ///< The table of each leaf.
    std::uint64_t m_generation = 0;
    bool m_settled = true;
};

/// Whether two tables differ in nothing that a target would be told.
bool sameTable(const CatalogTable& left, const CatalogTable& right);

} // namespace redoweave::postgres
