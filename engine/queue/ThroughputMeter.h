#pragma once

#include "engine/api/Snapshot.h"
#include "engine/model/Chunk.h"

#include <array>
#include <mutex>

namespace redoweave {

/// Estimates a subscriber's top speed from the duration of its steps. A step has a fixed cost, such as a sync, so small
/// steps give only a lower bound, and the estimate uses the largest steps seen.
class ThroughputMeter {
public:
    /// How much a step has taken from its lanes, and passed on.
    struct Work {
        Rate taken;
        Rate passed;
        Duration busy{0};
    };

    /// begin(), count(), stall() and end() time one step. Only the subscriber's own thread may call them.
    void begin();
    void count(const Chunk& taken, const Chunk& passed);
    void count(Rate taken) { m_step.taken = m_step.passed = taken; }
    /// Says that the subscriber is waiting for its link, so the time until the next step counts as work.
    void stall() { m_stalled = true; }
    void end();

    /// add() and pace() are thread-safe.
    void add(const Work& work);
    /// Absent until a few steps, or one large one, have been measured.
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
    bool m_copied = false; ///< The step included a copy, whose speed says nothing about changes.

    mutable std::mutex m_mutex;
    std::array<Sum, 20> m_sizes; ///< By the number of bits in a step's bytes. The last has those of 512 KB and more.
    Rate m_taken;
    Rate m_passed;
};

} // namespace redoweave
