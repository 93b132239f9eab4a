#include "ui/features/history/ChartTimeline.h"

#include "ui/session/Workspace.h"

#include <cmath>

namespace redoweave::ui {
namespace {

constexpr double pointsInSpan = 360;
/// The limit for all series together, so that a large topology's answer stays small.
constexpr double mostPoints = 250'000;
/// Without recent samples, the fetched history counts as complete for this long.
constexpr double idleSeconds = 60;
/// The stored history and the recent samples are joined unless more than this many seconds lie between them.
constexpr double longestJoinedGap = 3;

Time timeOf(double seconds) {
    return Time(std::chrono::seconds(std::llround(seconds)));
}

} // namespace

ChartTimeline::ChartTimeline(Workspace& workspace) : m_workspace(workspace), m_request(workspace.monitor()) {
    connect(&workspace.document(), &Document::replaced, this, [this] {
        m_request.cancel();
        m_stored.clear();
        m_storedLength = 0;
        m_failure.reset();
        goLive();
    });
}

double ChartTimeline::now() const {
    const Snapshot& snapshot = m_workspace.snapshot();
    return seconds((snapshot.running ? snapshot.time : Clock::system().now()).time_since_epoch());
}

TimeSpan ChartTimeline::span() const {
    const double end = m_end.value_or(now());
    return {end - m_length, end};
}

void ChartTimeline::endAt(double end) {
    const double present = now();
    end = std::max(end, present - lengths.back() + m_length);
    m_end = end < present - m_length / 500 ? std::optional(end) : std::nullopt;
    emit changed();
}

void ChartTimeline::setLength(double length) {
    const double middle = span().to - m_length / 2;
    m_length = length;
    endAt(isLive() ? now() : middle + length / 2);
}

void ChartTimeline::show(TimeSpan span) {
    m_length = std::clamp(span.length(), 10.0, lengths.back());
    endAt(span.to);
}

void ChartTimeline::zoom(int steps, double around) {
    const auto* next =
        steps > 0 ? std::ranges::lower_bound(lengths, m_length) : std::ranges::upper_bound(lengths, m_length);
    const std::ptrdiff_t index = next - lengths.begin() - steps - (steps > 0 ? 0 : 1);
    if (index >= 0 && index < std::ssize(lengths)) {
        const double after = (span().to - around) / m_length;
        m_length = lengths[static_cast<std::size_t>(index)];
        endAt(around + after * m_length);
    }
}

void ChartTimeline::pan(double seconds) {
    endAt(span().to + seconds);
}

void ChartTimeline::goLive() {
    m_end.reset();
    emit changed();
}

void ChartTimeline::fetch() {
    const TimeSpan shown = span();
    const std::optional<double> ours = m_workspace.history().start();
    if (!m_workspace.monitor().hasState() || isFetching() || (ours && *ours <= shown.from)) {
        return;
    }
    const double needed = std::min(shown.to, ours.value_or(now() - idleSeconds));
    if (m_storedLength == m_length && m_storedSpan.from <= shown.from && m_storedSpan.to >= needed) {
        return;
    }
    // Half as much again on either side lets a drag show something at once.
    const double margin = isLive() ? 0 : m_length / 2;
    const TimeSpan asked{shown.from - margin, std::min(shown.to + margin, now())};
    const Snapshot& snapshot = m_workspace.monitor().totals();
    const auto series =
        static_cast<double>(6 * (snapshot.propagations.size() + snapshot.applies.size() + snapshot.clients.size()) + 1);
    const double points = std::clamp(mostPoints / series, 60.0, pointsInSpan * asked.length() / m_length);
    m_request.ask(
        command::ReadHistory{timeOf(asked.from - 1), timeOf(asked.to + 1), static_cast<std::uint64_t>(points)},
        [this, asked, points, length = m_length](JobResult<std::vector<Series>> outcome) {
            m_stored.clear();
            for (Series& one : outcome.value) {
                SeriesKey key{one.metric, one.element, one.origin};
                m_stored.emplace(std::move(key), std::move(one));
            }
            m_storedSpan = asked;
            m_storedLength = length;
            m_storedBucket = std::max(asked.length() / points, 1.0);
            m_failure = outcome.failure;
            emit changed();
        });
}

double ChartTimeline::peak(const SeriesKey& key) const {
    const TimeSpan shown = span();
    const RecentHistory& history = m_workspace.history();
    double highest = history.peak(key, shown);
    const double until = std::min(history.start().value_or(shown.to), shown.to);
    if (const auto stored = m_stored.find(key); stored != m_stored.end() && until > shown.from) {
        const Series& series = stored->second;
        const auto placeOf = [&](double time) {
            const auto place = std::lower_bound(series.times.begin(), series.times.end(), timeOf(time));
            return std::min(static_cast<std::size_t>(place - series.times.begin()), series.values.size());
        };
        std::size_t first = placeOf(shown.from);
        if (first > 0 && first <= series.seconds.size() &&
            series.times[first - 1] + std::chrono::seconds(series.seconds[first - 1]) > timeOf(shown.from)) {
            --first;
        }
        for (const std::size_t last = placeOf(until); first < last; ++first) {
            highest = std::max(highest, series.values[first]);
        }
    }
    return highest;
}

std::vector<ChartPoint> ChartTimeline::line(const SeriesKey& key) const {
    const TimeSpan shown = span();
    const RecentHistory& history = m_workspace.history();
    const double bucket = m_length / pointsInSpan;
    const double ours = history.start().value_or(now());
    std::vector<ChartPoint> points;
    if (const auto stored = m_stored.find(key); stored != m_stored.end() && ours > shown.from) {
        points = lineOf(stored->second, std::min(ours, shown.to + 2 * m_storedBucket), m_storedBucket);
        const auto first =
            std::ranges::partition_point(points, [&](const ChartPoint& point) { return point.time < shown.from; });
        points.erase(points.begin(), first == points.begin() || first == points.end() ? first : std::prev(first));
    }
    const std::vector<ChartPoint> recent = history.series(key, shown, bucket);
    if (!points.empty() && !recent.empty() &&
        (points.back().time < ours - longestJoinedGap || recent.front().time > ours + bucket + longestJoinedGap)) {
        points.push_back({(points.back().time + recent.front().time) / 2, std::nan("")});
    }
    return concatenated(std::move(points), recent);
}

} // namespace redoweave::ui
