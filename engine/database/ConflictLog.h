#pragma once

#include "engine/database/Handlers.h"
#include "engine/database/Target.h"

#include <utility>

namespace redoweave {

/// One apply's record of resolved conflicts, and the ranks of the rows that it deleted. Each database has its own
/// tables for them. All writes join the caller's transaction.
class ConflictLog {
public:
    explicit ConflictLog(std::string apply) : m_apply(std::move(apply)) {}
    virtual ~ConflictLog() = default;

    /// `current` is the target's row before the ruling, if it had one.
    void add(const std::string& origin, const Terms& terms, ConflictKind kind, const Ruling& ruling,
             const RowChange& change, const Row& current);
    /// How many have been added since the last call.
    std::uint64_t takeAdded() { return std::exchange(m_added, 0); }
    [[nodiscard]] std::uint64_t added() const { return m_added; }

    /// Remembers a deleted row's rank for thirty days, against an older update or insert from another origin.
    void noteDeleted(const TableShape& table, const Row& row, const Value& rank, const Terms& terms);
    /// That rank, or an empty row.
    StoredRow rankOfDeleted(const TableShape& table, const Row& row);
    /// The same, but only if the origin of the transaction in hand had not heard of that delete.
    StoredRow rankOfMissedDelete(const TableShape& table, const Row& row, const Terms& terms);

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
    /// Empty where there is none.
    virtual std::string findDeleted(const std::string& identity) = 0;
    virtual void storeContested(const std::string& identity, std::int64_t time) = 0;
    virtual bool findContested(const std::string& identity) = 0;
    virtual void forgetBefore(std::int64_t time) = 0;

    void expire(Time now);

    std::string m_apply;
    std::uint64_t m_added = 0;
    Time m_nextExpiry;
};

} // namespace redoweave
