#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"

/// The parts of checkStructure(). Each adds what it finds to `found`.
namespace redoweave::check {

/// Names, references, and where each element stands.
void checkElements(const Topology& topology, Problems& found);

/// The ways that changes take. Its findings mean little while references are wrong.
void checkRoutes(const Topology& topology, Problems& found);

/// The first capture or apply in `stages` that stands on `node`, or null.
template <typename Stage>
const Stage* stageOn(const std::vector<Stage>& stages, const std::string& node) {
    const auto found = std::find_if(stages.begin(), stages.end(), [&](const Stage& s) { return s.node == node; });
    return found != stages.end() ? &*found : nullptr;
}

} // namespace redoweave::check
