#pragma once

#include "engine/apply/conflicts/ConflictPolicy.h"
#include "engine/spi/Target.h"

#include <utility>

namespace redoweave {

class UnseenIndex;

/// What conflict resolution needs to know about one of an origin's transactions.
struct ConflictContext {
    Scn scn = 0;
    Time now;
    bool complete = true; ///< The target has all that the origin had applied before, so a missing row is not just late.
    std::optional<ConflictMethod> fallback; ///< The method for conflicts that no handler decides.
    bool consent = false;                   ///< A person has retried the transaction after seeing why it failed.
    bool cyclic = false;                    ///< This node's changes reach the origin.
    bool beginsFullCopy = false;
    /// One column of the row with this key, as it was when this node's application deleted it. May be null.
    std::function<std::optional<StoredRow>(const TableShape&, const Row&, const std::string& column)> deletedHere;
    StreamId stream = 0;
    /// The other streams of which this target has more than the origin had, each with the SCN that the origin had.
    std::map<StreamId, Scn> missed;
    UnseenIndex* unseen = nullptr; ///< The local changes that the origin had not seen. Null if they do not matter.
};

/// One apply's log of resolved conflicts, and the tombstones and marks that later conflicts need. A row's *rank* is its
/// value in the column by which a Maximum or Minimum handler decides. It encodes the records, and the ApplyStore
/// keeps them. All writes join the target's open transaction. Used by the target's thread.
class ConflictLog {
public:
    ConflictLog(ApplyStore& store, std::string apply) : m_store(store), m_apply(std::move(apply)) {}

    /// A page of the resolved conflicts, newest first. Needs no transaction.
    std::vector<ResolvedConflict> page(std::optional<std::uint64_t> before);
    /// Logs one resolved conflict. `current` is the target's row before the decision, if it had one.
    void add(const std::string& origin, const ConflictContext& context, ConflictKind kind,
             const HandlerDecision& decision, const RowChange& change, const Row& current);
    /// How many conflicts have been logged since the last call.
    std::uint64_t takeAdded() { return std::exchange(m_added, 0); }
    [[nodiscard]] std::uint64_t added() const { return m_added; }

    /// Keeps a tombstone with a deleted row's rank for 30 days, against an older update or insert from another origin.
    void noteDeleted(const TableShape& table, const Row& row, const Value& rank, const ConflictContext& context);
    StoredRow rankOfDeleted(const TableShape& table, const Row& row); ///< The tombstone's rank, or an empty row.
    /// Like rankOfDeleted(), but only if the origin of the current transaction had not seen the delete.
    StoredRow rankOfMissedDelete(const TableShape& table, const Row& row, const ConflictContext& context);

    /// Remembers RowRace::Verdict::superseded for thirty days. The SCNs are those of `own`, this node's stream.
    void noteSuperseded(const TableShape& table, const Row& row, StreamId own, const std::vector<Scn>& scns, Time now);
    std::vector<Scn> superseded(const TableShape& table, const Row& row, StreamId own);

    /// Remembers for thirty days that a handler has chosen between two versions of a row.
    void noteContested(const TableShape& table, const Row& row, Time now);
    bool isContested(const TableShape& table, const Row& row);

private:
    void expire(Time now);

    ApplyStore& m_store;
    std::string m_apply;
    std::uint64_t m_added = 0;
    Time m_nextExpiry;
};

} // namespace redoweave
