#include "engine/queue/ThroughputMeter.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace redoweave {
namespace {

/// Beyond these amounts, the sums decay exponentially.
constexpr double keptSteps = 32;
constexpr double keptMessages = 1e6;
constexpr double fewestSteps = 4;
/// A longer stall was an outage or a pause, and does not count as work.
constexpr auto longestStall = std::chrono::seconds(5);

} // namespace

void ThroughputMeter::begin() {
    const auto now = std::chrono::steady_clock::now();
    if (!std::exchange(m_stalled, false) || now - m_start > longestStall) {
        m_start = now;
    }
    m_step = {};
    m_copied = false;
}

void ThroughputMeter::count(const Chunk& taken, const Chunk& passed) {
    const auto addTo = [](Rate& sum, const Chunk& chunk) {
        sum.messages += static_cast<double>(chunk.header().messages);
        sum.bytes += static_cast<double>(chunk.bytes().size());
    };
    addTo(m_step.taken, taken);
    addTo(m_step.passed, passed);
    m_copied = m_copied || taken.header().copy;
}

void ThroughputMeter::end() {
    if (m_step.taken.messages > 0) {
        const auto now = std::chrono::steady_clock::now();
        m_step.busy = std::chrono::duration_cast<Duration>(now - std::exchange(m_start, now));
        add(m_copied ? Work() : m_step);
    }
}

void ThroughputMeter::add(const Work& work) {
    if (work.taken.messages <= 0 || work.busy <= Duration(0)) {
        return;
    }
    const std::scoped_lock lock(m_mutex);
    const auto bits = static_cast<std::size_t>(std::bit_width(static_cast<std::uint64_t>(work.taken.bytes)));
    Sum& sum = m_sizes.at(std::min(bits, m_sizes.size() - 1));
    const double kept = sum.steps < keptSteps ? 1 : 1 - 1 / keptSteps;
    sum = {sum.steps * kept + 1, sum.messages * kept + work.taken.messages, sum.seconds * kept + seconds(work.busy)};

    const double weight = std::min(1.0, keptMessages / std::max(m_taken.messages, 1.0));
    m_taken = {m_taken.messages * weight + work.taken.messages, m_taken.bytes * weight + work.taken.bytes};
    m_passed = {m_passed.messages * weight + work.passed.messages, m_passed.bytes * weight + work.passed.bytes};
}

std::optional<Pace> ThroughputMeter::pace() const {
    const std::scoped_lock lock(m_mutex);
    Sum sum = m_sizes.back();
    const bool firm = sum.steps > 0;
    for (auto size = m_sizes.rbegin() + 1; !firm && size != m_sizes.rend() && sum.steps < fewestSteps; ++size) {
        sum = {sum.steps + size->steps, sum.messages + size->messages, sum.seconds + size->seconds};
    }
    if (!firm && sum.steps < fewestSteps) {
        return std::nullopt;
    }
    return Pace{sum.messages / sum.seconds,
                firm,
                {m_passed.messages / m_taken.messages, m_passed.bytes / std::max(m_taken.bytes, 1.0)}};
}

} // namespace redoweave
