#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// One of a target's sequences that has been moved on.
struct SequenceSet {
    std::string name;
    std::int64_t value = 0; ///< It gives the one after this next.
};

/// Brings the sequences of an apply's PostgreSQL database up to those of its origins, and past the values in the
/// columns that own them. None goes back. An origin that is out of reach is an Error.
std::vector<SequenceSet> advanceSequences(const Topology& topology, const ApplySpec& apply);

} // namespace redoweave
