#pragma once

#include "engine/database/Keeping.h"
#include "engine/database/KeyRange.h"
#include "engine/model/Lcr.h"
#include "engine/topology/Topology.h"

#include <array>
#include <bitset>

/// Comparing a target with its origins: see docs/compare.md.
namespace redoweave::comparing {

/// Rows are ordered by a hash of their keys, so neither database's sort order matters.
constexpr unsigned keyBits = 62;
/// The first pass has this many ranges for each sheet.
constexpr unsigned topBits = 8;
constexpr std::size_t topRanges = 1U << topBits;
/// An unequal range is split into this many.
constexpr unsigned splitBits = 6;

/// The rows that are compared as one: a table of the target, or with an origin column one origin's part of it.
struct Sheet {
    TableShape shape; ///< With the key that the apply uses.
    std::vector<Keeping> keeping;
    std::vector<std::size_t> compared; ///< All columns but those that a rule fills by chance.
    bool absent = false;               ///< The target has no such table.
    std::bitset<topRanges> suspect;    ///< The ranges whose rows are kept for a closer look.
    KeyRange keys;                     ///< The rows that are compared. Its column is empty where it has to be all.
    std::vector<std::size_t> retyped;  ///< The columns that have another affinity than at a SQLite origin.
    bool utf16 = false;                ///< As in TargetReader::Layout.
};

/// What tells a table from the others at a target. In SQLite a table of SQLite's keeps its name, whatever its schema.
inline std::string nameAt(const NodeSpec& target, const std::string& schema, const std::string& table) {
    return target.postgres ? qualifiedName(schema, bareName(schema, table)) : table;
}

inline std::string nameAt(const NodeSpec& target, const TableShape& table) {
    return nameAt(target, table.traits().schema, table.name());
}

/// The keys from `first` to `last`.
struct Range {
    std::size_t sheet = 0;
    std::uint64_t first = 0;
    std::uint64_t last = (1ULL << keyBits) - 1;

    /// One of 2^bits equal parts.
    [[nodiscard]] Range part(std::size_t index, unsigned bits) const {
        const std::uint64_t width = (last - first + 1) >> bits;
        return {sheet, first + index * width, first + (index + 1) * width - 1};
    }
};

struct RowHashes {
    std::uint64_t key = 0; ///< Of the whole row, where no key identifies it.
    std::uint64_t row = 0;
};

/// Hashes rows as the target keeps them. Used by one thread.
class RowHasher {
public:
    RowHashes hashesOf(const Sheet& sheet, const Row& row);
    [[nodiscard]] bool alike(const Sheet& sheet, std::size_t column, const Value& left, const Value& right);
    /// Whether a SQLite column converts a value so that it cannot be told from others, as '007' becomes 7.
    [[nodiscard]] bool loses(Keeping keeping, const Value& value);

private:
    Value kept(const Sheet& sheet, std::size_t column, const Value& value, std::string& bytes);
    std::uint64_t hashOver(const Sheet& sheet, const std::vector<std::size_t>& columns, const Row& row);

    Keeper m_keeper;
    std::string m_bytes;
};

/// The sum of the hashes of the rows in each top range. It does not depend on their order, and a row can be taken out.
using TopSums = std::array<std::uint64_t, topRanges>;

} // namespace redoweave::comparing
