#include "ui/session/History.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace redoweave::ui {
namespace {

constexpr double recentSeconds = 15 * 60;
constexpr double thinnedStep = 10;
constexpr double keptSeconds = 24 * 3600;
constexpr double rateSeconds = 2;
constexpr double shortestStep = 0.1;
constexpr double longestStep = 5;

} // namespace

void History::record(const Snapshot& snapshot) {
    const double now = seconds(snapshot.time.time_since_epoch());
    if (snapshot.running && now < m_latest - longestStep) {
        *this = History(); // The clock was set back, so what is kept lies in the future.
    }
    if (!snapshot.running || now > m_latest + longestStep) {
        m_interrupted = true;
        m_counts.clear();
    }
    if (!snapshot.running || now < m_latest + shortestStep) {
        return;
    }
    m_latest = now;
    for (const auto& [name, capture] : snapshot.captures) {
        count(name, capture.messages);
    }
    for (const auto& [name, apply] : snapshot.applies) {
        count(name, apply.messages);
    }
    for (const auto& [name, wire] : snapshot.propagations) {
        count(name, wire.messages);
        Track& track = m_tracks[name];
        track.recent.push_back({now, static_cast<float>(wire.backlog.messages),
                                static_cast<float>(wire.backlog.lagSeconds), static_cast<float>(rateOf(name)),
                                !wire.enabled, m_interrupted});
        thin(track, now);
    }
    std::erase_if(m_tracks, [&](const auto& track) { return !snapshot.propagations.contains(track.first); });
    m_interrupted = false;
}

void History::count(const std::string& element, std::uint64_t messages) {
    std::deque<ChartPoint>& counts = m_counts[element];
    const auto total = static_cast<double>(messages);
    if (!counts.empty() && total < counts.back().value) {
        counts.clear();
    }
    counts.push_back({m_latest, total});
    while (counts.size() > 2 && counts[1].time <= m_latest - rateSeconds) {
        counts.pop_front();
    }
}

void History::thin(Track& track, double now) {
    for (; track.recent.front().time < now - recentSeconds; track.recent.pop_front()) {
        const Sample& old = track.recent.front();
        if (track.thinned.empty() || old.time >= track.thinned.back().time + thinnedStep) {
            track.thinned.push_back(old);
            continue;
        }
        Sample& peak = track.thinned.back();
        peak.backlog = std::max(peak.backlog, old.backlog);
        peak.lag = std::max(peak.lag, old.lag);
        peak.rate = std::max(peak.rate, old.rate);
        peak.disabled = peak.disabled || old.disabled;
    }
    while (!track.thinned.empty() && track.thinned.front().time < now - keptSeconds) {
        track.thinned.pop_front();
    }
}

void History::visit(const std::string& propagation, TimeSpan span,
                    const std::function<void(const Sample&)>& visitor) const {
    const auto track = m_tracks.find(propagation);
    if (track == m_tracks.end()) {
        return;
    }
    for (const std::deque<Sample>* samples : {&track->second.thinned, &track->second.recent}) {
        auto sample = std::partition_point(samples->begin(), samples->end(),
                                           [&](const Sample& one) { return one.time < span.from; });
        if (sample != samples->begin() && sample != samples->end()) {
            --sample;
        }
        for (; sample != samples->end() && sample->time <= span.to; ++sample) {
            visitor(*sample);
        }
    }
}

std::vector<ChartPoint> History::series(const std::string& propagation, Metric metric, TimeSpan span, int limit) const {
    // Buckets are fixed in time, so that a line keeps its shape as it scrolls.
    const double bucket = (span.to - span.from) / std::max(limit, 1);
    std::vector<ChartPoint> points;
    visit(propagation, span, [&](const Sample& sample) {
        const float rateOrLag = metric == Metric::Rate ? sample.rate : sample.lag;
        const ChartPoint point{sample.time, metric == Metric::Backlog ? sample.backlog : rateOrLag};
        if (!points.empty() && sample.afterGap) {
            points.push_back({(points.back().time + point.time) / 2, std::numeric_limits<double>::quiet_NaN()});
            points.push_back(point);
        } else if (points.empty() || std::floor(point.time / bucket) > std::floor(points.back().time / bucket)) {
            points.push_back(point);
        } else if (point.value >= points.back().value) {
            points.back() = point;
        }
    });
    return points;
}

std::vector<TimeSpan> History::disabledSpans(const std::string& propagation, TimeSpan span) const {
    std::vector<TimeSpan> spans;
    bool open = false;
    visit(propagation, span, [&](const Sample& sample) {
        if (open && !sample.afterGap) {
            spans.back().to = sample.time;
        } else if (sample.disabled) {
            spans.push_back({sample.time, sample.time});
        }
        open = sample.disabled;
    });
    return spans;
}

double History::rateOf(const std::string& element) const {
    const auto found = m_counts.find(element);
    if (found == m_counts.end() || found->second.size() < 2) {
        return 0;
    }
    const std::deque<ChartPoint>& counts = found->second;
    return (counts.back().value - counts.front().value) /
           std::max(counts.back().time - counts.front().time, rateSeconds);
}

std::size_t History::sampleCount() const {
    std::size_t total = 0;
    for (const auto& [name, track] : m_tracks) {
        total += track.thinned.size() + track.recent.size();
    }
    return total;
}

} // namespace redoweave::ui
