#pragma once

#include "engine/model/Stream.h"

namespace redoweave {

/// Back-pressure during a copy: what a TransitLane tells a producer in the same process, besides its Feedback. The
/// defaults, which a link to another site gives, promise nothing and throttle nothing.
struct FlowControl {
    Position needsFrom;     ///< The lane will ask for no earlier chunk, unless a later FlowControl lowers this.
    bool throttled = false; ///< The lane has enough of a copy to keep its applies busy, and would have to spill more.
};

} // namespace redoweave
