#pragma once

#include "engine/base/Notice.h"

#include <cstdint>

namespace redoweave {

/// A transaction in an apply's error queue.
struct QueuedError {
    std::string id; ///< "APPLY:NUMBER", unique in the topology.
    std::string apply;
    std::string origin;
    std::uint64_t scn = 0;
    std::string table;
    Notice notice;
};

} // namespace redoweave
