#pragma once

#include "engine/api/Snapshot.h"

#include <deque>
#include <mutex>

namespace redoweave {

/// A bounded in-memory log of the latest events of one run of the engine. `clock` must outlive it. Thread-safe.
class EventLog {
public:
    explicit EventLog(const Clock& clock) : m_clock(clock) {}

    void add(const std::string& element, std::optional<State> state, std::optional<Notice> notice) {
        const std::scoped_lock lock(m_mutex);
        m_events.push_back({++m_count, m_clock.now(), element, state, std::move(notice)});
        if (m_events.size() > capacity) {
            m_events.pop_front();
        }
    }

    [[nodiscard]] std::vector<Event> latest() const {
        const std::scoped_lock lock(m_mutex);
        return {m_events.begin(), m_events.end()};
    }

    [[nodiscard]] const Clock& clock() const { return m_clock; }

private:
    static constexpr std::size_t capacity = 300;

    const Clock& m_clock;
    mutable std::mutex m_mutex;
    std::deque<Event> m_events;
    std::uint64_t m_count = 0;
};

} // namespace redoweave
