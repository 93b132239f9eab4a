#pragma once

#include "engine/api/Command.h"
#include "engine/model/Stream.h"

namespace redoweave {

/// A position in a client's mailbox: after `count` messages of the batch numbered `batch`.
struct Receipt {
    std::uint64_t batch = 0;
    std::uint64_t count = 0;

    void fields(auto& field) { field("batch", batch)("count", count); }
};

/// The answer to command::Dequeue: the oldest messages in a client's mailbox, each as a line of JSON.
struct MailboxPage {
    std::vector<std::string> lines;
    Receipt receipt;           ///< Acknowledges exactly the messages in `lines`.
    std::uint64_t waiting = 0; ///< All messages in the mailbox, `lines` included.

    void fields(auto& field) { field("lines", lines)("receipt", receipt)("waiting", waiting); }
};

/// One message as the queue browser shows it.
struct QueuedMessage {
    std::string stream; ///< The capture that it came from, or the queue that it was enqueued on.
    std::string origin;
    Scn scn = 0;
    Time time;
    bool captured = false;
    std::string kind; ///< An LCR's operation, or else "json", "text", "bytes" or "file".
    std::string table;
    std::string line;                 ///< As `dequeue` would print it.
    bool cut = false;                 ///< `line` is truncated.
    std::vector<std::string> heldFor; ///< The queue's subscribers for which the message is still kept.

    void fields(auto& field) {
        field("stream", stream, Holds::Name)("origin", origin, Holds::Name)("scn", scn)("time", time);
        field("captured", captured)("kind", kind)("table", table)("line", line)("cut", cut);
        field("held_for", heldFor, Holds::Name);
    }
};

struct QueuePage {
    std::vector<QueuedMessage> messages; ///< Oldest first.
    bool more = false;

    void fields(auto& field) { field("messages", messages)("more", more); }
};

} // namespace redoweave
