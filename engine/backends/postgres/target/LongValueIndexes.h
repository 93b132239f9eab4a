#pragma once

#include "engine/backends/postgres/Connection.h"

/// A B-tree takes no entry of more than about 2,700 bytes, whereas SQLite indexes values of any length. These functions
/// put hashes in a B-tree's place. They block on the connection, need an open transaction, and throw Error.
namespace redoweave::postgres {

/// The bytes of values that an entry of a B-tree is sure to have room for, beside its headers.
constexpr std::size_t longestIndexEntry = 2400;

/// A B-tree on plain columns of all rows.
struct PlainIndex {
    std::string name;
    bool unique = false;
    std::vector<std::string> columns;
    std::string removal; ///< The statement that drops it, or its constraint.
};

std::vector<PlainIndex> plainIndexesOf(Connection& connection, const std::string& table);

/// Creates a hash index on the column `longest`. For a unique index, also one over digests of all the columns' values.
void createHashedIndex(Connection& connection, const std::string& table, const PlainIndex& index,
                       const std::string& longest);

} // namespace redoweave::postgres
