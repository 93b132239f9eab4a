#pragma once

#include "engine/model/Snapshot.h"

#include <deque>

namespace redoweave::ui {

enum class Metric { Backlog, Lag, Rate };

/// Times are seconds since 1970. A value that is not a number marks a gap.
struct ChartPoint {
    double time = 0;
    double value = 0;
};

struct TimeSpan {
    double from = 0;
    double to = 0;
};

/// What the charts show of each propagation, in bounded memory: every sample of the last quarter of an hour, and
/// before that the peaks of each ten seconds, for a day.
class History {
public:
    /// The snapshot of a stopped topology begins a gap.
    void record(const Snapshot& snapshot);

    /// At most about `limit` points, with peaks and gaps kept.
    [[nodiscard]] std::vector<ChartPoint> series(const std::string& propagation, Metric metric, TimeSpan span,
                                                 int limit) const;
    [[nodiscard]] std::vector<TimeSpan> disabledSpans(const std::string& propagation, TimeSpan span) const;
    /// Messages a second through a capture, propagation or apply, over the last two seconds.
    [[nodiscard]] double rateOf(const std::string& element) const;

    [[nodiscard]] std::size_t sampleCount() const;

private:
    struct Sample {
        double time = 0;
        float backlog = 0;
        float lag = 0;
        float rate = 0;
        bool disabled = false;
        bool afterGap = false;
    };

    struct Track {
        std::deque<Sample> thinned;
        std::deque<Sample> recent;
    };

    void count(const std::string& element, std::uint64_t messages);
    static void thin(Track& track, double now);
    /// In order, beginning with the last sample before the span so that a line reaches the edge.
    void visit(const std::string& propagation, TimeSpan span, const std::function<void(const Sample&)>& visitor) const;

    std::map<std::string, Track> m_tracks;
    std::map<std::string, std::deque<ChartPoint>> m_counts;
    double m_latest = 0;
    bool m_interrupted = true;
};

} // namespace redoweave::ui
