#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/base/Value.h"

/// Chooses among PostgreSQL's types for times, JSON and UUIDs, which SQLite only declares. A column has such a *native
/// type* only while all of its values fit. Types are named as format_type() prints them.
namespace redoweave::postgres {

/// The native type that a declared type asks for, or an empty string. It may block on the connection.
std::string nativeTypeFor(Connection& connection, const std::string& declared);
std::string nativeTypeFor(const std::string& declared, bool ofDjango);
bool isNativeType(const std::string& type);

/// A native type that holds both `value` and the values of `type`: that type itself, or a timestamp with a zone in
/// place of one without. Empty where there is none.
std::string nativeTypeHolding(const std::string& type, const Value& value);

/// Gives each of a table's `columns` the native type that it is mapped to, if all of its values fit. It reads the whole
/// table. A transaction must be open.
void adoptNativeTypes(Connection& connection, const std::string& table,
                      const std::map<std::string, std::string>& columns);

} // namespace redoweave::postgres
