#pragma once

#include "engine/topology/Topology.h"
#include "ui/theme/Wording.h"

namespace redoweave::ui {

/// Expands a node's `site` as written: to itself or, with a placeholder, to one site for each member.
std::vector<std::string> sitesWrittenAs(const Topology& topology, const std::string& site);

/// The reachability and revisions of one site, or of several combined, ready for display.
struct SiteStates {
    StatusMark mark; ///< Its word is empty if nothing is known.
    QStringList unreachable;
    QStringList revisions; ///< Without duplicates.
    QStringList outOfStep; ///< The sites that run another revision than this machine.
    QStringList details;

    [[nodiscard]] QString text() const; ///< All fields as lines of text.
};

SiteStates statesOf(const Snapshot& snapshot, const std::vector<std::string>& sites);

} // namespace redoweave::ui
