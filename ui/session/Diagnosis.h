#pragma once

#include "engine/topology/Topology.h"
#include "ui/session/History.h"

#include <QString>

/// What a snapshot says about where replication is held up.
namespace redoweave::ui {

class Workspace;

struct SlowHop {
    std::string element;
    std::optional<double> lagSeconds; ///< Absent for a capture, which has no backlog to measure.
    State state = State::Running;
    QString cause;
};

/// The propagation or apply with the most lag, if that is a second or more; or else a capture that stands still.
std::optional<SlowHop> slowestHop(const Topology& topology, const Snapshot& snapshot, const History& history);

/// The propagations, applies and clients, here or further downstream, for which a queue keeps messages because they lag
/// or stand still. None where its messages are only on their way.
std::vector<std::string> holdersOf(const Topology& topology, const Snapshot& snapshot, const std::string& queue);
/// The same, and for a group's queue those of all its members.
std::vector<std::string> holdersOf(const Workspace& workspace, const std::string& queue);

/// The queue that a propagation alone keeps from draining while others read it too, so that a split would help.
std::optional<std::string> queueHeldOnlyBy(const Topology& topology, const Snapshot& snapshot,
                                           const std::string& propagation);

/// The names under which a snapshot shows a queue's shares for split propagations.
std::vector<std::string> splitQueuesOf(const Snapshot& snapshot, const std::string& queue);

/// A time of day, with its date unless that is today's.
QString clockText(Time time);

} // namespace redoweave::ui
