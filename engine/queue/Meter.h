#pragma once

#include "engine/model/Chunk.h"
#include "engine/model/Snapshot.h"

#include <array>
#include <mutex>

namespace redoweave {

/// Learns how fast a subscriber can work from how long its steps take. A step has a fixed cost, such as a sync, so
/// small ones prove only a lower bound. The largest that it has seen count.
class Meter {
public:
    /// How much a step has taken from its lanes, and passed on.
    struct Work {
        Rate taken;
        Rate passed;
        Duration busy{0};
    };

    /// These are for the subscriber's own thread, which calls them around and in each step.
    void begin();
    void count(const Chunk& taken, const Chunk& passed);
    void count(Rate taken) { m_step.taken = m_step.passed = taken; }
    /// It has more to do and must wait for its link, so the time until the next step is work too.
    void stall() { m_stalled = true; }
    void end();

    /// These two are thread-safe.
    void add(const Work& work);
    /// Nothing before it has seen a few steps.
    [[nodiscard]] std::optional<Pace> pace() const;

private:
    struct Sum {
        double steps = 0;
        double messages = 0;
        double seconds = 0;
    };

    Work m_step;
    std::chrono::steady_clock::time_point m_start;
    bool m_stalled = false;
    bool m_copied = false; ///< A copy has a speed of its own, which says nothing of changes.

    mutable std::mutex m_mutex;
    std::array<Sum, 20> m_sizes; ///< By the number of bits in a step's bytes. The last has those of 512 KB and more.
    Rate m_taken;
    Rate m_passed;
};

} // namespace redoweave
