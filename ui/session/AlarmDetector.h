#pragma once

#include "engine/api/Snapshot.h"
#include "engine/topology/Topology.h"

#include <QString>

namespace redoweave::ui {

/// The text of a desktop notification. Both fields are plain text.
struct Alarm {
    QString title;
    QString detail;
};

/// Finds the alarms in successive snapshots: a failure, a failed verification, a rule alert, or a propagation beyond a
/// warning level. Each is reported once per episode. An episode ends after 30 seconds without the condition, so a
/// figure that hovers at its level raises one alarm.
class AlarmDetector {
public:
    /// Returns the alarms whose episodes begin with this snapshot. More than three are merged into one.
    std::vector<Alarm> update(const Topology& topology, const Snapshot& snapshot);

private:
    enum class Kind { Failure, Lag, Backlog, Verification, Rules };

    std::map<std::pair<std::string, Kind>, Time> m_lastSeen;
};

} // namespace redoweave::ui
