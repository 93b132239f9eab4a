#pragma once

#include "engine/inspect/trace/Trace.h"
#include "engine/topology/Topology.h"
#include "ui/theme/Wording.h"

class QPainter;

namespace redoweave::ui {

class Scene;

Mark markOf(TraceOutcome outcome);

/// Lights the wires and nodes that a traced change has reached, and says on each end of its way what became of it.
void paintTrace(QPainter& painter, const Scene& scene, const Topology& topology, const std::vector<TraceStep>& steps);

} // namespace redoweave::ui
