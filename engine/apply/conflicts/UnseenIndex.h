#pragma once

#include "engine/apply/OwnCaptures.h"
#include "engine/apply/TargetSession.h"
#include "engine/apply/conflicts/RowRace.h"
#include "engine/base/SqlQueries.h"

#include <set>

namespace redoweave {

/// The local application's changes that one origin had not applied when it committed the current incoming transaction.
/// Such concurrent changes *cross*, and both nodes must decide between them alike. It reads the lane of this node's own
/// capture, and indexes the changes by row in a temporary database. Used only in the apply's steps and commands.
///
/// An answer is right only if the capture has mined all that the application committed. So the first query in each of
/// the target's transactions has the capture look at its log. A SQLite application can commit nothing more until that
/// transaction ends. A PostgreSQL one can, which confirm() makes up for. If the wait for the capture runs out, the
/// answer is incomplete and the transaction is redone: see ChangeExecutor::awaitedCapture().
class UnseenIndex {
public:
    /// `locksDatabase` says that a transaction of the target keeps all other writers out.
    UnseenIndex(OwnCaptures captures, bool locksDatabase)
        : m_captures(std::move(captures)), m_locksDatabase(locksDatabase) {}

    /// Call it before each transaction of the target, with the first of the origin's transactions to go into it. Reads
    /// ahead as far as is possible without a lock.
    void prepare(const TransactionHeader& first);
    /// Selects one of the origin's transactions. False for a copy, or if it does not say what it had seen from here.
    bool selectTransaction(const TransactionHeader& transaction);
    /// Call it before the commit. Marks the capture as overdue, so that the transaction is redone, if the application
    /// has meanwhile deleted a row that the transaction inserts.
    void confirm(TargetSession& target);

    [[nodiscard]] StreamId stream() const { return m_stream; } ///< This node's stream, in which the SCNs count.
    /// The latest few changes to the row that `incoming` names, oldest first. Empty if no key identifies the row.
    std::vector<UnseenChange> ofRow(const RowChange& incoming);
    /// Whether the changes gave another row the values that `row` has in these unique columns, and then released them.
    bool heldAndReleased(const TableShape& table, const std::vector<std::size_t>& columns, const Row& row);

private:
    enum class Look { NotYet, Answered, Unanswered };

    /// Some unique columns of one table, whose values have been followed through the changes up to `through`.
    struct Followed {
        TableShape byValue; ///< The table with those columns for its key.
        std::int64_t through = 0;
    };

    void catchUp(bool required);
    void read(std::optional<OwnCaptures::Instant> deadline);
    void note(Scn scn, const RowChange& change);
    void note(const SchemaChange& change);
    [[nodiscard]] UnseenChange changeIn(const sql::Statement& row, const TableShape& table) const;
    void follow(const TableShape& table, Followed& followed);

    OwnCaptures m_captures;
    bool m_locksDatabase;
    OriginLane* m_lane = nullptr; ///< Of the capture whose stream reaches the origin.
    StreamId m_stream = 0;
    Scn m_floor = 0; ///< The index has the changes after this SCN, up to m_position.
    Position m_position;
    Scn m_seen = 0;
    Scn m_latest = 0; ///< Of the last row change in the index.
    std::int64_t m_count = 0;
    Look m_look = Look::NotYet;
    bool m_hasInserts = false;
    bool m_deletedInserted = false;
    std::optional<sql::Database> m_index;
    std::map<std::uint64_t, TableShape> m_shapes;
    std::set<std::pair<std::string, std::string>> m_addedColumns; ///< Tables and columns, folded.
    std::map<std::pair<std::uint64_t, std::vector<std::size_t>>, Followed> m_followed;
};

} // namespace redoweave
