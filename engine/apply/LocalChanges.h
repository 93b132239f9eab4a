#pragma once

#include "engine/apply/OwnCaptures.h"
#include "engine/model/StoredRow.h"
#include "engine/support/Sqlite.h"

namespace redoweave {

/// What this node's own application has changed that an origin had not seen, as the node's captures have it. On a
/// cycle, an apply must not undo such a change, since it is on its way to that origin. Used by one thread.
class LocalChanges {
public:
    explicit LocalChanges(OwnCaptures captures) : m_captures(std::move(captures)) {}

    /// As OwnCaptures::laggard().
    std::optional<std::string> laggard() { return m_captures.laggard(); }
    /// Takes in all that has been committed. Call it under the database's write lock, so that no more can be.
    /// `seen` is how far the origin had applied each stream; only the first call's counts.
    /// Throws notices::awaitsCapture rather than hold that lock for long.
    void catchUp(const std::map<StreamId, Scn>& seen);
    /// The same for what the captures already have, which needs no lock.
    void readAhead(const std::map<StreamId, Scn>& seen);
    /// Like catchUp(), for all that the captures keep, but only for deleted(), fills() and alterations(). What the
    /// origin had seen is no guide here: a catch-up says what it had seen at the end of its gap, and a change may be
    /// from the beginning.
    void catchUpOnArchive();
    /// Begins again with the next catchUp().
    void forget();

    /// Whether a row that the origin has was updated or deleted here. For equal rows with no key, it says so once for
    /// each.
    bool takeChanged(const TableShape& table, const Row& row);
    /// A column of the row with this key, as it was when it was last deleted.
    std::optional<StoredRow> deleted(const TableShape& table, const Row& row, const std::string& column);
    /// Whether any row in a change or a first copy is of this table, leaving out what has been `seen`.
    [[nodiscard]] bool fills(const std::string& table, const std::map<StreamId, Scn>& seen) const;
    /// In order.
    [[nodiscard]] const std::vector<SchemaChange>& alterations() const { return m_alterations; }

private:
    void begin(const std::map<StreamId, Scn>& seen);
    void note(const RowChange& change);

    OwnCaptures m_captures;
    std::vector<SchemaChange> m_alterations;
    std::map<std::string, std::map<StreamId, Scn>> m_lastFilled; ///< By the table's folded name.
    std::vector<Position> m_positions;
    std::optional<sql::Database> m_index;
};

} // namespace redoweave
