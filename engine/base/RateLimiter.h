#pragma once

#include "engine/base/Clock.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

namespace redoweave {

/// A token bucket that holds a second's worth of bytes. A send may overdraw it, so that one of any size gets through;
/// the debt is then waited out. Not thread-safe.
class RateLimiter {
public:
    /// With no rate, it allows everything.
    explicit RateLimiter(std::optional<std::uint64_t> bytesPerSecond) : m_rate(bytesPerSecond) {}

    bool allows(Steady::time_point now) {
        if (!m_rate) {
            return true;
        }
        const auto rate = static_cast<double>(*m_rate);
        const std::chrono::duration<double> passed = now - std::exchange(m_filled, now).value_or(now);
        m_bytes = std::min(rate, m_bytes + rate * passed.count());
        return m_bytes >= 0;
    }
    void spend(std::size_t bytes) { m_bytes -= static_cast<double>(bytes); }

private:
    std::optional<std::uint64_t> m_rate;
    std::optional<Steady::time_point> m_filled;
    double m_bytes = 0;
};

} // namespace redoweave
