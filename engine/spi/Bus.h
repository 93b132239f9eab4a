#pragma once

#include "engine/base/Clock.h"
#include "engine/base/Notice.h"

#include <functional>
#include <optional>
#include <stop_token>

namespace redoweave {

/// What a site's connection to a bus knows of another site, from its links as well as its messages.
struct Contact {
    Steady::time_point heard;       ///< When anything last came from the site.
    Steady::time_point heardPart;   ///< When a part of a long message last came from it.
    std::optional<Notice> mismatch; ///< Set while the site speaks another wire format.
};

/// One site's way to send messages to the other sites on a bus: status, commands and their answers. A
/// message reaches only a site that is connected at the time, and a short one may be lost. It connects, and connects
/// again, by itself. Thread-safe.
class Bus {
public:
    /// Takes a message, on a pooled thread: it must not block. If it throws, the message is dropped. `from` is the site
    /// whose name the bus's permissions vouch for, and is never read from the message.
    using Listener = std::function<void(const std::string& from, std::string bytes)>;

    static constexpr std::size_t longestMessage = 64U << 20U;

    virtual ~Bus() = default;

    /// Returns whether the message has left. For a long one, blocks while the site goes on acknowledging its parts.
    virtual bool send(const std::string& site, std::string_view bytes, const std::stop_token& stop) = 0;
    /// Why the bus cannot be used now, or what it has refused.
    [[nodiscard]] virtual std::optional<Notice> trouble() const = 0;
    [[nodiscard]] virtual Contact contactWith(const std::string& site) const = 0;
    /// Has this site's idle links send their heartbeats now, since someone is about to look at their staleness.
    virtual void hurryHeartbeats() = 0;
    /// Has the connection checked, since an answer is overdue.
    virtual void doubt() = 0;
};

} // namespace redoweave
