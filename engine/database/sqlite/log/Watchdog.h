#pragma once

#include "engine/database/sqlite/log/Checkpointer.h"

#include <sys/types.h>

namespace redoweave::sqlite {

/// Closes the database for a gate that has stalled for two seconds. The application's log could otherwise grow without
/// end, each of its commits would pay for a checkpoint, and nobody would clean up when it closes.
///
/// It is a small process of its own, because the commonest stall is that of the whole engine: Ctrl+Z, or a debugger.
/// It shares the open files, and so the locks. It says that it has let go before it does, so whatever the gate
/// read before finding bitten() false was read under the locks.
class Watchdog {
public:
    Watchdog(LiveDatabase& live, OverwriteDetector& detector);
    ~Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    /// Ends its process, and the work that it may be doing.
    void dismiss();
    /// Shows that the gate is alive. Due every second at least.
    void feed();
    [[nodiscard]] bool bitten() const;
    /// Whether the gate makes new connections wait. If it then stalls for a second, the watchdog lets them in.
    void noteExclusion(bool excluding);

private:
    struct Shared;

    Checkpointer m_checkpointer; ///< For the watchdog's process, with locks apart from the gate's.
    Shared* m_shared = nullptr;
    Descriptor m_leash; ///< The watchdog ends when this is closed, as it is when the engine dies.
    pid_t m_process = -1;
};

} // namespace redoweave::sqlite
