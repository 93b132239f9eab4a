#pragma once

#include "engine/backends/postgres/Connection.h"
#include "engine/model/Lcr.h"

namespace redoweave::postgres {

/// Whether the server has refused a statement for want of a function, an operator class, or the schema of one.
bool isForMissingFunction(const Error& error);

/// Creates the schemas, types, extensions and sequences that a target's columns need, where they are missing. Used by
/// the apply's thread. The connection must outlive it.
///
/// A label that is added to an enumeration cannot be used in the same transaction. So all but sequences are made on a
/// second connection and committed at once, and stay if the apply's transaction is rolled back.
class Prerequisites {
public:
    Prerequisites(Connection& connection, std::string address, Interrupt interrupt)
        : m_connection(connection), m_address(std::move(address)), m_interrupt(std::move(interrupt)) {}

    void ensureSchema(const std::string& schema);
    void ensure(const NativeColumn& column);
    /// Adds the missing labels to the column's enumerations that exist, and creates no type.
    void ensureLabels(const NativeColumn& column);
    /// Renames the labels whose new names are free. A second call changes nothing, even where an old name was reused.
    void renameLabels(std::vector<LabelRename> renames);

private:
    Connection& side();
    void create(const Prerequisite& type);
    void addLabels(const Prerequisite& type);

    Connection& m_connection;
    std::string m_address;
    Interrupt m_interrupt;
    std::optional<Connection> m_side;
};

} // namespace redoweave::postgres
