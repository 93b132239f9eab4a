#pragma once

#include "engine/api/Snapshot.h"

#include <algorithm>

namespace redoweave {

/// Exponential back-off for an operation that keeps failing. The pause doubles, up to 2 s for a transient cause and up
/// to 30 s for one that needs someone to act. Not thread-safe.
class BackOff {
public:
    /// Records a failure and schedules the next try. Returns the condition to show.
    const Condition& failed(Notice notice, Time now) {
        const bool transient = notice.nature() == Nature::Transient;
        m_pause = transient ? std::clamp<Duration>(m_pause * 2, 50ms, 2s) : std::clamp<Duration>(m_pause * 2, 1s, 30s);
        m_nextTry = Steady::now() + m_pause;
        return m_condition.emplace(
            Condition{transient ? State::Retrying : State::Failed, std::move(notice), Retry{++m_count, now + m_pause}});
    }
    void succeeded() { *this = {}; }
    /// Makes the next try due now.
    void hurry() { m_nextTry = {}; }

    /// How long until the next try. Zero or less when it is due.
    [[nodiscard]] Duration left() const { return std::chrono::ceil<Duration>(m_nextTry - Steady::now()); }
    /// Absent unless the last try failed.
    [[nodiscard]] const std::optional<Condition>& condition() const { return m_condition; }

private:
    Duration m_pause{0};
    std::uint64_t m_count = 0;
    Steady::time_point m_nextTry;
    std::optional<Condition> m_condition;
};

} // namespace redoweave
