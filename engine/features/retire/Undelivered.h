#pragma once

#include "engine/api/Command.h"

namespace redoweave {

/// What one site has yet to deliver of one stream to an apply or client that an edit takes off that stream.
struct Undelivered {
    std::string from; ///< A capture or a queue. For errors, their origin. Empty for a client's mailbox.
    std::string to;   ///< Empty for users' messages that have no subscriber.
    std::uint64_t messages = 0;
    std::uint64_t errors = 0; ///< Transactions in the error queue.

    bool atOrigin = false;       ///< This site is the stream's origin. Only then are the members below known.
    bool current = true;         ///< The capture has just polled its log, and no copy is outstanding.
    std::uint64_t latest = 0;    ///< The stream's last SCN.
    std::uint64_t delivered = 0; ///< The SCN up to which everything has been delivered.

    void fields(auto& field) {
        field("from", from, Holds::Name)("to", to, Holds::Name)("messages", messages)("errors", errors);
        field("at_origin", atOrigin)("current", current)("latest", latest)("delivered", delivered);
    }
};

} // namespace redoweave
