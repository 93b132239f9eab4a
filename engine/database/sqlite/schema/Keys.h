#pragma once

#include "engine/support/Sqlite.h"

#include <vector>

namespace redoweave::sqlite {

/// Columns whose values no two rows of a table share.
struct UniqueKey {
    std::vector<std::string> columns;
    std::vector<std::string> collations;
    bool primary = false;
    bool rowid = false;    ///< It is the rowid under another name.
    bool nullable = false; ///< Rows with a NULL in it escape the rule.
};

/// A table's keys on plain columns over all rows: the primary key first, then the shorter ones.
std::vector<UniqueKey> uniqueKeysOf(sql::Database& database, const std::string& table);

/// What identifies a table's rows: its primary key, else a unique key with no nullable column, else nothing.
std::vector<std::string> identityOf(const std::vector<UniqueKey>& keys);

} // namespace redoweave::sqlite
