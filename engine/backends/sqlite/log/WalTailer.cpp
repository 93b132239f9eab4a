#include "engine/backends/sqlite/log/WalTailer.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/base/notices/Storage.h"
#include "engine/platform/Signals.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

constexpr Duration busyPoll = 500us;
constexpr Duration idlePoll = 500ms;
constexpr Duration longestSpin = 20ms;
constexpr int mostSpins = 64;
constexpr Duration rest = 1s;
/// A connection that opens or closes shows the signs of wanting the file for a moment.
constexpr Duration insistence = 30ms;

} // namespace

WalTailer::WalTailer(const std::filesystem::path& file, bool mayConnect, std::optional<WalPosition> resumeAt,
                     const std::filesystem::path& spoolFolder, const Clock& clock, SignalPtr wake)
    : m_live(file, mayConnect), m_clock(clock), m_wake(std::move(wake)),
      m_watch({m_live.path(), m_live.wal().path()}, FileWatch::Events::WritesAndCloses, m_cancel),
      m_spool(spoolFolder) {
    for (int attempt = 0; !m_live.trySlot(tailerSlot, Lock::Shared); ++attempt) {
        if (attempt == 200) {
            throw Error(notices::databaseLocked(file));
        }
        std::this_thread::sleep_for(1ms);
    }
    const WalIndex index = steadyIndex();
    m_resumed = resumeAt && holds(*resumeAt, index);
    m_copied = m_resumed ? *resumeAt : WalPosition{index.salt};
    m_thread = std::thread([this] { run(); });
}

WalTailer::~WalTailer() {
    m_stopping = true;
    m_cancel.raise();
    for (std::this_thread::yield(); !m_ended; std::this_thread::sleep_for(1ms)) {
        interruptThread(m_thread);
    }
    m_thread.join();
}

bool WalTailer::holds(const WalPosition& position, const WalIndex& index) const {
    return position.frame > 0 && position.salt == index.salt && position.frame <= index.lastFrame &&
           m_live.frameHeader(position.frame, index.pageSize).checksum == position.checksum;
}

WalIndex WalTailer::steadyIndex() const {
    for (int attempt = 0; attempt < 600; ++attempt) {
        if (const std::optional<WalIndex> index = m_live.index()) {
            return *index;
        }
        if (attempt == 500) {
            m_live.connect(); // A writer has died halfway through the header.
        }
        std::this_thread::sleep_for(attempt < 5 ? 0ms : 1ms);
    }
    throw Error(notices::logUnreadable(m_live.path()));
}

WalTailer::Taken WalTailer::take() {
    const std::scoped_lock lock(m_mutex);
    try {
        if (!m_lost) {
            if (const WalIndex index = steadyIndex(); checkFiles(index, false)) {
                copyUpTo(index);
            }
        }
    } catch (const Error&) {
        letGo(GapCause::Failure);
        throw;
    }
    m_wakePolicy.taken(Steady::now());
    m_woken = false;
    return {std::exchange(m_commits, {}), m_lost, m_failure};
}

bool WalTailer::fileIsUnchanged() {
    const std::scoped_lock lock(m_mutex);
    return !m_lost && !m_sawCheckpoint && steadyIndex().checkpointing == 0;
}

bool WalTailer::awaitCleanUp() {
    m_cleanUpAwaited = true;
    bool clean = false;
    for (const auto end = Steady::now() + 250ms; Steady::now() < end; std::this_thread::sleep_for(1ms)) {
        const std::scoped_lock lock(m_mutex);
        if (clean = m_lost || m_live.connected() || !steadyIndex().isUsed(); clean) {
            break;
        }
    }
    m_cleanUpAwaited = false;
    return clean;
}

void WalTailer::run() {
    acceptThreadInterrupts();
    auto lastActive = Steady::now();
    while (!m_stopping) {
        if (step()) {
            lastActive = Steady::now();
        }
        // The header changes some time after the write that wakes us, so the pauses grow only slowly.
        const auto quiet = std::chrono::duration_cast<Duration>(Steady::now() - lastActive);
        if (quiet < 4 * busyPoll) {
            m_watch.doze(busyPoll);
        } else if (m_watch.wait(std::clamp(quiet / 4, busyPoll, idlePoll))) {
            lastActive = Steady::now();
        }
    }
    const std::scoped_lock lock(m_mutex);
    closeDatabase();
    m_ended = true;
}

bool WalTailer::step() {
    std::unique_lock lock(m_mutex);
    if (m_lost) {
        closeDatabase();
        return false;
    }
    m_watchdog.feed();
    try {
        const WalIndex index = steadyIndex();
        const std::uint32_t before = m_copied.frame;
        const bool connected = m_live.connected();
        // Racing the next write, so files are checked later.
        const bool allowing = !m_resetAllowed && index.checkpointing == index.lastFrame;
        if ((m_blockingConnections || !connected || !allowing) &&
            !checkFiles(index, connected && !m_blockingConnections)) {
            return true;
        }
        if (m_resetAllowed && index.checkpointed != index.lastFrame) {
            tryToBlockReset();
        } else if (copyUpTo(index) && !m_resetAllowed) {
            if (index.tailerMark != unusedMark) {
                m_live.clearTailerMark();
            }
            wakeIfDue();
            tryToAllowReset(lock, index);
        }
        wakeIfDue();
        const bool copied = m_copied.frame != before;
        m_closedSince = copied ? std::nullopt : m_closedSince;
        noteUse(index, connected, copied);
        return cleanUp(index, connected) || copied;
    } catch (const std::exception&) {
        if (!m_lost) {
            m_failure = std::current_exception();
        }
        letGo(GapCause::Failure);
        return true;
    }
}

void WalTailer::noteUse(const WalIndex& index, bool connected, bool copied) {
    const auto now = Steady::now();
    m_lastCopied = copied ? now : m_lastCopied;
    const bool wanted = connected && now - m_lastCopied > 4 * busyPoll && m_live.isWantedExclusively();
    m_wantedSince = wanted ? std::optional(m_wantedSince.value_or(now)) : std::nullopt;
    const bool inTheWay = wanted && now - *m_wantedSince > insistence;
    const bool rests = now - m_lastCopied > rest && (connected || !index.isUsed());
    const bool wasInTheWay = m_inTheWay.exchange(inTheWay);
    if (const bool rested = m_rests.exchange(rests); (inTheWay && !wasInTheWay) || (rests && !rested)) {
        m_wake->raise();
    }
}

/// Lets go, and returns false, if the database or its log has been replaced or the watchdog has fired. Paths are not
/// looked up while the application is known to be `connected`.
bool WalTailer::checkFiles(const WalIndex& index, bool connected) {
    using Finding = OverwriteDetector::Finding;
    const bool wasAtRest = std::exchange(m_atRest, !index.isUsed() && !m_live.connected());
    const bool stalled = m_watchdog.hasFired();
    const bool replaced = !stalled && !connected && m_live.databaseReplaced();
    if (stalled) {
        letGo(GapCause::Stalled);
    } else if (replaced || (!connected && m_live.repointed())) {
        letGo(GapCause::Replaced);
        if (replaced) {
            discardStaleLog(index);
        }
    } else if (!connected && m_live.logReplaced()) {
        letGo(GapCause::LogRemoved);
    } else if (const Finding finding = m_detector.check(); finding == Finding::Overwritten) {
        letGo(GapCause::Replaced);
        discardStaleLog(index);
    } else if (finding == Finding::Touched && wasAtRest) { // Comparing the whole file loses no commit now.
        letGo(GapCause::Replaced);
    }
    return !m_lost;
}

void WalTailer::discardStaleLog(const WalIndex& index) {
    const bool allCopied = index.lastFrame == 0 || (index.salt == m_copied.salt && index.lastFrame == m_copied.frame);
    m_checkpointer.discardStaleLog(index, allCopied, m_blockingConnections || blockConnections(true));
    blockConnections(false);
}

/// Makes new connections wait, or lets them in. Returns whether they wait: never while anyone else uses the -shm file.
bool WalTailer::blockConnections(bool wanted) {
    if (wanted || m_blockingConnections) {
        m_watchdog.noteExclusion(true);
        m_blockingConnections = wanted && m_live.tryLiveness(Lock::Exclusive);
        if (!wanted) {
            m_live.tryLiveness(Lock::Shared);
        }
        m_watchdog.noteExclusion(m_blockingConnections);
        m_detector.noteExclusion(m_blockingConnections);
    }
    return m_blockingConnections;
}

/// Takes one step towards a whole database file and an empty log, if they are due. Returns whether to come back soon.
bool WalTailer::cleanUp(const WalIndex& index, bool connected) {
    if (m_lost || connected || !index.isUsed() || (!blockConnections(true) && !m_live.capturedByOthers())) {
        blockConnections(false);
        m_closedSince.reset();
        return false;
    }
    m_closedSince = m_closedSince.value_or(Steady::now());
    if (Steady::now() - *m_closedSince < closedEnough && !m_cleanUpAwaited) {
        return true;
    }
    const bool stepped = index.checkpointed == index.lastFrame
                             ? m_resetAllowed && !m_live.connected() && m_checkpointer.emptyLog(index)
                             : !m_resetAllowed && m_checkpointer.checkpoint();
    return stepped || m_blockingConnections;
}

void WalTailer::wakeIfDue() {
    if (!m_woken && m_wakePolicy.due(Steady::now())) {
        m_woken = true;
        m_wake->raise();
    }
}

/// Moves to slot 0 if the log is wholly checkpointed. Waits for a checkpoint that will reach the last frame, since the
/// application's next write follows that at once.
void WalTailer::tryToAllowReset(std::unique_lock<std::mutex>& lock, const WalIndex& index) {
    bool held = index.checkpointed == index.lastFrame && m_live.trySlot(0, Lock::Shared);
    if (!held && index.checkpointing == index.lastFrame && m_live.checkpointUnderWay()) {
        lock.unlock();
        held = waitForCheckpoint();
        lock.lock();
    }
    if (held) {
        const WalIndex now = steadyIndex();
        m_resetAllowed = !m_lost && copyUpTo(now) && now.checkpointed == now.lastFrame;
        m_watchdog.feed();
        m_live.trySlot(m_resetAllowed ? tailerSlot : 0, Lock::None);
        m_saltWhenAllowed = now.salt;
        if (!m_resetAllowed) {
            noteReset(false);
        }
    }
}

/// An application that writes again sooner than a thread can be woken finds the reset still blocked, and then
/// checkpoints after every commit. So once that has happened, the tailer spins through the next checkpoints.
bool WalTailer::waitForCheckpoint() {
    static const bool coreToSpare = std::thread::hardware_concurrency() > 1;
    m_spun = m_spins > 0 && coreToSpare;
    if (m_spun) {
        --m_spins;
        for (const auto end = Steady::now() + longestSpin; Steady::now() < end;) {
            if (m_live.trySlot(0, Lock::Shared)) {
                return true;
            }
        }
    }
    return !m_stopping && m_live.waitForSlot(0);
}

/// Spinning costs processor time, so the number of spins grows only with the resets that sleeping has missed in a row.
void WalTailer::noteReset(bool happened) {
    if (!m_spun) {
        m_spinsAfterMiss = happened ? 0 : std::clamp(4 * m_spinsAfterMiss, 1, mostSpins);
    }
    m_spins = happened ? m_spins : std::max(m_spins, m_spinsAfterMiss);
}

void WalTailer::tryToBlockReset() {
    if (!m_live.trySlot(tailerSlot, Lock::Shared)) {
        return;
    }
    // Only now is the salt settled. Take it up while a reset is still known to be harmless.
    if (const WalIndex index = steadyIndex(); index.salt != m_copied.salt) {
        m_copied = {index.salt};
    }
    noteReset(m_copied.salt != m_saltWhenAllowed);
    m_resetAllowed = false;
    m_live.trySlot(0, Lock::None);
    copyUpTo(steadyIndex());
}

/// Copies the frames up to `index`'s last. Returns false if the tailer had to let go.
bool WalTailer::copyUpTo(const WalIndex& index) {
    m_detector.note(index);
    m_sawCheckpoint = m_sawCheckpoint || index.checkpointing != 0;
    // The first writer of an empty log draws a new salt without a reset.
    if (index.salt != m_copied.salt && (m_resetAllowed || m_copied.frame == 0)) {
        m_copied = {index.salt};
    }
    if (m_watchdog.hasFired()) {
        letGo(GapCause::Stalled);
    } else if (index.salt != m_copied.salt || index.lastFrame < m_copied.frame) {
        letGo(GapCause::LogRemoved);
    } else if (m_spool.bytesOnDisk() > spoolLimit || m_commits.size() > commitLimit) {
        letGo(GapCause::Backlog);
    }
    if (m_lost || m_copied.frame == index.lastFrame) {
        return !m_lost;
    }
    const Time time = m_clock.now();
    const std::size_t frameSize = frameHeaderSize + index.pageSize;
    while (m_copied.frame < index.lastFrame) {
        const std::size_t frames = std::min<std::size_t>(index.lastFrame - m_copied.frame, spoolBlockSize / frameSize);
        std::string bytes(frames * frameSize, '\0');
        const std::size_t read = m_live.wal().read(frameOffset(m_copied.frame + 1, index.pageSize), bytes);
        if (m_stopping || m_watchdog.hasFired()) {
            letGo(GapCause::Stalled);
            return false;
        }
        if (read != bytes.size()) {
            throw Error(notices::logUnreadable(m_live.path()));
        }
        addFrames(std::move(bytes), index, time);
        m_wakePolicy.copied(read, Steady::now());
        m_watchdog.feed();
    }
    return true;
}

void WalTailer::addFrames(std::string bytes, const WalIndex& index, Time time) {
    const std::size_t frameSize = frameHeaderSize + index.pageSize;
    std::vector<FrameHeader> headers(bytes.size() / frameSize);
    for (std::size_t i = 0; i < headers.size(); ++i) {
        headers[i] = parseFrameHeader(&bytes[i * frameSize]);
    }
    if (const FrameHeader& last = headers.back(); last.page != 0 && last.page <= last.pageCount) {
        m_detector.expect({index.salt, m_copied.frame + static_cast<std::uint32_t>(headers.size())}, last.page,
                          std::string_view(bytes).substr(bytes.size() - index.pageSize));
    }
    const std::shared_ptr<const SpoolBlock> block = m_spool.keep(std::move(bytes));
    for (std::size_t i = 0; i < headers.size(); ++i) {
        m_copied = {index.salt, m_copied.frame + 1, headers[i].checksum};
        m_partial[headers[i].page] = {block, i * frameSize + frameHeaderSize};
        if (headers[i].pageCount != 0) {
            m_commits.push_back({std::exchange(m_partial, {}), index.pageSize, headers[i].pageCount, m_copied, time});
        }
    }
}

void WalTailer::letGo(GapCause cause) {
    m_lost = m_lost.value_or(cause);
    m_partial = {};
    m_live.trySlot(tailerSlot, Lock::None);
    m_live.trySlot(0, Lock::None);
    m_wake->raise();
}

/// Closes the database and stops the watchdog. From here on the application's own last connection cleans up.
void WalTailer::closeDatabase() {
    if (std::exchange(m_databaseClosed, true)) {
        return;
    }
    try {
        if (!m_lost) {
            checkFiles(steadyIndex(), false);
        }
    } catch (const std::exception&) {
        letGo(GapCause::Failure); // The checkpointer tests the files again.
    }
    m_watchdog.dismiss();
    if (m_leavesLog) {
        m_live.unlockAll();
        return;
    }
    // Two captures of one file that closed together could each leave the log to the other.
    static std::mutex closing;
    const std::scoped_lock oneAtATime(closing);
    m_checkpointer.close();
}

} // namespace redoweave::sqlite
