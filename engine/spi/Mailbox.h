#pragma once

#include "engine/api/QueuedMessage.h"
#include "engine/api/Snapshot.h"
#include "engine/model/Chunk.h"
#include "engine/model/Lcr.h"

#include <filesystem>
#include <functional>
#include <memory>

namespace redoweave {

/// The dequeuing side of a client's messages: reads and acknowledges the outbox in the client's own file, which the
/// client's apply fills through mailboxTarget(). Thread-safe. Its functions throw Error, and never create the file.
class Mailbox {
public:
    /// Told of each message. Returns whether to go on.
    using Visit = std::function<bool(const Lcr& lcr, const ChunkHeader& header, const Receipt& receipt)>;

    virtual ~Mailbox() = default;

    virtual void browse(const Visit& visit) = 0; ///< Visits the waiting messages, oldest first, without removing them.
    /// Removes the messages up to the receipt. It is synced on return, and harmless to repeat.
    virtual void acknowledge(const Receipt& receipt) = 0;
    virtual Backlog backlog(Time now) = 0;
};

/// Mailboxes are kept by the back end whose address is a file.
std::unique_ptr<Mailbox> openMailbox(const std::filesystem::path& file, const std::string& client);

} // namespace redoweave
