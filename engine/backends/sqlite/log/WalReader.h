#pragma once

#include "engine/backends/sqlite/log/Follower.h"
#include "engine/backends/sqlite/log/WatchedDatabase.h"
#include "engine/base/Signal.h"

namespace redoweave::sqlite {

/// Follows a write-ahead log with no lock, by its salts and checksums. It copies commits on FolderWatch's thread, and
/// raises `wake` for them. `clock` must outlive it.
///
/// Nothing holds off a reset or the removal of the log, so it proves afterwards that it has had every commit: either no
/// checkpoint came after it last read the log to its end, or that end is still there to read. Otherwise it reports a
/// miss.
class WalReader final : public Follower {
public:
    /// Follows from `resumeAt` if the log still has that commit, and otherwise from the log's first frame.
    WalReader(const std::filesystem::path& file, std::optional<WalPosition> resumeAt, Locking locking,
              const std::filesystem::path& spoolFolder, const Clock& clock, SignalPtr wake);

    [[nodiscard]] bool resumed() const { return m_resumed; }
    [[nodiscard]] const File& database() const override { return m_database.file(); }
    Taken take() override;
    [[nodiscard]] bool fileIsUnchanged() override;
    /// Whether a WalTailer could join the log now, and would serve better.
    [[nodiscard]] bool wantsTailer();
    [[nodiscard]] bool isConnected() const { return m_database.connections() != Lock::None; }

private:
    using Events = std::span<const FolderWatch::Event>;

    /// How the log ends after the last commit that was copied.
    enum class Tail {
        Uncommitted,
        Unpublished, ///< With a commit that the -shm file does not show yet.
        Broken,      ///< With a commit whose checksums are wrong. SQLite may be about to mend them.
    };

    struct PageHash {
        PageNumber number = 0;
        std::uint64_t hash = 0;
    };

    void follow(bool looking);
    void note(const FolderWatch::Event& event, Events later);
    void noteDatabaseWrite();
    void read(Events later);
    [[nodiscard]] bool mayHaveBeenReset(Events later);
    bool finishGeneration(const WalHeader& next);
    void endGeneration(Events later);
    [[nodiscard]] bool comes(Events later, const FolderWatch::Event& event);
    [[nodiscard]] bool isShared();
    [[nodiscard]] std::uint32_t lastPublishedFrame();
    [[nodiscard]] std::optional<FrameHeader> frameHeader(std::uint32_t frame) const;
    void copyCommits(std::uint32_t lastFrame);
    bool copyFrames(std::uint32_t lastFrame);
    void remember(const WalCommit& commit);
    void miss(Miss kind);
    void lose(GapCause cause);

    Locking m_locking;
    const Clock& m_clock;
    SignalPtr m_wake;
    bool m_resumed = false;

    std::mutex m_mutex; ///< Guards the members below.
    Spool m_spool;
    Taken m_taken;
    std::optional<File> m_log; ///< It stays readable when the application has removed it.
    std::optional<LockableFile> m_shm;
    std::optional<WalHeader> m_header;
    WalPosition m_copied;
    std::vector<PageHash> m_lastPages; ///< Some of the last commit's, which a whole checkpoint leaves in the file.
    bool m_lastIsUnproven = false;     ///< No -shm file showed that commit, and it was copied a moment ago.
    Tail m_tail = Tail::Uncommitted;
    bool m_unread = true;
    Steady::time_point m_readDue; ///< A long uncommitted tail is not searched at each write.
    Steady::time_point m_removed; ///< When a log that had been written was last removed.
    Steady::time_point m_countedSince;
    std::uint32_t m_recentFrames = 0;
    Steady::time_point m_busyUntil;

    bool m_logUsed = false;      ///< The log has been written, so a write to the database is a checkpoint.
    bool m_checkpointed = false; ///< Since the log was last read to its end.
    bool m_mayBeReset = false;   ///< The log was written after that checkpoint.
    bool m_databaseWrittenLast = false;
    bool m_unchanged = true;
    std::optional<FileStatus> m_status; ///< Of the database, while no event explains a change.

    WatchedDatabase m_database;
};

} // namespace redoweave::sqlite
