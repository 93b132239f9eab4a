#pragma once

#include "ui/document/ElementEdits.h"

/// Adds propagations to a Topology value, and detects those that would deliver a change twice.
namespace redoweave::ui {

/// Why two nodes or further queues cannot be wired.
struct WireObstacle {
    QString why; ///< Empty if they can be wired.
    /// The nodes that must stop forwarding to allow the wire. Empty if that would not help.
    std::vector<std::string> forwarders;
};

WireObstacle obstacleToWire(const Topology& topology, const std::string& from, const std::string& to);

/// Adds a propagation, and the capture and apply that it needs. Returns its name.
std::string addWire(Topology& topology, const std::string& from, const std::string& to);

void stopForwarding(Topology& topology, const std::vector<std::string>& nodes);

} // namespace redoweave::ui
