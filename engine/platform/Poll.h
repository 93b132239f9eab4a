#pragma once

#include "engine/base/Clock.h"
#include "engine/platform/File.h"

namespace redoweave {

/// Lets any thread end another's waitFor(). Once raised, it ends all later waits too.
class CancelFlag {
public:
    CancelFlag();
    /// A flag that another process raises, by making `pipe` readable or closing its other end.
    explicit CancelFlag(Descriptor pipe) : m_event(std::move(pipe)) {}

    void raise() const;
    /// Empty, with the reason in errno, if the system had none to spare. Waits then run to their time limit.
    [[nodiscard]] const Descriptor& descriptor() const { return m_event; }

private:
    Descriptor m_event;
};

enum class Readiness { Readable, Writable, Either };
enum class WaitResult { Ready, TimedOut, Cancelled };

/// Blocks until `descriptor` is ready, has failed or has lost its peer. A negative descriptor is never ready, and a
/// negative `longest` sets no limit. Signals do not end the wait, and cancellation wins over readiness. Thread-safe.
WaitResult waitFor(int descriptor, Readiness wanted, Duration longest, const CancelFlag* cancel = nullptr);

} // namespace redoweave
