#pragma once

#include "engine/base/Clock.h"

#include <mutex>

namespace redoweave::comparing {

/// Limits background work to about 3% of the time: each piece of work is followed by a rest 32 times as long. It never
/// sleeps; callers ask isResting(). The clock must outlive it. Thread-safe.
class Pacer {
public:
    explicit Pacer(const Clock& clock) : m_clock(clock) {}

    /// Adds the rest for work that has just ended. The rests of overlapping pieces add up.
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

    /// A clock that was set back ends the rest, which would otherwise last until the clock had caught up.
    [[nodiscard]] bool rests(Time now) const { return now < m_until && now + std::chrono::seconds(1) >= m_charged; }

    const Clock& m_clock;
    mutable std::mutex m_mutex;
    Time m_charged;
    Time m_until;
};

} // namespace redoweave::comparing
