#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/spi/CutOverTarget.h"

/// Finds the rows of a target that break its constraints. The functions block on the connection, and throw Error.
namespace redoweave::postgres {

/// How many rows meet a condition, and the first few by their keys.
struct OffendingRows {
    std::int64_t count = 0;
    std::string examples;
};
/// `rows` is a FROM item for `table`, which is `t` in the condition. `shown` are further quoted columns to name.
OffendingRows offendingRows(Connection& connection, const std::string& table, const std::string& rows,
                            const std::string& condition, const std::vector<std::string>& shown);

/// The text by which a foreign key is known in any database, and whether it is validated.
std::map<std::string, bool> foreignKeysOf(Connection& connection);

/// Lists the orphans under each foreign key but those that `passesOver` selects, which is given the key's text and its
/// two tables. A key that is not yet valid, and has no orphans, is validated.
void checkForeignKeys(Connection& connection, const std::function<bool(const std::string&, Oid, Oid)>& passesOver,
                      Findings& findings);

} // namespace redoweave::postgres
