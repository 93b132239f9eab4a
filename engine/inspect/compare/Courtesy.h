#pragma once

#include "engine/support/Error.h"
#include "engine/support/notices/Comparisons.h"

#include <chrono>
#include <functional>
#include <utility>

namespace redoweave::comparing {

/// Ends a background read that has become long, as soon as it keeps someone else waiting. Used by one thread.
class Courtesy {
public:
    /// Without `someoneWaits`, it never ends the read.
    Courtesy(std::string node, std::function<bool()> someoneWaits)
        : m_node(std::move(node)), m_someoneWaits(std::move(someoneWaits)) {}

    /// Call it often. Throws Error.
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
