#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"

#include <QString>

#include <functional>

namespace redoweave::ui {

/// An edit to the topology that removes a problem, with the label of its button.
struct QuickFix {
    QString label;
    std::function<void(Topology&)> edit;
};

/// The fixes for `problem`, the usual one first. Fixes that would not change `topology` are left out.
std::vector<QuickFix> quickFixesFor(const Topology& topology, const Problem& problem);

} // namespace redoweave::ui
