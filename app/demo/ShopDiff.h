#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace redoweave::shop {

struct ShopDiff {
    std::uint64_t rows = 0; ///< The number of rows found equal.
    std::vector<std::string> differingTables;
};

/// Compares every value and type of the shop's tables in two SQLite files, without the engine, to prove the demo's
/// result. Nobody may be writing to either file. Blocks. Throws Error.
ShopDiff compare(const std::filesystem::path& source, const std::filesystem::path& target);

} // namespace redoweave::shop
