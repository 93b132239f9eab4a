#pragma once

#include "engine/model/Chunk.h"
#include "engine/queue/Appetite.h"
#include "engine/support/Notice.h"
#include "engine/support/Signal.h"

#include <functional>

namespace redoweave {

/// The far queue, as a propagation sees it. Streams are named by their capture. Used by one thread.
///
/// A link may lose, repeat or refuse what is sent: the feedback says where to go on.
class Link {
public:
    virtual ~Link() = default;

    /// Has `signal` raised whenever that stream's feedback changes.
    virtual void watch(const std::string& capture, SignalPtr signal) = 0;
    virtual void send(const Heartbeat& heartbeat) = 0;
    /// Returns false when it is known that sending on would be in vain.
    virtual bool send(const std::string& capture, const ChunkPtr& chunk) = 0;
    /// The way back.
    virtual Feedback feedback(const std::string& capture) = 0;
    virtual Appetite appetite(const std::string& /*capture*/) { return {}; }

    /// Begins a turn: takes in what has come back. Returns why nothing can be sent now, if that is so. Throws Error, as
    /// does the next.
    virtual std::optional<Notice> poll() { return std::nullopt; }
    /// Ends a turn. Until then, what was sent may have been kept back to go as one.
    virtual void flush(const std::function<void()>& /*checkInterrupt*/) {}
};

} // namespace redoweave
