#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

struct pg_conn;

/// libpq connection strings and URIs. Nothing here connects.
namespace redoweave::postgres {

using Settings = std::map<std::string, std::string>;

/// What the string itself sets, by libpq's keywords. Nothing where libpq cannot read it.
std::optional<Settings> settingsOf(const std::string& address);

/// What a connection uses, from whatever source.
Settings settingsOf(pg_conn* connection);

/// Fills in libpq's variables and defaults.
Settings withDefaults(Settings settings);

/// The string that sets these.
std::string addressOf(const Settings& settings);

bool holdsPassword(const std::string& address);

/// "user@host:port/database", with libpq's variables and defaults filled in. It is safe to show and to store.
std::string identityOf(const std::string& address);

/// Gives the password for an identity, or nothing to leave that to libpq's files and variables. It is called from any
/// thread, before each connection.
using PasswordSource = std::function<std::optional<std::string>(const std::string& identity)>;

/// For the whole process. Null for none.
void setPasswordSource(PasswordSource source);
std::optional<std::string> passwordFor(const std::string& identity);

} // namespace redoweave::postgres
