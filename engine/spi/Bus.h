#pragma once

#include "engine/base/Clock.h"
#include "engine/base/Notice.h"

#include <functional>
#include <optional>

namespace redoweave {

/// A message received from another site.
struct Delivery {
    std::string bytes;
    std::string subject; ///< From a Bus: the site under whose name it was sent. Permissions on the bus vouch for that.
    std::string replyTo; ///< Empty unless it is a request.
    Time received;
    std::optional<Notice> refusal; ///< Why it could not be decoded. `bytes` is then empty.
};

/// Blocks for the next message, or returns nothing after 200 ms. Throws Error. Its connection must outlive it.
using Receive = std::function<std::optional<Delivery>()>;

/// One connection over which sites exchange status and commands. Messages reach only those who listen at the time.
/// Thread-safe. Its functions may block and throw Error; it never reconnects, so open another after an Error.
class Bus {
public:
    virtual ~Bus() = default;

    virtual void publishStatus(const std::string& site, std::string_view bytes) = 0;
    /// Receives the status of every site.
    virtual Receive subscribeToStatus() = 0;
    /// Returns the site's reply, or nothing if none comes within `timeout`.
    virtual std::optional<std::string> request(const std::string& site, std::string_view bytes, Duration timeout) = 0;
    /// Receives the requests for one site or, if `site` is empty, for all.
    virtual Receive subscribeToRequests(const std::string& site) = 0;
    /// Returns false, having sent nothing, if the reply is too large for the bus.
    virtual bool reply(const Delivery& request, std::string_view bytes) = 0;
};

} // namespace redoweave
