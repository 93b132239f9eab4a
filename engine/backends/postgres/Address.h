#pragma once

#include <map>
#include <optional>
#include <string>

struct pg_conn;

/// Parses and builds libpq connection strings and URIs ("addresses"). Nothing here connects; all of it is thread-safe.
namespace redoweave::postgres {

using Settings = std::map<std::string, std::string>;

/// The settings that `address` itself gives, by libpq's keywords. Nothing where libpq cannot parse it.
std::optional<Settings> settingsOf(const std::string& address);

Settings settingsOf(pg_conn* connection); ///< The settings in effect, from whatever source.

Settings withDefaults(Settings settings); ///< Fills in the PG* variables and libpq's defaults.

std::string addressOf(const Settings& settings); ///< The inverse of settingsOf().

/// "user@host:port/database", with libpq's variables and defaults filled in. It is safe to show and to store.
std::string identityOf(const std::string& address);

} // namespace redoweave::postgres
