#pragma once

#include "engine/backends/sqlite/log/Checkpointer.h"
#include "engine/platform/Process.h"

namespace redoweave::sqlite {

/// Closes the database for a WalTailer that has stalled for two seconds, or at once if the application closes while the
/// engine is suspended. The application's log could otherwise grow without end, each of its commits would pay for a
/// checkpoint, and the log that it leaves would corrupt a backup that is copied over the file.
///
/// The constructor forks a small process, because the commonest stall is that of the whole engine: Ctrl+Z, or a
/// debugger. The process shares the open files, and so the locks, and ends with the engine. It sets hasFired() before
/// it releases them, so whatever the tailer read before finding hasFired() false was read under the locks. Used under
/// the tailer's mutex. `live` and `detector` must outlive it.
class Watchdog {
public:
    Watchdog(LiveDatabase& live, OverwriteDetector& detector);
    ~Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    void dismiss(); ///< Kills the watchdog's process, even in a checkpoint, and releases that one's locks.
    /// Shows that the tailer is alive. Due at least every second. Also hands the detector's state to the
    /// watchdog's process, so it is due before a reset of the log is allowed, which erases a checkpoint's trace.
    void feed();
    [[nodiscard]] bool hasFired() const;
    /// Says whether the tailer makes new connections wait. If it then stalls for a second, the watchdog lets them in.
    void noteExclusion(bool excluding);

private:
    struct Shared;

    const OverwriteDetector& m_detector;
    Checkpointer m_checkpointer; ///< For the watchdog's process, with locks apart from the tailer's.
    std::shared_ptr<void> m_memory;
    Shared* m_shared;
    HelperProcess m_process;
};

} // namespace redoweave::sqlite
