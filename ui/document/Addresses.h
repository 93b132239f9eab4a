#pragma once

#include "engine/topology/Topology.h"

#include <QString>

/// Reads PostgreSQL connection strings for display, and strips their passwords before they are stored or copied.
namespace redoweave::ui {

/// The value of a libpq keyword. Empty if `address` does not set it or cannot be parsed.
std::string settingIn(const std::string& address, const std::string& keyword);

/// The host and database name, as shown on a node's card.
QString addressText(const std::string& address);

/// Returns an empty string for an address that cannot be parsed, since any part of it may be a password.
std::string withoutPasswords(const std::string& address);
Topology withoutPasswords(Topology topology);

} // namespace redoweave::ui
