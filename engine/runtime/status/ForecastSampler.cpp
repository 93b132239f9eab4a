#include "engine/runtime/status/ForecastSampler.h"

namespace redoweave {

void ForecastSampler::sample(const StageGraph& graph, const Snapshot& snapshot) {
    struct StreamSample {
        OriginLane::Totals totals;
        bool running = true;
        std::uint64_t copies = 0;
    };
    std::map<std::string, StreamSample> readings;
    for (const auto& [name, capture] : graph.captures) {
        const OriginLane::Totals totals = capture.lane().totals();
        const State state = entryOrDefault(snapshot.captures, name).condition.state;
        // A copy takes an SCN, and is no transaction of the source.
        readings[name] = {totals, state == State::Running, totals.scn - totals.transactions};
    }
    std::map<std::string, std::uint64_t> diskFree;
    for (const auto& [queue, enqueuer] : graph.enqueuers) {
        readings[queue] = {enqueuer.lane().totals(), !enqueuer.lane().full()};
        std::error_code failure;
        const std::filesystem::space_info space =
            std::filesystem::space(enqueuer.lane().config().file.parent_path(), failure);
        if (!failure) {
            diskFree[queue] = space.available;
        }
    }

    const std::scoped_lock lock(m_mutex);
    m_diskFree = std::move(diskFree);
    std::erase_if(m_streams, [&](const auto& stream) { return !readings.contains(stream.first); });
    for (const auto& [name, reading] : readings) {
        StreamMeter& stream = m_streams[name];
        stream.window.add(snapshot.time, reading.totals.messages, reading.totals.bytes,
                          reading.running && stream.running && reading.copies == stream.copies);
        stream.running = reading.running;
        stream.copies = reading.copies;
    }
}

void ForecastSampler::addTo(Snapshot& snapshot) const {
    const std::scoped_lock lock(m_mutex);
    for (const auto& [name, stream] : m_streams) {
        if (const auto capture = snapshot.captures.find(name); capture != snapshot.captures.end()) {
            capture->second.rate = stream.window.rate();
        } else if (const auto queue = snapshot.queues.find(name); queue != snapshot.queues.end()) {
            queue->second.rate = stream.window.rate();
        }
    }
    for (const auto& [name, bytes] : m_diskFree) {
        if (const auto queue = snapshot.queues.find(name); queue != snapshot.queues.end()) {
            queue->second.diskFree = bytes;
        }
    }
}

} // namespace redoweave
