#pragma once

#include "engine/support/Clock.h"

#include <algorithm>
#include <deque>

namespace redoweave {

/// How far another machine's clock is ahead of ours, from the times in what it sends. The way here only makes it seem
/// less so, hence the largest of the latest readings.
class Skew {
public:
    void note(Time sent, Time received) {
        constexpr std::size_t kept = 16;
        m_readings.push_back(sent - received);
        if (m_readings.size() > kept) {
            m_readings.pop_front();
        }
    }

    /// 0 where the way here may be all that there is to it.
    [[nodiscard]] Duration ahead() const {
        const Duration most =
            m_readings.empty() ? Duration(0) : *std::max_element(m_readings.begin(), m_readings.end());
        return most < Duration(0) && most > -std::chrono::milliseconds(250) ? Duration(0) : most;
    }

private:
    std::deque<Duration> m_readings;
};

} // namespace redoweave
