#pragma once

#include "engine/inspect/compare/Sheet.h"

#include <functional>

namespace redoweave::comparing {

/// Some copies of one row.
struct Entry {
    std::size_t sheet = 0;
    RowHashes hashes;
    std::size_t holder = 0; ///< Whose they are, where a store has several parties' rows.
    std::int64_t count = 1; ///< Negative to take them away.
    std::string row;        ///< From StoredRow::bytesOf().
};

struct RangeSum {
    std::uint64_t sum = 0;
    std::uint64_t entries = 0;
};

/// An empty database whose temporary tables go to a file as they grow.
sql::Database scratchDatabase();

/// Rows in the order of their keys' hashes, in bounded memory. One thread at a time may use it.
class RowStore {
public:
    void add(const Entry& entry);
    /// Adds the sum of each part of a range to `sums`.
    void sumParts(const Range& range, std::vector<RangeSum>& sums);
    /// Gives the entries of one key at a time: one for each holder and row, unless those cancel out. Returns the key
    /// after the one at which `visit` returned false, if it did.
    std::optional<std::uint64_t> forEachKey(const Range& range, const std::function<bool(std::vector<Entry>&)>& visit);
    [[nodiscard]] bool hasKey(std::size_t sheet, std::uint64_t key);

private:
    sql::Statement& select(const char* columns, const Range& range);

    std::optional<sql::Database> m_database;
    bool m_indexed = false;
};

/// Sums up one side's rows, and keeps those in suspect ranges. Used by one thread.
class Tally {
public:
    explicit Tally(std::vector<Sheet> sheets)
        : m_sheets(std::move(sheets)), m_sums(m_sheets.size()), m_bytes(m_sheets.size()) {}

    void add(std::size_t sheet, const Row& row, std::int64_t count);

    [[nodiscard]] const std::vector<Sheet>& sheets() const { return m_sheets; }
    [[nodiscard]] const std::vector<TopSums>& sums() const { return m_sums; }
    /// For each sheet, about as much as its rows would take in a RowStore.
    [[nodiscard]] const std::vector<std::uint64_t>& bytes() const { return m_bytes; }
    [[nodiscard]] RowStore& suspects() { return m_suspects; }

private:
    std::vector<Sheet> m_sheets;
    std::vector<TopSums> m_sums;
    std::vector<std::uint64_t> m_bytes;
    RowHasher m_hasher;
    RowStore m_suspects;
};

} // namespace redoweave::comparing
