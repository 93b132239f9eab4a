#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/Values.h"

namespace redoweave::postgres {

/// A column's type, with any domains resolved to the type beneath them.
struct BaseType {
    std::string name;     ///< Without a length or a precision, to which a cast would silently cut.
    std::string fullName; ///< With the length or precision.
    std::string equals;   ///< The equality operator, as SQL.
    ValueRules rules;
};

/// A type name that a user has typed, with its schema if it needs one. Throws Error for text that is not just a type.
std::string resolvedType(Connection& connection, const std::string& typed);

/// Looks types up in a database's catalog, and caches them, so it must not be kept across DDL. The connection must
/// outlive it. Used on the connection's thread.
class TypeCache {
public:
    explicit TypeCache(Connection& connection) : m_connection(connection) {}

    const BaseType& baseOf(Oid type, int modifier);
    /// What has to be created for a type to exist, the type itself last. Empty for a built-in type.
    const std::vector<Prerequisite>& needsOf(Oid type);
    std::map<Oid, std::string> labelsOf(Oid type); ///< The labels of the enumerations among needsOf().

private:
    std::string definitionOf(Oid type, char category, Prerequisite& need, std::vector<Prerequisite>& needs);

    Connection& m_connection;
    std::map<std::pair<Oid, int>, BaseType> m_bases;
    std::map<Oid, std::vector<Prerequisite>> m_needs;
    std::map<std::string, std::map<Oid, std::string>> m_labels; ///< By the name of their type.
};

} // namespace redoweave::postgres
