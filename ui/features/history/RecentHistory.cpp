#include "ui/features/history/RecentHistory.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace redoweave::ui {
namespace {

constexpr double keptSeconds = 180;
constexpr double rateSeconds = 2;
constexpr double shortestStep = 0.1;
constexpr double longestStep = 10;
constexpr float none = std::numeric_limits<float>::quiet_NaN();

} // namespace

void RecentHistory::record(const Snapshot& snapshot) {
    const double now = seconds(snapshot.time.time_since_epoch());
    if (snapshot.running && now < m_latest - longestStep) {
        *this = RecentHistory(); // The clock was set back, so the samples lie in the future.
    }
    if (!snapshot.running || now > m_latest + longestStep) {
        m_interrupted = true;
        m_counts.clear();
    }
    if (!snapshot.running || now < m_latest + shortestStep) {
        return;
    }
    m_latest = now;
    m_ticks.push_back({now, std::exchange(m_interrupted, false)});
    while (m_ticks.front().time < now - keptSeconds) {
        m_ticks.pop_front();
    }
    for (auto& [key, track] : m_tracks) {
        track.push_back(none);
    }
    for (MetricSample& reading : samplesOf(snapshot)) {
        if (reading.key.metric == Metric::Rate) {
            // An apply's count is in its target, so it jumps when that is first read.
            const auto apply = snapshot.applies.find(reading.key.element);
            const auto atStart =
                static_cast<double>(apply != snapshot.applies.end() ? apply->second.messagesAtStart.value_or(0) : 0);
            std::erase_if(m_counts[reading.key.element],
                          [&](const ChartPoint& point) { return point.value < atStart; });
            count(reading.key.element, reading.value);
            reading.value = rateOf(reading.key.element);
        }
        m_tracks.try_emplace(std::move(reading.key), 1).first->second.back() = static_cast<float>(reading.value);
    }
    for (auto& [key, track] : m_tracks) {
        while (!track.empty() && (track.size() > m_ticks.size() || std::isnan(track.front()))) {
            track.pop_front();
        }
    }
    std::erase_if(m_tracks, [](const auto& track) { return track.second.empty(); });
    std::erase_if(m_counts, [now](const auto& counts) { return counts.second.back().time < now; });
}

void RecentHistory::count(const std::string& element, double messages) {
    std::deque<ChartPoint>& counts = m_counts[element];
    if (!counts.empty() && messages < counts.back().value) {
        counts.clear();
    }
    counts.push_back({m_latest, messages});
    while (counts.size() > 2 && counts[1].time <= m_latest - rateSeconds) {
        counts.pop_front();
    }
}

std::vector<ChartPoint> RecentHistory::series(const SeriesKey& key, TimeSpan span, double bucket) const {
    const auto track = m_tracks.find(key);
    if (track == m_tracks.end()) {
        return {};
    }
    const auto oldest = m_ticks.end() - static_cast<std::ptrdiff_t>(track->second.size());
    auto tick = std::partition_point(oldest, m_ticks.end(), [&](const Tick& one) { return one.time < span.from; });
    if (tick != oldest && tick != m_ticks.end()) {
        --tick; // So that the line reaches the edge.
    }
    std::vector<ChartPoint> points;
    bool broken = false;
    double inBucket = 0;
    double bucketEnd = 0;
    for (auto value = track->second.begin() + (tick - oldest); tick != m_ticks.end() && tick->time <= span.to;
         ++tick, ++value) {
        broken = broken || tick->afterGap || std::isnan(*value);
        if (std::isnan(*value)) {
            continue;
        }
        const ChartPoint point{tick->time, *value};
        if (broken && !points.empty()) {
            points.push_back({(points.back().time + point.time) / 2, none});
        }
        if (std::exchange(broken, false) || points.empty() || point.time >= bucketEnd) {
            // Buckets are fixed in time, so that a line keeps its shape as it scrolls.
            bucketEnd = (std::floor(point.time / bucket) + 1) * bucket;
            inBucket = 1;
            points.push_back(point);
        } else if (key.metric == Metric::Rate) {
            points.back() = {point.time, points.back().value + (point.value - points.back().value) / ++inBucket};
        } else if (point.value >= points.back().value) {
            points.back() = point;
        }
    }
    return points;
}

double RecentHistory::peak(const SeriesKey& key, TimeSpan span) const {
    const auto track = m_tracks.find(key);
    if (track == m_tracks.end()) {
        return -1;
    }
    const auto oldest = m_ticks.end() - static_cast<std::ptrdiff_t>(track->second.size());
    const auto valueAt = [&](double time) {
        const auto tick = std::partition_point(oldest, m_ticks.end(), [&](const Tick& one) { return one.time < time; });
        return track->second.begin() + (tick - oldest);
    };
    float highest = -1;
    std::for_each(valueAt(span.from), valueAt(std::nextafter(span.to, span.to + 1)),
                  [&](float value) { highest = value > highest ? value : highest; });
    return highest;
}

double RecentHistory::rateOf(const std::string& element) const {
    const auto found = m_counts.find(element);
    if (found == m_counts.end() || found->second.size() < 2) {
        return 0;
    }
    const std::deque<ChartPoint>& counts = found->second;
    return (counts.back().value - counts.front().value) /
           std::max(counts.back().time - counts.front().time, rateSeconds);
}

std::optional<double> RecentHistory::start() const {
    return m_ticks.empty() ? std::nullopt : std::optional(m_ticks.front().time);
}

std::vector<ChartPoint> lineOf(const Series& series, double until, double bucket) {
    std::vector<ChartPoint> points;
    const std::size_t count = std::min({series.times.size(), series.values.size(), series.seconds.size()});
    const auto startOf = [&](std::size_t i) { return i < count ? seconds(series.times[i].time_since_epoch()) : until; };
    bool joined = false;
    for (std::size_t i = 0; startOf(i) < until; ++i) {
        const double from = startOf(i);
        const double to = std::min(from + static_cast<double>(series.seconds[i]), until);
        // A short span is one point in its middle, and a long one is level between two.
        const double inset = std::min((to - from) / 2, bucket);
        if (!joined && !points.empty()) {
            points.push_back({(points.back().time + from) / 2, none});
        }
        points.push_back({joined ? from + inset : from, series.values[i]});
        joined = startOf(i + 1) <= to && to < until;
        if (const double last = joined ? to - inset : to; last > points.back().time) {
            points.push_back({last, series.values[i]});
        }
    }
    return points;
}

std::vector<TimeSpan> spansOf(const std::vector<ChartPoint>& line) {
    std::vector<TimeSpan> spans;
    bool open = false;
    for (const ChartPoint& point : line) {
        if (open && !std::isnan(point.value)) {
            spans.back().to = point.time;
        } else if (point.value > 0) {
            spans.push_back({point.time, point.time});
        }
        open = point.value > 0;
    }
    return spans;
}

std::optional<ChartPoint> pointAt(const std::vector<ChartPoint>& line, double time, double reach) {
    const auto next = std::ranges::partition_point(line, [time](const ChartPoint& point) { return point.time < time; });
    const bool hasNext = next != line.end() && !std::isnan(next->value);
    const bool hasLast = next != line.begin() && !std::isnan(std::prev(next)->value);
    if (!hasNext && !hasLast) {
        return std::nullopt;
    }
    const ChartPoint nearest =
        hasNext && (!hasLast || next->time - time < time - std::prev(next)->time) ? *next : *std::prev(next);
    if (std::abs(nearest.time - time) <= reach) {
        return nearest;
    }
    return hasNext && hasLast ? std::optional(ChartPoint{time, nearest.value}) : std::nullopt;
}

} // namespace redoweave::ui
