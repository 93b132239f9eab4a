#pragma once

#include "engine/apply/OwnCaptures.h"
#include "engine/base/SqlQueries.h"
#include "engine/model/StoredRow.h"

namespace redoweave {

/// A temporary index of the rows that the local application has changed and an origin had not seen, read from the
/// node's captures. On a cycle, a copy or a drop from that origin must not undo them. Used only in the apply's steps
/// and commands.
class LocalChanges {
public:
    explicit LocalChanges(OwnCaptures captures) : m_captures(std::move(captures)) {}

    /// As OwnCaptures::pendingCapture().
    std::optional<std::string> pendingCapture() { return m_captures.pendingCapture(); }
    /// Indexes all that has been committed. Call it under the database's write lock, so that nothing more can be.
    /// `seen` is how far the origin had applied each stream; only the first call's counts. Returns false,
    /// with the capture marked as overdue, rather than hold the lock for long.
    [[nodiscard]] bool catchUp(const std::map<StreamId, Scn>& seen);
    /// Like catchUp(), but only for what the captures have mined already, which needs no lock.
    void readAhead(const std::map<StreamId, Scn>& seen);
    /// Like catchUp(), for the captures' whole archives, but serves only deleted(), fills() and alterations(). It
    /// ignores what the origin had seen: a catch-up states that for the end of its gap, not for each change.
    [[nodiscard]] bool catchUpOnArchive();
    void forget(); ///< Empties the index. The next catchUp() begins again.

    /// Whether a row of the origin's was updated or deleted here. For equal keyless rows, true once per change.
    bool takeChanged(const TableShape& table, const Row& row);
    /// A column of the row with this key, as it was when it was last deleted.
    std::optional<StoredRow> deleted(const TableShape& table, const Row& row, const std::string& column);
    /// Whether the table has rows in a local change or first copy that comes after `seen`.
    [[nodiscard]] bool fills(const std::string& table, const std::map<StreamId, Scn>& seen) const;
    /// The local alterations of tables, oldest first.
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
