#pragma once

#include "engine/backends/sqlite/log/WalReader.h"
#include "engine/backends/sqlite/log/WalTailer.h"
#include "engine/backends/sqlite/source/JournalFollower.h"

namespace redoweave::sqlite {

struct FollowingOptions {
    bool switchToWal = false;
    Locking locking = Locking::WhileBusy;
};

/// Gives a database's commits as pages, in order, whatever its journal mode is and however that changes. It chooses the
/// Follower, and passes from one to the next. Where commits were missed, it compares the file with the shadow, and the
/// difference is a commit too. Used by the capture's thread. The arguments must outlive it.
class CommitFeed {
public:
    struct Taken : Follower::Taken {
        bool crossesGap = false; ///< The one commit is the difference across a time in which the file was not watched.
        bool restarts = false;   ///< Nothing was missed in such a time: the commits follow the shadow's state.
    };

    /// Says whether the pages that differ from the shadow leave its tables as they are.
    using SameTables = std::function<bool(const WalCommit&)>;

    /// `unmined` are the commits that take() has given, and that the shadow lacks. It must be empty at the call that
    /// follows one whose result ends().
    CommitFeed(std::filesystem::path file, FollowingOptions options, std::optional<WalPosition> resumeAt,
               Shadow& shadow, const std::deque<WalCommit>& unmined, SameTables sameTables,
               const SourceContext& context);
    ~CommitFeed();
    CommitFeed(const CommitFeed&) = delete;
    CommitFeed& operator=(const CommitFeed&) = delete;

    [[nodiscard]] bool resumed() const { return m_gap == Gap::None; }
    [[nodiscard]] const File& database() const;
    /// The next commits, and all that were made before this call unless the result ends() or has an obstacle. It waits
    /// for as long as none can be had, and says why through the context.
    Taken take();
    /// If the application has closed, blocks briefly until the file is whole, and lets go of it where it may.
    void awaitCleanUp();

private:
    enum class Gap { None, Watched, Doubtful, Unwatched };

    [[nodiscard]] Follower& follower() const;
    void attach(std::optional<WalPosition> resumeAt, Gap otherwise);
    bool tryTailer(std::optional<WalPosition> resumeAt, bool mayConnect);
    void reattach();
    void takeLock();
    void leaveLock();
    Follower::Taken takeOnce();
    void wait(const Notice& obstacle, Steady::time_point since, Duration pause) const;
    Taken crossGap(Steady::time_point began);
    WalCommit scanFile(bool seeded);

    std::filesystem::path m_file;
    FollowingOptions m_options;
    Shadow& m_shadow;
    const std::deque<WalCommit>& m_unmined;
    SameTables m_sameTables;
    const SourceContext& m_context;

    /// One of the three follows the file.
    std::unique_ptr<WalTailer> m_tailer;
    std::unique_ptr<WalReader> m_reader;
    std::unique_ptr<JournalFollower> m_journal;
    Gap m_gap = Gap::None;
    WalPosition m_position;  ///< Of the last commit that a follower has given.
    Follower::Taken m_ahead; ///< What the follower has given, and take() has not.
    bool m_leftLog = false;  ///< A tailer has left its empty log behind.
};

} // namespace redoweave::sqlite
