#pragma once

#include "engine/base/Clock.h"

#include <algorithm>
#include <deque>

namespace redoweave::nats {

/// Decides how much may be in flight on one line, from what has lately got through. Not thread-safe.
///
/// The window is what arrived in the last round trip and one second, and a little more. While that keeps the line busy,
/// about two seconds of data queue on it, so that a ping or a command is never far behind. While it does not, the
/// window doubles with each round trip.
class LineMeter {
public:
    static constexpr std::size_t smallestFrame = 6U << 10U;
    static constexpr std::size_t largestWindow = 16U << 20U;

    /// A frame is lost whole when the line drops, so it should take under a second to pass. The receiver asks for
    /// several at a time, whatever their size.
    static std::size_t frameFor(std::size_t senders, std::size_t receivers) {
        const std::size_t carried = senders - std::min(senders, 2 * smallestFrame);
        return std::clamp<std::size_t>(std::min(carried / 2, receivers / 8), smallestFrame, 64U << 10U);
    }

    /// Goes on after a new connection as if there had been no gap.
    void resume(Duration roundTrip, Steady::time_point now) {
        m_span = 1s + roundTrip;
        const Steady::duration gap = m_arrivals.empty() ? Steady::duration() : now - m_arrivals.back().first;
        for (auto& [time, bytes] : m_arrivals) {
            time += gap + roundTrip;
        }
    }
    void forget() { forgetBefore(Steady::time_point::max()); }

    void count(std::size_t bytes, Steady::time_point now) {
        m_arrivals.emplace_back(now, bytes);
        m_bytes += bytes;
    }

    /// In bytes.
    std::size_t window(Steady::time_point now) {
        forgetBefore(now - m_span);
        return std::min(m_bytes + 2 * smallestFrame, largestWindow);
    }

    /// The window in messages, for a reader that cannot ask by size. Tiny messages raise it only so far, since large
    /// ones may follow.
    std::size_t credit(Steady::time_point now) {
        const std::size_t most = std::clamp<std::size_t>(window(now) / smallestFrame + 2, 32, 512);
        return std::min(m_arrivals.size() + 3, most);
    }

private:
    void forgetBefore(Steady::time_point time) {
        for (; !m_arrivals.empty() && m_arrivals.front().first < time; m_arrivals.pop_front()) {
            m_bytes -= m_arrivals.front().second;
        }
    }

    Duration m_span = 1s;
    std::deque<std::pair<Steady::time_point, std::size_t>> m_arrivals;
    std::size_t m_bytes = 0;
};

} // namespace redoweave::nats
