#include "engine/features/history/MetricsHistory.h"

#include "engine/features/FeatureContext.h"
#include "engine/features/history/HistoryFile.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

using history::HistoryFile;
using history::SeriesBlock;

struct Tier {
    std::int64_t step = 0;
    std::int64_t kept = 0;

    [[nodiscard]] std::int64_t blockSeconds() const { return step * std::int64_t{SeriesBlock::size}; }
};

constexpr std::int64_t hour = 3600;
/// Each tier takes every snapshot, so any one can answer a read alone. All blocks end on whole minutes.
constexpr std::array<Tier, 4> tiers{{{2, hour + 300}, {20, 7 * hour}, {120, 48 * hour}, {1800, 30 * 24 * hour}}};
constexpr std::int64_t longestStep = 10;
constexpr std::uint64_t mostPoints = 10'000;

std::int64_t secondOf(Time time) {
    return std::chrono::floor<std::chrono::seconds>(time).time_since_epoch().count();
}

/// The coarsest tier that is fine enough, or else the first that reaches back far enough.
std::size_t tierFor(std::int64_t bucket, std::int64_t age) {
    std::size_t tier = 0;
    while (tier + 1 < tiers.size() && (tiers[tier + 1].step <= bucket || tiers[tier].kept < age)) {
        ++tier;
    }
    return tier;
}

/// Thins one series' slots into buckets that are fixed in time, so that a chart keeps its shape as it scrolls.
class Downsampler {
public:
    void add(const SeriesBlock::TimeSlot& slot, double value, std::int64_t bucket, bool rate) {
        if (m_span.seconds > 0 && slot.from / bucket != m_span.from / bucket) {
            close(rate);
        }
        m_span = {m_span.seconds > 0 ? m_span.from : slot.from, slot.to, m_span.seconds + slot.seconds};
        m_value = rate ? m_value + value : std::max(m_value, value);
    }

    Series finish(const SeriesKey& key) {
        close(key.metric == Series::Metric::Rate);
        m_series.metric = key.metric;
        m_series.element = key.element;
        m_series.origin = key.origin;
        return std::move(m_series);
    }

    [[nodiscard]] bool isEmpty() const { return m_span.seconds == 0; }

private:
    void close(bool rate) {
        const double value = rate ? m_value / static_cast<double>(m_span.seconds) : m_value;
        if (!m_series.times.empty() && m_series.values.back() == value &&
            secondOf(m_series.times.back()) + m_series.seconds.back() == m_span.from) {
            m_series.seconds.back() += m_span.to - m_span.from;
        } else {
            m_series.times.emplace_back(std::chrono::seconds(m_span.from));
            m_series.values.push_back(value);
            m_series.seconds.push_back(m_span.to - m_span.from);
        }
        m_span = {};
        m_value = 0;
    }

    Series m_series;
    SeriesBlock::TimeSlot m_span;
    double m_value = 0;
};

std::vector<Series> downsample(const std::map<std::int64_t, std::string>& records, std::int64_t from, std::int64_t to,
                               std::int64_t bucket) {
    std::map<SeriesKey, Downsampler> downsamplers;
    for (const auto& [start, record] : records) {
        SeriesBlock block;
        try {
            block = SeriesBlock::decode(record, {});
        } catch (const Error&) {
            continue; // It shows as a gap.
        }
        for (const auto& [key, values] : block.series) {
            Downsampler& downsampler = downsamplers[key];
            for (std::size_t i = 0; i < SeriesBlock::size; ++i) {
                const SeriesBlock::TimeSlot& slot = block.spans[i];
                if (slot.seconds > 0 && values[i] >= 0 && slot.to > from && slot.from < to) {
                    downsampler.add(slot, values[i], bucket, key.metric == Series::Metric::Rate);
                }
            }
        }
    }
    std::vector<Series> all;
    for (auto& [key, downsampler] : downsamplers) {
        if (!downsampler.isEmpty()) {
            all.push_back(downsampler.finish(key));
        }
    }
    return all;
}

} // namespace

MetricsHistory::MetricsHistory(const std::filesystem::path& stateFolder) : m_file(stateFolder / "history.db") {}

MetricsHistory::~MetricsHistory() {
    record({}); // A stopped engine's snapshot ends the last second.
    save();
}

void MetricsHistory::record(const Snapshot& snapshot) noexcept {
    const std::scoped_lock lock(m_mutex);
    try {
        take(snapshot);
    } catch (const std::exception&) {
        m_latest.reset();
    }
}

void MetricsHistory::take(const Snapshot& snapshot) {
    const std::int64_t now = secondOf(snapshot.time);
    if (!snapshot.running || now < 0) {
        if (const std::optional<std::int64_t> last = std::exchange(m_latest, std::nullopt);
            last && !m_pending.empty()) {
            store(*last, *last + 1);
        }
        return;
    }
    std::map<std::string, double> counts;
    for (const MetricSample& sample : samplesOf(snapshot)) {
        double& pending = m_pending[sample.key];
        if (sample.key.metric != Series::Metric::Rate) {
            pending = std::max(pending, sample.value);
            continue;
        }
        // An apply's count is in its target, so it jumps when that is first read.
        const auto apply = snapshot.applies.find(sample.key.element);
        const double atStart =
            apply != snapshot.applies.end() ? static_cast<double>(apply->second.messagesAtStart.value_or(0)) : 0;
        const auto before = m_counts.find(sample.key.element);
        pending += before == m_counts.end() ? 0 : std::max(sample.value - std::max(before->second, atStart), 0.0);
        counts[sample.key.element] = sample.value;
    }
    m_counts = std::move(counts);
    const std::optional<std::int64_t> from = std::exchange(m_latest, now);
    if (!from || now - *from > longestStep || now < *from) {
        m_pending.clear();
    } else if (now > *from) {
        store(*from, now);
    }
}

void MetricsHistory::store(std::int64_t from, std::int64_t now) {
    const std::vector<MetricSample> samples = mapEach(std::exchange(m_pending, {}), [](const auto& entry) {
        return MetricSample{entry.first, entry.second};
    });
    for (std::int64_t time = from; time < now; time = m_open.front().end()) {
        turnTo(time);
        const std::int64_t until = std::min(now, m_open.front().end());
        std::vector<MetricSample> part = samples;
        for (MetricSample& sample : part) {
            if (sample.key.metric == Series::Metric::Rate) {
                sample.value *= static_cast<double>(until - time) / static_cast<double>(now - from);
            }
        }
        for (SeriesBlock& block : m_open) {
            block.add(part, time, until);
        }
        m_unsaved = true;
    }
}

void MetricsHistory::turnTo(std::int64_t time) {
    if (!m_open.empty() && m_open.front().start <= time && time < m_open.front().end()) {
        return;
    }
    save();
    m_open.resize(tiers.size());
    for (std::size_t i = 0; i < tiers.size(); ++i) {
        const std::int64_t start = time - time % tiers[i].blockSeconds();
        if (m_open[i].step != tiers[i].step || m_open[i].start != start) {
            m_open[i] = load(tiers[i].step, start);
        }
    }
}

SeriesBlock MetricsHistory::load(std::int64_t step, std::int64_t start) const {
    try {
        if (hasFile()) {
            for (const auto& [found, record] : HistoryFile(m_file, sql::Open::ReadWrite).read(step, start, start + 1)) {
                if (SeriesBlock block = SeriesBlock::decode(record, {}); block.step == step && block.start == start) {
                    return block;
                }
            }
        }
    } catch (const Error&) {
        // save() meets the same failure, and replaces a damaged file.
    }
    return {step, start};
}

void MetricsHistory::save() noexcept {
    for (int attempt = 0; attempt < 2 && m_unsaved; ++attempt) {
        try {
            if (std::exchange(m_damaged, false)) {
                HistoryFile::remove(m_file);
            }
            HistoryFile store(m_file, sql::Open::Create);
            for (std::size_t i = 0; i < m_open.size(); ++i) {
                store.write(m_open[i], tiers[i].kept);
            }
            store.commit();
        } catch (const Error& error) {
            m_damaged = HistoryFile::isDamage(error);
        } catch (const std::exception&) {
            return;
        }
        m_unsaved = m_damaged;
    }
}

bool MetricsHistory::hasFile() const {
    std::error_code ignored;
    return std::filesystem::exists(m_file, ignored);
}

std::vector<Series> MetricsHistory::read(Time from, Time to, std::uint64_t points) {
    const std::int64_t first = secondOf(from);
    const std::int64_t last = secondOf(to);
    const auto count = static_cast<std::int64_t>(std::clamp<std::uint64_t>(points, 1, mostPoints));
    const std::int64_t wanted = std::max<std::int64_t>((last - first + count - 1) / count, 1);

    std::unique_lock lock(m_mutex);
    std::int64_t newest = m_open.empty() ? 0 : m_open.front().start;
    std::size_t tier = tierFor(wanted, newest - first);
    std::map<std::int64_t, std::string> records;
    try {
        if (hasFile()) {
            HistoryFile store(m_file, sql::Open::ReadWrite);
            newest = std::max(newest, store.newest());
            tier = tierFor(wanted, newest - first);
            records = store.read(tiers[tier].step, first - tiers[tier].blockSeconds(), last);
        }
    } catch (const Error& error) {
        if (!HistoryFile::isDamage(error)) {
            throw;
        }
        m_damaged = true;
    }
    if (!m_open.empty()) {
        records[m_open[tier].start] = m_open[tier].encode();
    }
    lock.unlock();
    const std::int64_t step = tiers[tier].step;
    return downsample(records, first, last, (wanted + step - 1) / step * step);
}

std::vector<Series> command::ReadHistory::run(FeatureContext& engine) const {
    return engine.history.read(from, to, points);
}

} // namespace redoweave
