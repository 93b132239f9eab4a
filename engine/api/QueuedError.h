#pragma once

#include "engine/api/Command.h"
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

    void fields(auto& field) {
        field("id", id, Holds::ErrorId)("apply", apply, Holds::Name)("origin", origin, Holds::Name)("scn", scn);
        field("table", table)("notice", notice);
    }
};

} // namespace redoweave
