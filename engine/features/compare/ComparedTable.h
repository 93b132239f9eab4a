#pragma once

#include "engine/model/Lcr.h"
#include "engine/spi/Backend.h"
#include "engine/spi/Coercion.h"
#include "engine/spi/KeyRange.h"
#include "engine/topology/Topology.h"

#include <array>
#include <bitset>

/// The tables, hash ranges and row hashes by which a target is compared with its origins: see docs/compare.md.
namespace redoweave::comparing {

/// The width of a key's hash. Rows are ordered by this hash, so neither database's sort order matters.
constexpr unsigned keyBits = 62;
/// The first pass divides each table into 2^topBits "top ranges".
constexpr unsigned topBits = 8;
constexpr std::size_t topRanges = 1U << topBits;
/// An unequal range is split into 2^splitBits parts.
constexpr unsigned splitBits = 6;

/// The unit of comparison: a target table or, with an origin column, one origin's rows in it. Sent to the origins, so
/// that both sides hash alike. Elsewhere, `tableIndex` is a position in a list of these.
struct ComparedTable {
    TableShape shape; ///< Has the key that the apply uses.
    std::vector<Coercion> coercions;
    std::vector<std::size_t> compared; ///< The columns to hash: all but non-deterministic and summed ones.
    bool absent = false;               ///< The target has no such table.
    std::bitset<topRanges> suspect;    ///< The top ranges whose rows a second pass keeps.
    KeyRange keys;                     ///< The rows to compare. Its column is empty if the table has no ranges.
    std::vector<std::size_t> retyped;  ///< The columns whose affinity differs from the SQLite origin's.
    bool utf16 = false;                ///< As in TargetReader::Layout.
};

/// The name that identifies a table at a target: qualified by its schema where the database has schemas.
inline std::string nameAt(const NodeSpec& target, const std::string& schema, const std::string& table) {
    return capabilitiesOf(target).hasSchemas ? qualifiedName(schema, bareName(schema, table)) : table;
}

inline std::string nameAt(const NodeSpec& target, const TableShape& table) {
    return nameAt(target, table.traits().schema, table.name());
}

/// The rows of one table whose key hashes lie between `first` and `last`, inclusive.
struct HashRange {
    std::size_t tableIndex = 0;
    std::uint64_t first = 0;
    std::uint64_t last = (1ULL << keyBits) - 1;

    /// One of 2^bits equal parts.
    [[nodiscard]] HashRange part(std::size_t index, unsigned bits) const {
        const std::uint64_t width = (last - first + 1) >> bits;
        return {tableIndex, first + index * width, first + (index + 1) * width - 1};
    }
};

struct RowHashes {
    std::uint64_t key = 0; ///< The hash of the primary key, or of the whole row if no key identifies it.
    std::uint64_t row = 0;
};

/// Hashes and compares values as the target would store them, after each column's coercion. Used by one thread.
class RowHasher {
public:
    RowHashes hashesOf(const ComparedTable& table, const Row& row);
    [[nodiscard]] bool alike(const ComparedTable& table, std::size_t column, const Value& left, const Value& right);
    /// Whether a SQLite column's coercion loses part of a value, as when '007' becomes 7.
    [[nodiscard]] bool loses(Coercion coercion, const Value& value);

private:
    Value coerce(const ComparedTable& table, std::size_t column, const Value& value, std::string& bytes);
    std::uint64_t hashOver(const ComparedTable& table, const std::vector<std::size_t>& columns, const Row& row);

    Coercer m_coercer;
    std::string m_bytes;
};

/// The sum of the row hashes in each top range. A sum is independent of row order, and lets a row be subtracted.
using TopSums = std::array<std::uint64_t, topRanges>;

} // namespace redoweave::comparing
