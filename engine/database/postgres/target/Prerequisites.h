#pragma once

#include "engine/database/postgres/Connection.h"
#include "engine/model/Lcr.h"

namespace redoweave::postgres {

/// Creates what a target's columns need, where it is missing.
///
/// A label that is added to an enumeration cannot be used in the same transaction. So schemas and types are made on a
/// connection of their own and committed at once, and stay if the apply's transaction is rolled back.
class Prerequisites {
public:
    Prerequisites(Connection& connection, std::string address, Interrupt interrupt)
        : m_connection(connection), m_address(std::move(address)), m_interrupt(std::move(interrupt)) {}

    void ensureSchema(const std::string& schema);
    void ensure(const NativeColumn& column);
    /// Only adds the labels that those of its types lack which exist.
    void ensureLabels(const NativeColumn& column);
    /// Renames those labels whose new names are free. Doing so again changes nothing, even where a name was used anew.
    void renameLabels(std::vector<LabelRename> renames);

private:
    Connection& side();
    bool hasType(const std::string& name);
    void addLabels(const Prerequisite& type);

    Connection& m_connection;
    std::string m_address;
    Interrupt m_interrupt;
    std::optional<Connection> m_side;
};

} // namespace redoweave::postgres
