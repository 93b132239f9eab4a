#pragma once

#include "engine/model/Stream.h"

namespace redoweave {

/// A place in what waits for a client: after `count` messages of the batch with this number.
struct Receipt {
    std::uint64_t batch = 0;
    std::uint64_t count = 0;
};

/// The oldest messages that wait for a client, each as a line of JSON.
struct Mail {
    std::vector<std::string> lines;
    Receipt receipt;           ///< Acknowledges just these.
    std::uint64_t waiting = 0; ///< All that wait, these included.
};

/// One message in a queue, for people.
struct QueuedMessage {
    std::string stream; ///< The capture that it came from, or the queue that it was enqueued on.
    std::string origin;
    Scn scn = 0;
    Time time;
    bool captured = false;
    std::string kind; ///< An LCR's operation, or else "json", "text", "bytes" or "file".
    std::string table;
    std::string line;                 ///< As `dequeue` would print it.
    bool cut = false;                 ///< The line is only the beginning of that.
    std::vector<std::string> heldFor; ///< The subscribers of the queue that it still stays for.
};

struct QueuePage {
    std::vector<QueuedMessage> messages; ///< Oldest first.
    bool more = false;
};

} // namespace redoweave
