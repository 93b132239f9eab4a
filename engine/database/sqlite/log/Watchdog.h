#pragma once

#include "engine/support/File.h"

#include <sys/types.h>

namespace redoweave::sqlite {

class LiveDatabase;

/// Lets go of the gate's reader slots when the gate stalls while the application writes, since the application's log
/// could otherwise grow without end and each of its commits would pay for a checkpoint. It also unlocks the
/// database, so that the application's last connection removes the log when it closes.
///
/// It is a small process of its own, because the commonest stall is that of the whole engine: Ctrl+Z, or a debugger.
/// It shares the open files, and so the locks. It says that it has let go before it does, so whatever the gate
/// read before finding bitten() false was read under the locks.
class Watchdog {
public:
    explicit Watchdog(LiveDatabase& live);
    ~Watchdog();
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;

    /// Shows that the gate is alive. Due every second at least.
    void feed();
    [[nodiscard]] bool bitten() const;

private:
    struct Shared;

    Shared* m_shared = nullptr;
    Descriptor m_leash; ///< The watchdog ends when this is closed, as it is when the engine dies.
    pid_t m_process = -1;
};

} // namespace redoweave::sqlite
