#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace redoweave::shop {

struct Comparison {
    std::uint64_t rows = 0; ///< Those found equal.
    std::vector<std::string> differingTables;
};

/// Compares the shop's tables in two databases that nobody is writing: every value, with its type. Throws Error.
Comparison compare(const std::filesystem::path& source, const std::filesystem::path& target);

} // namespace redoweave::shop
