#pragma once

#include "engine/base/Sqlite.h"
#include "engine/model/Lcr.h"

/// LCRs and databases as lines that can be compared and read.
namespace redoweave::test {

using Lines = std::vector<std::string>;

/// Equal only for the same type and bytes. A long value shows its length and a hash.
std::string textOf(const Value& value);
std::string textOf(const Row& row);
std::string textOf(const Lcr& lcr);
std::string joined(const Lines& lines, std::string_view separator);

/// The first column of each row.
Lines listOf(sql::Database& database, const std::string& query);

/// Each of the application's tables with its writable columns, and each of their rows.
Lines rowsIn(sql::Database& database);
/// Each of the application's objects, with its definition less spacing and quotes.
Lines objectsIn(sql::Database& database);
/// The AUTOINCREMENT counters that are not 0, by table.
std::map<std::string, std::int64_t> sequencesIn(sql::Database& database);

/// The first few lines that only one side has, in whatever order they came. Empty where there is none.
std::string difference(Lines found, Lines expected);

} // namespace redoweave::test
