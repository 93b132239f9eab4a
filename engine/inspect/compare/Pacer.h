#pragma once

#include "engine/support/Clock.h"

#include <mutex>

namespace redoweave::comparing {

/// Keeps background work to a small share of the time, by a rest after each piece of it. Thread-safe.
class Pacer {
public:
    explicit Pacer(const Clock& clock) : m_clock(clock) {}

    /// For work that has just ended. The rests of pieces that overlap add up.
    void charge(std::chrono::steady_clock::duration work) {
        const Time now = m_clock.now();
        const std::scoped_lock lock(m_mutex);
        m_until = (rests(now) ? m_until : now) + restPerWork * std::chrono::duration_cast<Duration>(work);
        m_charged = now;
    }

    [[nodiscard]] bool isResting() const {
        const Time now = m_clock.now();
        const std::scoped_lock lock(m_mutex);
        return rests(now);
    }

private:
    static constexpr int restPerWork = 32;

    /// A clock that has been set back ends the rest, which would otherwise last until it has caught up.
    [[nodiscard]] bool rests(Time now) const { return now < m_until && now + std::chrono::seconds(1) >= m_charged; }

    const Clock& m_clock;
    mutable std::mutex m_mutex;
    Time m_charged;
    Time m_until;
};

} // namespace redoweave::comparing
