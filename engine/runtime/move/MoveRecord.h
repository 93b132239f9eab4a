#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// How far the move to one apply's target has come, as the state folder records it for the window's checklist.
struct MoveRecord {
    bool verified = false; ///< The last cut-over or preparation found the rows equal.
    bool prepared = false;
    bool cutOver = false;
    bool wayBack = false; ///< The apply is the one by which the old database follows the new.

    /// Empty where there is no record, or a damaged one.
    static MoveRecord of(const Topology& topology, const ApplySpec& apply);
    void store(const Topology& topology, const ApplySpec& apply) const; ///< Throws Error.
};

} // namespace redoweave
