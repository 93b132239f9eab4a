#pragma once

#include "engine/base/Error.h"
#include "engine/base/notices/Comparisons.h"

#include <chrono>
#include <functional>
#include <utility>

namespace redoweave::comparing {

/// Aborts a verification's read that has lasted 250 ms, as soon as it blocks another connection. Used by one thread.
class ContentionGuard {
public:
    /// With a null `someoneWaits`, the read is never aborted.
    ContentionGuard(std::string node, std::function<bool()> someoneWaits)
        : m_node(std::move(node)), m_someoneWaits(std::move(someoneWaits)) {}

    /// Throws Error to abort the read. Cheap enough to call for every few rows.
    void check() {
        if (m_someoneWaits && Steady::now() >= m_next) {
            if (m_someoneWaits()) {
                throw Error(notices::verificationGaveWay(m_node));
            }
            m_next = Steady::now() + period;
        }
    }

private:
    using Steady = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds period{250};

    std::string m_node;
    std::function<bool()> m_someoneWaits;
    Steady::time_point m_next = Steady::now() + period;
};

} // namespace redoweave::comparing
