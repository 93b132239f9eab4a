#pragma once

#include "tests/engine/backends/postgres/Mixed.h"

namespace redoweave::test {

/// The address of a node's database with several servers in place of one.
inline std::string withHosts(const std::string& address, int firstPort, int secondPort) {
    return address + " host=127.0.0.1,127.0.0.1 port=" + std::to_string(firstPort) + "," + std::to_string(secondPort);
}

} // namespace redoweave::test
