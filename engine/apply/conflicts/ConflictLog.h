#pragma once

#include "engine/apply/conflicts/ConflictPolicy.h"
#include "engine/spi/Target.h"

#include <utility>

namespace redoweave {

/// One apply's log of resolved conflicts, and the tombstones and marks that later conflicts need. A row's *rank* is its
/// value in the column by which a Maximum or Minimum handler decides. Each back end subclasses this to store the
/// records in its own tables. All writes join the target's open transaction. Used by the target's thread.
class ConflictLog {
public:
    explicit ConflictLog(std::string apply) : m_apply(std::move(apply)) {}
    virtual ~ConflictLog() = default;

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

    /// Remembers RowRace::superseded() for thirty days. The SCNs are those of `own`, this node's stream.
    void noteSuperseded(const TableShape& table, const Row& row, StreamId own, const std::vector<Scn>& scns, Time now);
    std::vector<Scn> superseded(const TableShape& table, const Row& row, StreamId own);

    /// Remembers for thirty days that a handler has chosen between two versions of a row.
    void noteContested(const TableShape& table, const Row& row, Time now);
    bool isContested(const TableShape& table, const Row& row);

protected:
    static constexpr std::size_t conflictsPerPage = 200;
    static constexpr std::size_t bytesPerPage = 256U << 10U;

    [[nodiscard]] const std::string& apply() const { return m_apply; }
    [[nodiscard]] ResolvedConflict decoded(std::uint64_t number, std::string_view record) const;

private:
    virtual void store(const std::string& origin, const std::string& table, const std::string& record) = 0;
    virtual void storeDeleted(const std::string& identity, std::int64_t time, const std::string& rank) = 0;
    virtual std::string findDeleted(const std::string& identity) = 0; ///< Empty if there is no record.
    virtual void storeContested(const std::string& identity, std::int64_t time) = 0;
    virtual bool findContested(const std::string& identity) = 0;
    virtual void forgetBefore(std::int64_t time) = 0;

    void expire(Time now);

    std::string m_apply;
    std::uint64_t m_added = 0;
    Time m_nextExpiry;
};

} // namespace redoweave
