#pragma once

#include "engine/database/postgres/Values.h"
#include "engine/topology/Topology.h"

/// What a table, a column and its type become in a PostgreSQL target.
namespace redoweave::postgres {

/// For SQL, from the name that an LCR has.
std::string sqlNameOf(const std::string& schema, const std::string& table);

/// A type that the user has chosen, such as "timestamptz from seconds".
struct ChosenType {
    std::string type;
    Epoch epoch = Epoch::None;
};

ChosenType parseChosenType(const std::string& text);
std::optional<ChosenType> chosenTypeOf(const ApplySpec& apply, const std::string& table, const std::string& column);

/// For a column of SQLite, by what it is declared as.
std::string typeForDeclared(const std::string& declared);

/// Whether a value of SQLite is of the sort that a column of this kind is for.
bool belongsIn(Kind kind, const Value& value);
/// The type that is for it.
const char* typeFor(const Value& value);
/// The type that takes it and the values that a column of this kind has. Null where none is better.
const char* widerTypeFor(Kind kind, const Value& value);

} // namespace redoweave::postgres
