#include "engine/backends/sqlite/log/Watchdog.h"

#include "engine/platform/FileWatch.h"

#include <array>
#include <atomic>
#include <optional>
#include <thread>

namespace redoweave::sqlite {
namespace {

constexpr Duration roundLength = 500ms;
constexpr int mostMissedRounds = 4;

/// Does in one go what a tailer does after the application has closed, as far as no connection is open.
/// `sawClose` says that the tailer had begun to.
void closeDatabase(LiveDatabase& live, OverwriteDetector& detector, Checkpointer& checkpointer, bool sawClose) {
    using Finding = OverwriteDetector::Finding;
    try {
        const bool alone = live.tryLiveness(Lock::Exclusive);
        detector.noteExclusion(alone);
        if (const std::optional<WalIndex> index = live.index(); index && (alone || !live.connected())) {
            detector.expectCheckpointed(*index);
            const bool intact = !live.databaseReplaced() && detector.check(!sawClose) != Finding::Overwritten;
            std::this_thread::sleep_for(intact ? closedEnough : Duration(0));
            if (live.databaseReplaced() || detector.check() == Finding::Overwritten) {
                live.trySlot(tailerSlot, Lock::None);
                live.trySlot(0, Lock::None);
                checkpointer.discardStaleLog(*index, intact, alone || !live.connected());
            }
        }
    } catch (const std::exception&) {
        // In doubt, the log stays.
    }
    detector.noteExclusion(false);
    checkpointer.close();
}

} // namespace

struct Watchdog::Shared {
    std::atomic<std::uint64_t> heartbeats = 0;
    std::atomic<bool> hasFired = false;
    std::atomic<bool> excluding = false;
    /// The tailer's detector at the last two heartbeats. The engine may be suspended halfway through writing the next.
    std::array<std::optional<OverwriteDetector>, 2> detectors;

    /// Runs in the helper process. Returns whether the tailer has stalled, and false once the engine is gone.
    bool awaitStall(const CancelFlag& engineDied, LiveDatabase& live) const {
        FileWatch closes({live.path()}, FileWatch::Events::Closes, engineDied);
        auto roundEnd = Steady::now();
        std::uint64_t seen = 0;
        int stalled = 0;
        for (int missedRounds = 0; missedRounds < mostMissedRounds;) {
            closes.wait(std::chrono::ceil<Duration>(roundEnd - Steady::now()));
            if (waitFor(-1, Readiness::Readable, Duration(0), &engineDied) == WaitResult::Cancelled) {
                return false;
            }
            // While a checkpoint runs, the tailer may be waiting for it.
            const bool checkpointing = heldExclusivelyByOthers(live.shmDescriptor(), locks::readerSlots(0));
            if (!checkpointing && (excluding || !live.connected()) && live.index().value_or(WalIndex()).isUsed() &&
                HelperProcess::parentIsSuspended()) {
                break;
            }
            if (Steady::now() < roundEnd) {
                continue;
            }
            roundEnd = Steady::now() + roundLength;
            if (const std::uint64_t now = heartbeats; std::exchange(seen, now) != now) {
                stalled = missedRounds = 0;
                continue;
            }
            if (++stalled >= 2 && excluding) {
                setLock(live.shmDescriptor(), locks::liveness, Lock::Shared);
            }
            missedRounds += checkpointing ? 0 : 1;
        }
        return true;
    }
};

// If the process cannot be forked, capture is no less exact, so it goes on without a watchdog.
Watchdog::Watchdog(LiveDatabase& live, OverwriteDetector& detector)
    : m_detector(detector), m_checkpointer(live, detector), m_memory(mapSharedMemory(sizeof(Shared), live.path())),
      m_shared(new (m_memory.get()) Shared),
      m_process(
          "redoweave-watch",
          {live.shmDescriptor(), live.database().descriptor(), live.wal().descriptor(), m_checkpointer.descriptors()[0],
           m_checkpointer.descriptors()[1]},
          [&](const CancelFlag& engineDied) {
              if (m_shared->awaitStall(engineDied, live)) {
                  m_shared->hasFired = true;
                  detector = m_shared->detectors.at(m_shared->heartbeats % 2).value_or(detector);
                  closeDatabase(live, detector, m_checkpointer, m_shared->excluding);
              }
          },
          live.path()) {}

void Watchdog::dismiss() {
    m_process.kill();
    m_checkpointer.unlockAll();
}

Watchdog::~Watchdog() {
    dismiss();
}

void Watchdog::feed() {
    if (!hasFired()) {
        m_shared->detectors.at((m_shared->heartbeats + 1) % 2) = m_detector;
        ++m_shared->heartbeats;
    }
}

void Watchdog::noteExclusion(bool excluding) {
    m_shared->excluding = excluding;
}

bool Watchdog::hasFired() const {
    return m_shared->hasFired;
}

} // namespace redoweave::sqlite
