#pragma once

#include "engine/platform/File.h"

#include <optional>
#include <string>

namespace redoweave::test {

/// A port on 127.0.0.1 that nothing listens on, and that the system gives to nobody else until this process ends. A
/// server may listen on it, also again after a restart, if it sets SO_REUSEADDR.
int reservePort();

/// A socket that listens on 127.0.0.1. The system completes connections to it whether or not they are accepted.
Descriptor listenOn(int port);

/// Empty where nothing listens on that port of 127.0.0.1.
Descriptor connectTo(int port);

/// What 127.0.0.1 answers on a port to `request`, until it closes the connection or has said `until`.
std::optional<std::string> talk(int port, const std::string& request, const std::string& until = {});

} // namespace redoweave::test
