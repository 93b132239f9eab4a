#pragma once

#include "engine/features/history/SeriesBlock.h"

#include <filesystem>
#include <mutex>

namespace redoweave {

/// Stores thirty days of the charts' metrics, downsampled with age, in `history.db` in the state folder. Thread-safe.
/// Constructing and reading create nothing. The file is written once a minute and on destruction, and never synced, so
/// a kill loses up to a minute, and a damaged file is replaced.
class MetricsHistory {
public:
    explicit MetricsHistory(const std::filesystem::path& stateFolder);
    ~MetricsHistory();

    /// Call at least once a second. Of several in one second, the peaks count. A snapshot stands for the time since the
    /// one before, unless that is over ten seconds, which leaves a gap. What cannot be stored is dropped.
    void record(const Snapshot& snapshot) noexcept;

    /// Every series that has values in the span, with about `points` of them at most: peaks, or for a rate the mean.
    /// Equal neighbours are joined. What is damaged is left out; a newer format or a file out of reach throws Error.
    std::vector<Series> read(Time from, Time to, std::uint64_t points);

private:
    void take(const Snapshot& snapshot);
    void store(std::int64_t from, std::int64_t now); ///< Stores and empties m_pending.
    /// Makes each tier's open block the one that holds `time`, and saves the blocks that were open.
    void turnTo(std::int64_t time);
    [[nodiscard]] history::SeriesBlock load(std::int64_t step, std::int64_t start) const;
    void save() noexcept;
    [[nodiscard]] bool hasFile() const;

    std::filesystem::path m_file;
    std::mutex m_mutex;
    std::vector<history::SeriesBlock> m_open; ///< One for each tier, finest first; none before the first record.
    std::optional<std::int64_t> m_latest;
    std::map<std::string, double> m_counts; ///< Each element's messages in the last snapshot.
    std::map<SeriesKey, double> m_pending;  ///< The peaks since m_latest or, for a rate, the messages.
    bool m_unsaved = false;
    bool m_damaged = false;
};

} // namespace redoweave
