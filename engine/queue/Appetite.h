#pragma once

#include "engine/model/Stream.h"

namespace redoweave {

/// What a lane tells a producer in its own process, besides its feedback. The defaults promise nothing.
struct Appetite {
    Position needsFrom; ///< It will ask for nothing before this, unless it says so here.
    bool sated = false; ///< It has enough of a copy to keep its applies busy, and would have to spill more.
};

} // namespace redoweave
