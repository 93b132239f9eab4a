#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// A sequence that advanceSequences() has moved.
struct AdvancedSequence {
    std::string name;
    std::int64_t value = 0; ///< The sequence's next value follows this one.
};

/// For a cut-over: advances the sequences of an apply's PostgreSQL database to those of its origins, and past the
/// values in the columns that own them. None goes back. Blocks, and throws Error if an origin is unreachable.
std::vector<AdvancedSequence> advanceSequences(const Topology& topology, const ApplySpec& apply);

} // namespace redoweave
