#pragma once

#include "engine/base/SqlQueries.h"
#include "engine/features/compare/CompareCommands.h"
#include "engine/features/compare/ComparePlan.h"

namespace redoweave::comparing {

/// One row that differs between the origins and the target, with its values in full.
struct Difference {
    std::uint64_t number = 0;
    std::size_t tableIndex = 0;
    RowDifference::Kind kind = RowDifference::Kind::Missing;
    StoredRow expected;
    StoredRow found;
    std::string differing; ///< For Kind::Different, a byte for each column: 1 where the values differ, else 0.
};

/// Holds the differences that a comparison finds in a temporary database, so memory stays bounded. Call add() for each,
/// then sort() once, and only then read them. One thread at a time may use it.
class DifferenceStore {
public:
    explicit DifferenceStore(std::vector<TablePlan> tablePlans);

    [[nodiscard]] const std::vector<TablePlan>& tablePlans() const { return m_tablePlans; }
    [[nodiscard]] std::uint64_t count() const { return m_count; }

    void add(const Difference& difference);
    /// Numbers the differences from 0, in the order of table and key.
    void sort();
    /// Has forEach() and countIn() see only the first difference with this id. Returns whether there is one.
    bool narrowTo(const std::string& id);

    /// Visits one table's differences in repair order: extra rows, different rows, missing rows. Stops when `visit`
    /// returns false.
    void forEach(std::size_t tableIndex, const std::function<bool(const Difference&)>& visit);
    [[nodiscard]] std::uint64_t countIn(std::size_t tableIndex);
    void markRepaired(std::size_t tableIndex, const std::set<std::uint64_t>& except) {
        m_repaired[tableIndex] = except;
    }

    /// The differences from number `from` on, as many as fit one answer. Long values are cut short.
    std::vector<RowDifference> page(std::uint64_t from);

private:
    [[nodiscard]] std::string idOf(const Difference& difference) const;
    [[nodiscard]] std::string narrowing() const { return m_only ? fmt::format(" AND rowid = {}", *m_only + 1) : ""; }

    std::vector<TablePlan> m_tablePlans;
    sql::Database m_database = sql::scratchDatabase("PRAGMA temp.cache_size = -16384");
    std::uint64_t m_count = 0;
    std::optional<std::uint64_t> m_only; ///< The number of the difference from narrowTo().
    /// By repaired table: the differences that were refused.
    std::map<std::size_t, std::set<std::uint64_t>> m_repaired;
};

} // namespace redoweave::comparing
