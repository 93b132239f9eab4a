#pragma once

#include "engine/base/Clock.h"

#include <algorithm>
#include <deque>

namespace redoweave {

/// Estimates how far another machine's clock is ahead of ours, from the timestamps in its messages. Network delay can
/// only lower a reading, so the estimate is the largest of the last 16. Not thread-safe.
class ClockSkew {
public:
    void note(Time sent, Time received) {
        constexpr std::size_t kept = 16;
        m_readings.push_back(sent - received);
        if (m_readings.size() > kept) {
            m_readings.pop_front();
        }
    }

    /// 0 if the other clock seems behind by less than 250 ms, which network delay alone may explain.
    [[nodiscard]] Duration ahead() const {
        const Duration most =
            m_readings.empty() ? Duration(0) : *std::max_element(m_readings.begin(), m_readings.end());
        return most < Duration(0) && most > -std::chrono::milliseconds(250) ? Duration(0) : most;
    }

private:
    std::deque<Duration> m_readings;
};

} // namespace redoweave
