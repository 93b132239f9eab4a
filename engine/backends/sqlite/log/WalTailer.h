#pragma once

#include "engine/backends/sqlite/log/Checkpointer.h"
#include "engine/backends/sqlite/log/Follower.h"
#include "engine/backends/sqlite/log/WakePolicy.h"
#include "engine/backends/sqlite/log/Watchdog.h"
#include "engine/base/Signal.h"
#include "engine/platform/FileWatch.h"

#include <deque>
#include <thread>

namespace redoweave::sqlite {

/// Copies every committed frame out of the application's log, and lets the log be reset only over frames that it has
/// copied. It runs a thread of its own, which raises `wake` when commits are due to be mined. The public functions are
/// for the capture's thread. `clock` must outlive it.
///
/// The tailer always holds one of two reader slots, so its safety needs no timing:
///  - Blocking resets, it holds slot 4 with no mark. The application can checkpoint everything, but cannot reset the
///    log.
///  - Allowing a reset, it holds slot 0, having copied a log that is wholly checkpointed. The application can reset the
///    log, but cannot checkpoint, and so cannot reset it a second time.
///
/// When it cannot go on, it lets go of both slots and reports a GapCause. Capture then makes a new tailer, and catches
/// up by comparing pages if the log has moved on. A crash releases the slots and loses the copied frames, with the same
/// result.
///
/// The tailer keeps the application's last connection from checkpointing and deleting the log as it closes, which would
/// lose the commits of a connection that came and went. So it has a Checkpointer do that work a moment later.
class WalTailer final : public Follower {
public:
    /// Follows from `resumeAt` if the log still has that commit, and otherwise from the log's first frame.
    WalTailer(const std::filesystem::path& file, bool mayConnect, std::optional<WalPosition> resumeAt,
              const std::filesystem::path& spoolFolder, const Clock& clock, SignalPtr wake);
    ~WalTailer() override;
    WalTailer(const WalTailer&) = delete;
    WalTailer& operator=(const WalTailer&) = delete;

    [[nodiscard]] bool resumed() const { return m_resumed; }
    [[nodiscard]] const File& database() const override { return m_live.database(); }

    Taken take() override;
    [[nodiscard]] bool fileIsUnchanged() override;
    /// If the application has closed, blocks for up to 250 ms until its log is checkpointed and empty. Returns
    /// whether nothing is left to clean up.
    bool awaitCleanUp();
    /// Whether the application wants the file for itself. The tailer raises `wake` for this, and for rests().
    [[nodiscard]] bool isInTheWay() const { return m_inTheWay; }
    /// Whether nothing has been committed for a second, and there is no log to clean up.
    [[nodiscard]] bool rests() const { return m_rests; }
    /// Makes the destructor only release the locks. Removing the log would take one that a new connection could meet.
    void leaveLog() { m_leavesLog = true; }

private:
    void run();
    /// One round of the thread's loop. Returns whether anything happened.
    bool step();
    [[nodiscard]] WalIndex steadyIndex() const;
    [[nodiscard]] bool holds(const WalPosition& position, const WalIndex& index) const;
    bool copyUpTo(const WalIndex& index);
    void addFrames(std::string bytes, const WalIndex& index, Time time);
    void wakeIfDue();
    void tryToAllowReset(std::unique_lock<std::mutex>& lock, const WalIndex& index);
    bool waitForCheckpoint();
    void noteReset(bool happened);
    void tryToBlockReset();
    bool checkFiles(const WalIndex& index, bool connected);
    void discardStaleLog(const WalIndex& index);
    void noteUse(const WalIndex& index, bool connected, bool copied);
    bool cleanUp(const WalIndex& index, bool connected);
    bool blockConnections(bool wanted);
    void letGo(GapCause cause);
    void closeDatabase();

    LiveDatabase m_live;
    OverwriteDetector m_detector{m_live};
    Checkpointer m_checkpointer{m_live, m_detector};
    Watchdog m_watchdog{m_live, m_detector};
    const Clock& m_clock;
    SignalPtr m_wake;
    CancelFlag m_cancel;
    FileWatch m_watch;
    bool m_resumed = false;

    std::mutex m_mutex; ///< Guards the members below, down to the thread's flags.
    Spool m_spool;
    WalPosition m_copied;
    PageImages m_partial; ///< The pages of a commit whose last frame is yet to be copied.
    std::deque<WalCommit> m_commits;
    WakePolicy m_wakePolicy;
    bool m_woken = false; ///< The miner has been told of commits, and has not yet taken them.
    bool m_resetAllowed = false;
    std::optional<GapCause> m_lost;
    std::exception_ptr m_failure;
    bool m_databaseClosed = false;
    bool m_blockingConnections = false; ///< New connections wait, so that none meets the log of a replaced file.
    bool m_sawCheckpoint = false;
    bool m_atRest = false; ///< At the last step the log was empty, and nobody had the database open.
    std::optional<WakePolicy::Instant> m_closedSince; ///< When the application was seen to have closed and left a log.

    WakePolicy::Instant m_lastCopied = Steady::now();
    std::optional<WakePolicy::Instant> m_wantedSince;

    std::uint64_t m_saltWhenAllowed = 0;
    int m_spins = 0; ///< How many more checkpoints to wait for by spinning.
    int m_spinsAfterMiss = 0;
    bool m_spun = false; ///< The last checkpoint was waited for by spinning.
    std::atomic<bool> m_cleanUpAwaited = false;
    std::atomic<bool> m_inTheWay = false;
    std::atomic<bool> m_rests = false;
    std::atomic<bool> m_leavesLog = false;
    std::atomic<bool> m_stopping = false;
    std::atomic<bool> m_ended = false;
    std::thread m_thread;
};

} // namespace redoweave::sqlite
