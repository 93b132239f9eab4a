#pragma once

#include "engine/model/StoredRow.h"
#include "engine/queue/OriginLane.h"
#include "engine/support/Sqlite.h"

#include <functional>

namespace redoweave {

/// What this node's own application has changed that an origin had not seen, as the node's captures have it. On a
/// cycle, an apply must not undo such a change, since it is on its way to that origin. Used by one thread.
class LocalChanges {
public:
    /// What came from `origin` does not count.
    LocalChanges(std::vector<OriginLane*> lanes, std::string origin)
        : m_lanes(std::move(lanes)), m_origin(std::move(origin)) {}

    /// Has the captures look at their logs, and does not wait. Returns one that has yet to answer, or else nothing, and
    /// then the next call asks again.
    std::optional<std::string> laggard();
    /// Takes in all that has been committed. Call it under the database's write lock, so that no more can be.
    /// `seen` is how far the origin had applied each stream; only the first call's counts.
    /// Throws notices::awaitsCapture rather than hold that lock for long.
    void catchUp(const std::map<StreamId, Scn>& seen);
    /// The same for what the captures already have, which needs no lock.
    void readAhead(const std::map<StreamId, Scn>& seen);
    /// Like catchUp(), for every delete that the captures keep and for nothing else. What the origin had seen is no
    /// guide here: a catch-up says what it had seen at the end of its gap, and a change may be from the beginning.
    void catchUpOnDeletes();
    /// Begins again with the next catchUp().
    void forget();

    /// Whether a row that the origin has was updated or deleted here. For equal rows with no key, it says so once for
    /// each.
    bool takeChanged(const TableShape& table, const Row& row);
    /// A column of the row with this key, as it was when it was last deleted.
    std::optional<StoredRow> deleted(const TableShape& table, const Row& row, const std::string& column);
    /// Whether any row that the captures still keep, in a change or their first copy, is of this table, leaving out
    /// what has been `seen`. Under the write lock.
    bool fills(const std::string& table, const std::map<StreamId, Scn>& seen);
    /// All the alterations that they keep, in order. Under the write lock.
    std::vector<SchemaChange> alterations();

private:
    using Visit = std::function<void(const Lcr&)>;

    void awaitLook();
    void begin(const std::map<StreamId, Scn>& seen);
    void scan(OriginLane& lane, Position& from, const Visit& visit, bool withFirstCopy = false) const;
    void note(const RowChange& change);

    std::vector<OriginLane*> m_lanes;
    std::string m_origin;
    std::vector<std::uint64_t> m_tickets;
    std::vector<Position> m_positions;
    std::optional<sql::Database> m_index;
};

} // namespace redoweave
