#pragma once

#include "engine/topology/Topology.h"
#include "ui/theme/Wording.h"

namespace redoweave::ui {

/// The sites of the nodes that have this `site`: one, or with a placeholder, one for each member.
std::vector<std::string> sitesWrittenAs(const Topology& topology, const std::string& site);

/// How one site is doing, or several together.
struct SiteStates {
    Mark mark; ///< Without a word where nothing is known.
    QStringList unreachable;
    QStringList revisions; ///< Each once.
    QStringList outOfStep; ///< Those that run another revision than this machine.
    QStringList details;

    /// All of it, in lines.
    [[nodiscard]] QString text() const;
};

SiteStates statesOf(const Snapshot& snapshot, const std::vector<std::string>& sites);

} // namespace redoweave::ui
