#pragma once

#include "engine/base/Notice.h"
#include "engine/base/Signal.h"
#include "engine/model/Chunk.h"
#include "engine/queue/FlowControl.h"

namespace redoweave {

/// A propagation's connection to its destination queue. Streams are named by their capture. Used only by the
/// propagation's steps, each of which is one *turn*: poll(), any sends, flush().
///
/// A link may lose, repeat or refuse what is sent: feedback() says where to resume.
class Link {
public:
    /// Why nothing reaches the destination now.
    struct Trouble {
        Notice notice;
        bool handsOver = false; ///< The link still takes chunks, and leaves them on the bus.
    };

    virtual ~Link() = default;

    /// Has `signal` raised whenever that stream's feedback changes.
    virtual void watch(const std::string& capture, SignalPtr signal) = 0;
    virtual void send(const Heartbeat& heartbeat) = 0;
    /// Returns false if the chunk was refused, so that sending later ones in this turn is pointless.
    virtual bool send(const std::string& capture, const ChunkPtr& chunk) = 0;
    /// The destination lane's latest known state: where to resume, and the applies' acknowledgements.
    virtual Feedback feedback(const std::string& capture) = 0;
    virtual FlowControl flowControl(const std::string& /*capture*/) { return {}; }

    /// Whether it leads to another site. A site may have thousands of those, so none of their calls waits.
    [[nodiscard]] virtual bool isRemote() const { return false; }
    /// Begins a turn by reading incoming reports.
    virtual std::optional<Trouble> poll() { return std::nullopt; }
    /// Ends a turn, and sends as much of what it has been given as the line has room for.
    virtual void flush() {}
};

} // namespace redoweave
