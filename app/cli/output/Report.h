#pragma once

#include "engine/api/Client.h"
#include "engine/runtime/commands/BarrierCommands.h"

namespace redoweave::cli {

/// A line for each alert, and for each site, element or origin whose condition has a notice.
std::vector<std::string> troublesIn(const Snapshot& snapshot);

/// Lists the elements that a barrier waits for, each with the switch or the schedule window that holds it up.
std::string awaitedIn(const BarrierState& state, const Snapshot& snapshot);

/// Prints a running engine's new events and the progress of its copies, from each snapshot given to follow(). The
/// destructor erases the progress line. Main thread only.
class EventPrinter {
public:
    EventPrinter() = default;
    ~EventPrinter();
    EventPrinter(const EventPrinter&) = delete;
    EventPrinter& operator=(const EventPrinter&) = delete;

    void follow(const Snapshot& snapshot);

private:
    void showProgress(const Snapshot& snapshot);

    std::uint64_t m_lastEvent = 0;
    std::string m_progress;
    Time m_nextProgressLine;
};

} // namespace redoweave::cli
