#pragma once

#include "engine/model/Lcr.h"

#include <filesystem>
#include <string>
#include <vector>

namespace redoweave::sqlite {

struct TableSummary {
    std::string name;
    std::vector<std::string> columns;
    std::vector<std::string> key; ///< Empty when rows can only be told apart by all their columns.
    /// What a capture would send of it, for trying rules on.
    SchemaObject object;
    TableShape shape;
    bool keyIsRowid = false; ///< SQLite numbers its rows where the application does not.
};

struct DatabaseSummary {
    bool wal = false;
    std::vector<TableSummary> tables; ///< Those that a capture would replicate.
    std::vector<SchemaObject> others; ///< Its virtual tables and views, by type and name.
};

/// Looks at an existing database without changing it or leaving a file beside it. Throws Error.
DatabaseSummary probe(const std::filesystem::path& file);

} // namespace redoweave::sqlite
