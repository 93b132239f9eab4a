#pragma once

#include "engine/api/EventLog.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// A snapshot's alerts: exceeded `warn_*` thresholds, the stages' own alerts, and what verification has found.
std::vector<Notice> alertsOf(const Topology& topology, const Snapshot& snapshot);

/// Adds an event when an alert is raised, and when an element's last alert ends. One thread at a time.
class AlertLog {
public:
    void follow(const std::vector<Notice>& alerts, EventLog& events);

private:
    std::vector<Notice> m_raised;
};

} // namespace redoweave
