#pragma once

#include <optional>
#include <string>

namespace redoweave::test {

/// A port on 127.0.0.1 that nothing listens on.
int freePort();

/// What 127.0.0.1 answers on a port to `request`, until it closes the connection or has said `until`.
std::optional<std::string> talk(int port, const std::string& request, const std::string& until = {});

} // namespace redoweave::test
