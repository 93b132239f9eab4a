#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace redoweave::sqlite {

struct TableSummary {
    std::string name;
    std::vector<std::string> columns;
    std::vector<std::string> key; ///< Empty when rows can only be told apart by all their columns.
};

struct DatabaseSummary {
    bool wal = false;
    std::vector<TableSummary> tables; ///< Those that a capture would replicate.
};

/// Looks at an existing database without changing it or leaving a file beside it. Throws Error.
DatabaseSummary probe(const std::filesystem::path& file);

} // namespace redoweave::sqlite
