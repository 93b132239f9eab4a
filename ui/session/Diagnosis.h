#pragma once

#include "engine/topology/Topology.h"
#include "ui/features/history/RecentHistory.h"

#include <QString>

/// Works out from a snapshot where replication is held up, and why.
namespace redoweave::ui {

class Workspace;

struct Holdup {
    std::string element;
    std::optional<double> lagSeconds; ///< Absent where nothing is known to wait.
    State state = State::Running;
    QString cause;
};

/// What most needs the operator: a failure, then a retry, a capture that stands still, a target that is wrong, the
/// most lag from a second up, and last what is merely switched off. Nullopt if all is well or no engine runs.
std::optional<Holdup> worstHoldup(const Topology& topology, const Snapshot& snapshot, const RecentHistory& history);

/// The propagations, applies and clients, at `queue` or downstream, whose lag or standstill makes it retain messages.
/// Empty if its messages are merely in transit.
std::vector<std::string> holdersOf(const Topology& topology, const Snapshot& snapshot, const std::string& queue);
/// As above. For a group's queue, returns the holders of all members.
std::vector<std::string> holdersOf(const Workspace& workspace, const std::string& queue);

/// The shared queue that only `propagation` keeps from draining, so that splitting it off would help.
std::optional<std::string> queueHeldOnlyBy(const Topology& topology, const Snapshot& snapshot,
                                           const std::string& propagation);

/// The snapshot's names for the queues that were split off from `queue`.
std::vector<std::string> splitQueuesOf(const Snapshot& snapshot, const std::string& queue);

/// A time of day, with its date unless that is today's.
QString clockText(Time time);

} // namespace redoweave::ui
