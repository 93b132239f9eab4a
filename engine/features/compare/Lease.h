#pragma once

#include "engine/base/Error.h"
#include "engine/base/notices/Comparisons.h"

#include <atomic>
#include <chrono>

namespace redoweave::comparing {

/// Cancels a comparison's work when its caller stops polling, since that process may have died. Thread-safe.
class Lease {
public:
    void renew() { m_renewed = Steady::now(); }
    void revoke() { m_revoked = true; }
    [[nodiscard]] bool silentFor(std::chrono::seconds time) const { return Steady::now() - m_renewed.load() > time; }

    /// Throws Error once the lease is revoked, or has not been renewed for 40 s.
    void check() const {
        if (m_revoked || silentFor(std::chrono::seconds(40))) {
            throw Error(notices::comparisonEnded());
        }
    }

private:
    using Steady = std::chrono::steady_clock;

    std::atomic<Steady::time_point> m_renewed = Steady::now();
    std::atomic<bool> m_revoked = false;
};

} // namespace redoweave::comparing
