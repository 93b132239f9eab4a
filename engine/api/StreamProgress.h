#pragma once

#include "engine/api/QueuedError.h"
#include "engine/model/Stream.h"

namespace redoweave {

/// A range of one stream that reached an apply under the same rules.
struct RuleEra {
    Scn after = 0;     ///< The era begins after this SCN, and lasts until the next era.
    std::string rules; ///< From formatRules().

    void fields(auto& field) { field("after", after)("rules", rules); }
};

/// How far one stream has come in a queue or at a target.
struct StreamProgress {
    StreamId stream = 0;
    Position position;

    /// The members below are set only for an apply.
    bool instantiated = false;
    std::vector<QueuedError> errors;
    std::vector<QueuedError> deleted; ///< The errors that a user deleted instead of retrying.
    std::vector<RuleEra> eras;        ///< Oldest first. The first begins where the apply joined.

    void fields(auto& field) {
        field("stream", stream)("position", position)("instantiated", instantiated)("errors", errors);
        field("deleted", deleted)("eras", eras);
    }
};

} // namespace redoweave
