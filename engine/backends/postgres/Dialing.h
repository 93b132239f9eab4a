#pragma once

#include "engine/backends/postgres/Address.h"
#include "engine/base/Clock.h"

#include <memory>

struct pg_conn;

namespace redoweave::postgres {

using ConnectionHandle = std::unique_ptr<pg_conn, void (*)(pg_conn*)>;

/// Opens a libpq connection to `address`, with `overrides` in place of the address's own settings. Thread-safe. Blocks
/// while a thread of its own connects, and calls `interrupt` (may be null) every 50 ms meanwhile. Throws Error.
///
/// Of a list of hosts it takes the first that accepts writes, beginning with the one that this process reached last.
ConnectionHandle dial(const std::string& address, const Settings& overrides, const std::function<void()>& interrupt);

/// How long dial() may spend on silent hosts before it comes to the last one.
Duration timeForSilentHosts(const std::string& address);

/// A message of libpq or the server, on one line and without a full stop.
std::string tidied(const char* message);

} // namespace redoweave::postgres
