#pragma once

#include "engine/inspect/forecast/RateWindow.h"
#include "engine/runtime/Network.h"

namespace redoweave {

/// Measures what a forecast needs of a site: how fast each stream grows, and the room on its disks. Thread-safe.
class Gauges {
public:
    /// Call it about once a second.
    void sample(const Network& network, const Snapshot& snapshot);
    void addTo(Snapshot& snapshot) const;

private:
    struct Stream {
        RateWindow window;
        std::uint64_t copies = 0;
        bool running = false;
    };

    mutable std::mutex m_mutex;
    std::map<std::string, Stream> m_streams;         ///< By capture, or by the queue that users enqueue on.
    std::map<std::string, std::uint64_t> m_diskFree; ///< By queue.
};

} // namespace redoweave
