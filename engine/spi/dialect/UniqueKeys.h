#pragma once

#include "engine/base/SqlQueries.h"

#include <vector>

namespace redoweave {

/// A primary key or unique index of a table: columns whose values no two rows share.
struct UniqueKey {
    std::vector<std::string> columns;
    std::vector<std::string> collations;
    bool primary = false;
    bool rowid = false;    ///< The key is an INTEGER PRIMARY KEY, which is the rowid under another name.
    bool nullable = false; ///< A column may be NULL, and rows with a NULL need not be unique.
};

/// A table's keys on plain columns over all rows: the primary key first, then the shorter ones.
std::vector<UniqueKey> uniqueKeysOf(sql::Database& database, const std::string& table);

/// The replica identity: the primary key, else a unique key with no nullable column, else no columns.
std::vector<std::string> identityOf(const std::vector<UniqueKey>& keys);

} // namespace redoweave
