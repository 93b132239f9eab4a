#pragma once

#include "engine/backends/postgres/Values.h"
#include "engine/topology/Topology.h"

/// Pure functions that choose the names of tables and the types of columns in a PostgreSQL target.
namespace redoweave::postgres {

/// The quoted and qualified name at the target, for a table as an LCR names it.
std::string sqlNameOf(const std::string& schema, const std::string& table);

/// Cuts a name to the server's limit, and ends it with a hash, so that long names stay distinct.
std::string shortened(const std::string& name);

/// A type that the user has chosen, such as "timestamptz(3) from seconds rounded".
struct ChosenType {
    std::string type;
    Reading reading;
};

ChosenType parseChosenType(const std::string& text);
std::optional<ChosenType> chosenTypeOf(const ApplySpec& apply, const std::string& table, const std::string& column);

/// The PostgreSQL type for a SQLite column with this declared type.
std::string typeForDeclared(const std::string& declared);

/// Whether a value of SQLite is of the sort that a column of this kind is for.
bool belongsIn(TypeKind kind, const Value& value);
const char* typeFor(const Value& value); ///< The natural type for a value of SQLite.
/// A type that holds both `value` and the values of a column of this kind. Null where no other type is better.
const char* widerTypeFor(TypeKind kind, const Value& value);

} // namespace redoweave::postgres
