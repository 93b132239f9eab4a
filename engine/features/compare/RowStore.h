#pragma once

#include "engine/features/compare/ComparedTable.h"

#include <functional>

namespace redoweave::comparing {

/// A row with its hashes, and how many times it occurs.
struct HashedRow {
    std::size_t tableIndex = 0;
    RowHashes hashes;
    std::size_t holder = 0; ///< The side that has the row, in a store that mixes several.
    std::int64_t count = 1; ///< Negative to subtract the row.
    std::string row;        ///< From StoredRow::bytesOf().
};

struct RangeSum {
    std::uint64_t sum = 0;
    std::uint64_t entries = 0;
};

/// Stores rows for look-up by key hash in a temporary database, so memory stays bounded. One thread at a time.
class RowStore {
public:
    void add(const HashedRow& entry);
    /// Appends the checksum of each of the range's 2^splitBits parts to `sums`.
    void sumParts(const HashRange& range, std::vector<RangeSum>& sums);
    /// Visits the rows key by key, with the counts netted for each holder and row; rows that cancel out are skipped. If
    /// `visit` returns false, stops and returns the key hash at which to resume.
    std::optional<std::uint64_t> forEachKey(const HashRange& range,
                                            const std::function<bool(std::vector<HashedRow>&)>& visit);
    [[nodiscard]] bool hasKey(std::size_t tableIndex, std::uint64_t key);

private:
    sql::Statement& select(const char* columns, const HashRange& range);

    std::optional<sql::Database> m_database;
    bool m_indexed = false;
};

/// Sums one side's row hashes by table and top range, and stores the rows of suspect ranges. Used by one thread.
class RangeChecksums {
public:
    explicit RangeChecksums(std::vector<ComparedTable> tables)
        : m_tables(std::move(tables)), m_sums(m_tables.size()), m_bytes(m_tables.size()) {}

    void add(std::size_t tableIndex, const Row& row, std::int64_t count);

    [[nodiscard]] const std::vector<ComparedTable>& tables() const { return m_tables; }
    [[nodiscard]] const std::vector<TopSums>& sums() const { return m_sums; }
    /// By table: roughly the space that all its rows would take in a RowStore.
    [[nodiscard]] const std::vector<std::uint64_t>& bytes() const { return m_bytes; }
    [[nodiscard]] RowStore& suspects() { return m_suspects; }

private:
    std::vector<ComparedTable> m_tables;
    std::vector<TopSums> m_sums;
    std::vector<std::uint64_t> m_bytes;
    RowHasher m_hasher;
    RowStore m_suspects;
};

} // namespace redoweave::comparing
