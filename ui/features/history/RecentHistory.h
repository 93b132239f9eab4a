#pragma once

#include "engine/features/history/MetricSamples.h"

#include <deque>

namespace redoweave::ui {

using Metric = Series::Metric;

/// A sample of a chart's line. `time` is in seconds since 1970, and a NaN value marks a gap.
struct ChartPoint {
    double time = 0;
    double value = 0;
};

struct TimeSpan {
    double from = 0;
    double to = 0;

    [[nodiscard]] double length() const { return to - from; }
    bool operator==(const TimeSpan&) const = default;
};

/// The metrics of every snapshot of the last three minutes, in memory. ChartTimeline adds the older, stored history.
class RecentHistory {
public:
    void record(const Snapshot& snapshot); ///< A snapshot of a stopped engine starts a gap.

    /// About one point for each `bucket` seconds: the peak or, for a rate, the mean. Gaps are kept.
    [[nodiscard]] std::vector<ChartPoint> series(const SeriesKey& key, TimeSpan span, double bucket) const;
    /// The highest sample in `span`, or -1 if there is none.
    [[nodiscard]] double peak(const SeriesKey& key, TimeSpan span) const;
    /// Messages a second through a capture, propagation or apply, over the last two seconds.
    [[nodiscard]] double rateOf(const std::string& element) const;
    /// The time of the oldest sample.
    [[nodiscard]] std::optional<double> start() const;

private:
    struct Tick {
        double time = 0;
        bool afterGap = false;
    };

    void count(const std::string& element, double messages);

    std::deque<Tick> m_ticks;
    std::map<SeriesKey, std::deque<float>> m_tracks; ///< Each track's last sample belongs to the last tick.
    std::map<std::string, std::deque<ChartPoint>> m_counts;
    double m_latest = 0;
    bool m_interrupted = true;
};

/// Converts a stored series to chart points, up to the time `until`. `bucket` is the usual seconds per stored span.
std::vector<ChartPoint> lineOf(const Series& series, double until, double bucket);

/// The time spans in which a line of zeros and ones is one.
std::vector<TimeSpan> spansOf(const std::vector<ChartPoint>& line);

/// The point nearest to `time`. Nullopt if `time` lies in a gap, or more than `reach` seconds beyond an end.
std::optional<ChartPoint> pointAt(const std::vector<ChartPoint>& line, double time, double reach);

} // namespace redoweave::ui
