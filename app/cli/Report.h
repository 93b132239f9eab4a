#pragma once

#include "engine/runtime/Client.h"

namespace redoweave::cli {

/// A line for each element or origin whose state has a cause.
std::vector<std::string> troublesIn(const Snapshot& snapshot);

/// The elements that a barrier waits for, each with the switch or the window that holds it.
std::string awaitedIn(const BarrierState& state, const Snapshot& snapshot);

/// Follows an engine through its snapshots: a line for each event, and the progress of copies.
class Journal {
public:
    Journal() = default;
    ~Journal();
    Journal(const Journal&) = delete;
    Journal& operator=(const Journal&) = delete;

    void follow(const Snapshot& snapshot);

private:
    void showProgress(const Snapshot& snapshot);

    std::uint64_t m_lastEvent = 0;
    std::string m_progress;
    Time m_nextProgressLine;
};

} // namespace redoweave::cli
