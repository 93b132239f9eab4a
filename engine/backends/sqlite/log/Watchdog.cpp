#include "engine/backends/sqlite/log/Watchdog.h"

#include "engine/platform/Poll.h"

#include <array>
#include <atomic>
#include <optional>

namespace redoweave::sqlite {
namespace {

constexpr Duration roundLength = std::chrono::milliseconds(500);
constexpr int mostMissedRounds = 4;

} // namespace

struct Watchdog::Shared {
    std::atomic<std::uint64_t> heartbeats = 0;
    std::atomic<bool> hasFired = false;
    std::atomic<bool> excluding = false;
    /// The tailer's detector at the last two heartbeats. The engine may be suspended halfway through writing the next.
    std::array<std::optional<OverwriteDetector>, 2> detectors;

    /// Runs in the helper process.
    void watch(int engineDied, LiveDatabase& live, OverwriteDetector& detector, Checkpointer& checkpointer) {
        std::uint64_t seen = 0;
        int stalled = 0;
        int missedRounds = 0;
        while (missedRounds < mostMissedRounds &&
               waitFor(engineDied, Readiness::Readable, roundLength) != WaitResult::Ready) {
            if (seen != heartbeats) {
                seen = heartbeats;
                stalled = missedRounds = 0;
                continue;
            }
            if (++stalled >= 2 && excluding) {
                setLock(live.shmDescriptor(), locks::liveness, Lock::Shared);
            }
            // A round does not count while a checkpoint runs: the tailer may be waiting for it.
            missedRounds += heldExclusivelyByOthers(live.shmDescriptor(), locks::readerSlots(0)) ? 0 : 1;
        }
        if (missedRounds == mostMissedRounds) {
            hasFired = true;
            detector = detectors.at(heartbeats % 2).value_or(detector);
            detector.noteExclusion(false);
            checkpointer.discardStaleLog();
            checkpointer.close();
        }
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
          [&](int engineDied) { m_shared->watch(engineDied, live, detector, m_checkpointer); }, live.path()) {}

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
