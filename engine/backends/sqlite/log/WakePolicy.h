#pragma once

#include "engine/base/Clock.h"

#include <algorithm>
#include <cstdint>

namespace redoweave::sqlite {

/// Decides when WalTailer wakes the miner. Each batch costs syncs here and at every target, which delay the
/// application's own, and a page that a batch changes often is written once. So a busy log is left to gather for up to
/// 150 ms, and a quiet one is mined at once. Not thread-safe: it runs under WalTailer's mutex.
class WakePolicy {
public:
    using Instant = Steady::time_point;

    void copied(std::uint64_t bytes, Instant now) {
        m_bytes += bytes;
        m_copied = now;
    }

    /// The miner has taken all that was copied.
    void taken(Instant now) {
        const double seconds = std::chrono::duration<double>(std::max<Instant::duration>(now - m_taken, brief)).count();
        const double share = (static_cast<double>(m_bytes) / seconds - quietRate) / (busyRate - quietRate);
        m_due = now + std::chrono::duration_cast<Duration>(longest * std::clamp(share, 0.0, 1.0));
        m_taken = now;
        m_bytes = 0;
    }

    [[nodiscard]] bool due(Instant now) const {
        return m_bytes > 0 && (now >= m_due || now - m_copied >= lull || m_bytes >= mostBytes);
    }

private:
    static constexpr double quietRate = 5e6; ///< In bytes of the log a second.
    static constexpr double busyRate = 50e6;
    static constexpr Duration longest = 150ms;
    static constexpr Duration brief = 10ms; ///< Too short to tell a rate from.
    static constexpr Duration lull = 25ms;
    static constexpr std::uint64_t mostBytes = 20U << 20U;

    std::uint64_t m_bytes = 0;
    Instant m_copied;
    Instant m_taken;
    Instant m_due;
};

} // namespace redoweave::sqlite
