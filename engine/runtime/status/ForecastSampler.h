#pragma once

#include "engine/features/forecast/RateWindow.h"
#include "engine/runtime/wiring/StageGraph.h"

namespace redoweave {

/// Samples what forecasts need of a site: each stream's growth rate, and each queue's free disk space. Thread-safe.
class ForecastSampler {
public:
    /// Call about once a second, and not while the graph is being rewired.
    void sample(const StageGraph& graph, const Snapshot& snapshot);
    void addTo(Snapshot& snapshot) const;

private:
    struct StreamMeter {
        RateWindow window;
        std::uint64_t copies = 0;
        bool running = false;
    };

    mutable std::mutex m_mutex;
    std::map<std::string, StreamMeter> m_streams;    ///< By capture, or by the queue that users enqueue on.
    std::map<std::string, std::uint64_t> m_diskFree; ///< By queue.
};

} // namespace redoweave
