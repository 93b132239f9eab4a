#pragma once

#include "engine/runtime/history/Block.h"

#include <filesystem>
#include <mutex>

namespace redoweave {

/// Thirty days of what the charts show, thinned with age, in `history.db` in the state folder. Thread-safe.
/// Constructing and reading create nothing. It is written once a minute and at the end, and is never synced.
class History {
public:
    explicit History(const std::filesystem::path& stateFolder);
    ~History();
    History(const History&) = delete;
    History& operator=(const History&) = delete;

    /// Call it about once a second. A snapshot stands for the time since the one before, unless that is over ten
    /// seconds, which is a gap. Never throws: what cannot be stored is dropped.
    void record(const Snapshot& snapshot) noexcept;

    /// Every series that has values in the span, with about `points` of them at most: peaks, or for a rate the mean.
    /// Equal neighbours are joined. What is damaged is left out; a newer format or a file out of reach throws Error.
    std::vector<Series> read(Time from, Time to, std::uint64_t points);

private:
    void take(const Snapshot& snapshot);
    /// Has each tier's open block be the one that holds `time`.
    void turnTo(std::int64_t time);
    [[nodiscard]] history::Block load(std::int64_t step, std::int64_t start) const;
    void save() noexcept;
    [[nodiscard]] bool hasFile() const;

    std::filesystem::path m_file;
    std::mutex m_mutex;
    std::vector<history::Block> m_open; ///< One for each tier, finest first; none before the first record.
    std::optional<std::int64_t> m_latest;
    std::map<std::string, double> m_counts; ///< Each element's messages at m_latest.
    bool m_unsaved = false;
    bool m_damaged = false;
};

} // namespace redoweave
