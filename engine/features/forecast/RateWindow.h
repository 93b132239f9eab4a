#pragma once

#include "engine/api/Snapshot.h"

#include <deque>

namespace redoweave {

/// Estimates a stream's rate from its totals over the last 300 samples. Not thread-safe.
class RateWindow {
public:
    /// Samples the stream's totals; call it about once a second. The growth since the last call counts only if that
    /// time was `ordinary`: no copy, no catch-up and no stall of the producer.
    void add(Time time, std::uint64_t messages, std::uint64_t bytes, bool ordinary);

    /// Nothing if the samples are too few, hold too few changes, or are dominated by one burst. Zero once the stream
    /// has been silent for much longer than its usual gaps.
    [[nodiscard]] std::optional<Rate> rate() const;

private:
    struct Span {
        double seconds = 0;
        Rate growth;
    };

    /// The index of the span in which the present load begins.
    [[nodiscard]] std::size_t onset() const;

    std::deque<Span> m_spans;
    std::optional<Time> m_time;
    Rate m_totals;
};

} // namespace redoweave
