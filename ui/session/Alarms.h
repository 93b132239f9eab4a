#pragma once

#include "engine/model/Snapshot.h"
#include "engine/topology/Topology.h"

#include <QString>

namespace redoweave::ui {

/// Both are plain text.
struct Alarm {
    QString title;
    QString detail;
};

/// Finds what is worth a notification, once for each episode: a failure, a target that verification finds wrong, an
/// alert about rules, or a propagation beyond one of its warning levels. An episode ends when half a minute has passed
/// without it, so a figure that hovers at its level is one.
class Alarms {
public:
    /// The episodes that begin with this snapshot. More than three are put together as one alarm.
    std::vector<Alarm> update(const Topology& topology, const Snapshot& snapshot);

private:
    enum class Kind { Failure, Lag, Backlog, Verification, Rules };

    std::map<std::pair<std::string, Kind>, Time> m_lastSeen;
};

} // namespace redoweave::ui
