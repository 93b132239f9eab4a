#pragma once

#include "ui/document/Edits.h"

namespace redoweave::ui {

/// Why two nodes or further queues cannot be wired as things stand.
struct WireObstacle {
    QString why; ///< Empty when they can.
    /// The nodes that would have to stop forwarding for the wire to do. Empty where that is no remedy.
    std::vector<std::string> forwarders;
};

WireObstacle obstacleToWire(const Topology& topology, const std::string& from, const std::string& to);

/// Adds a propagation, and the capture and apply that it needs. Returns its name.
std::string addWire(Topology& topology, const std::string& from, const std::string& to);

/// The nodes with an apply that must stop forwarding so that no changes arrive twice. Empty where none do arrive twice,
/// or where that would not help.
std::vector<std::string> forwardersToStop(Topology topology);
void stopForwarding(Topology& topology, const std::vector<std::string>& nodes);

} // namespace redoweave::ui
