#pragma once

#include "engine/model/Snapshot.h"

#include <deque>

namespace redoweave {

/// The rate at which a stream has grown over its last few minutes.
class RateWindow {
public:
    /// Call it about once a second. What has come since the last call counts only where that was `ordinary`: no copy,
    /// no catch-up, and no time in which the producer stood still.
    void add(Time time, std::uint64_t messages, std::uint64_t bytes, bool ordinary);

    /// Nothing after too short a time or too few changes, or where one burst makes up most of it. Zero once the stream
    /// has been silent for much longer than its gaps were.
    [[nodiscard]] std::optional<Rate> rate() const;

private:
    struct Span {
        double seconds = 0;
        Rate growth;
    };

    /// The span in which the present load begins.
    [[nodiscard]] std::size_t onset() const;

    std::deque<Span> m_spans;
    std::optional<Time> m_time;
    Rate m_totals;
};

} // namespace redoweave
