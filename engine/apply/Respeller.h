#pragma once

#include "engine/model/Lcr.h"
#include "engine/spi/OutdatedTable.h"

#include <unordered_map>

namespace redoweave {

/// Gives a typed origin's values the spellings that an apply's `column_types` asks for. Used by one thread.
class Respeller {
public:
    explicit Respeller(ColumnTypes types) : m_types(std::move(types)) {}

    /// The change itself, or one that is valid until the next call.
    const RowChange& respelt(const RowChange& change);

private:
    ColumnTypes m_types;
    /// By shape, the columns that have a spelling.
    std::unordered_map<std::uint64_t, std::vector<std::pair<std::size_t, std::string>>> m_spellings;
    RowChange m_change;
    std::vector<std::string> m_bytes;
};

} // namespace redoweave
