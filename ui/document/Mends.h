#pragma once

#include "engine/topology/Problem.h"
#include "engine/topology/Topology.h"

#include <QString>

#include <functional>

namespace redoweave::ui {

/// An edit that takes a problem away.
struct Mend {
    QString label;
    std::function<void(Topology&)> edit;
};

/// Those that would change `topology`, the usual one first.
std::vector<Mend> mendsFor(const Topology& topology, const Problem& problem);

} // namespace redoweave::ui
