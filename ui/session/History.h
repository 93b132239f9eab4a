#pragma once

#include "engine/runtime/history/Readings.h"

#include <deque>

namespace redoweave::ui {

using Metric = Series::Metric;

/// Times are seconds since 1970. A value that is not a number marks a gap.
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

/// Every snapshot's figures for the last three minutes. What is older, the engine has stored: see Timeline.
class History {
public:
    /// The snapshot of a stopped topology begins a gap.
    void record(const Snapshot& snapshot);

    /// About one point for each `bucket` seconds: the peak or, for a rate, the mean. Gaps are kept.
    [[nodiscard]] std::vector<ChartPoint> series(const SeriesKey& key, TimeSpan span, double bucket) const;
    /// The highest sample in a span, or -1 with none.
    [[nodiscard]] double peak(const SeriesKey& key, TimeSpan span) const;
    /// Messages a second through a capture, propagation or apply, over the last two seconds.
    [[nodiscard]] double rateOf(const std::string& element) const;
    /// The time of the oldest sample.
    [[nodiscard]] std::optional<double> start() const;

    [[nodiscard]] std::size_t sampleCount() const;

private:
    struct Tick {
        double time = 0;
        bool afterGap = false;
    };

    void count(const std::string& element, double messages);

    std::deque<Tick> m_ticks;
    std::map<SeriesKey, std::deque<float>> m_tracks; ///< Each ends with the last tick.
    std::map<std::string, std::deque<ChartPoint>> m_counts;
    double m_latest = 0;
    bool m_interrupted = true;
};

/// The stored spans of a series as a line, up to the time `until`. `bucket` is about the length of a span.
std::vector<ChartPoint> lineOf(const Series& series, double until, double bucket);

/// Where a line of zeros and ones is one.
std::vector<TimeSpan> spansOf(const std::vector<ChartPoint>& line);

/// The point that stands for a time, unless that lies in a gap or over `reach` beyond an end.
std::optional<ChartPoint> pointAt(const std::vector<ChartPoint>& line, double time, double reach);

} // namespace redoweave::ui
