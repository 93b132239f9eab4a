#pragma once

#include "engine/topology/Topology.h"

#include <QString>

/// The connection strings of PostgreSQL nodes, as the window shows and keeps them.
namespace redoweave::ui {

/// One of libpq's keywords. Empty where the string does not set it, or cannot be read.
std::string settingIn(const std::string& address, const std::string& keyword);

/// The host and the database, for a card.
QString addressText(const std::string& address);

/// Nothing is left of a string that cannot be read, since any part of it may be a password.
std::string withoutPasswords(const std::string& address);
Topology withoutPasswords(Topology topology);

} // namespace redoweave::ui
