#pragma once

#include "engine/features/trace/Trace.h"
#include "engine/topology/Topology.h"
#include "ui/theme/Wording.h"

class QPainter;

namespace redoweave::ui {

class Scene;

StatusMark markOf(TraceOutcome outcome);

/// Highlights the wires and nodes that a traced change reached, and labels each end of its route with the outcome.
void paintTrace(QPainter& painter, const Scene& scene, const Topology& topology, const std::vector<TraceStep>& steps);

} // namespace redoweave::ui
