#pragma once

#include "engine/model/EventLog.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// The topology's thresholds that a snapshot's elements are beyond, and what the verification of its targets has found.
std::vector<Notice> alertsOf(const Topology& topology, const Snapshot& snapshot);

/// Adds an event when an alert begins, and when an element's last one ends.
class AlertLog {
public:
    void follow(const std::vector<Notice>& alerts, EventLog& events);

private:
    std::vector<Notice> m_raised;
};

} // namespace redoweave
