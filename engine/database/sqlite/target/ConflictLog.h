#pragma once

#include "engine/database/Handlers.h"
#include "engine/database/Target.h"
#include "engine/support/Sqlite.h"

#include <utility>

namespace redoweave::sqlite {

/// One apply's record of resolved conflicts, and the ranks of the rows that it deleted. All writes join the caller's
/// transaction.
class ConflictLog {
public:
    ConflictLog(sql::Database& database, std::string apply) : m_database(database), m_apply(std::move(apply)) {}

    /// `current` is the target's row before the ruling, if it had one.
    void add(const std::string& origin, const Terms& terms, ConflictKind kind, const Ruling& ruling,
             const RowChange& change, const Row& current);
    /// How many have been added since the last call.
    std::uint64_t takeAdded() { return std::exchange(m_added, 0); }
    std::vector<ResolvedConflict> page(std::optional<std::uint64_t> before);
    void clear(std::uint64_t through);

    /// Remembers a deleted row's rank for thirty days, against an older update from another origin.
    void noteDeleted(const TableShape& table, const Row& row, std::size_t rank, Time now);
    /// That rank, or an empty row.
    StoredRow rankOfDeleted(const TableShape& table, const Row& row);

    /// Remembers for thirty days that a handler has chosen between two versions of a row.
    void noteContested(const TableShape& table, const Row& row, Time now);
    bool isContested(const TableShape& table, const Row& row);

private:
    void expire(Time now);
    sql::Database& m_database;
    std::string m_apply;
    std::uint64_t m_added = 0;
    Time m_nextExpiry;
};

} // namespace redoweave::sqlite
