#pragma once

#include "engine/queue/Queue.h"
#include "engine/spi/Mailbox.h"

#include <tuple>

namespace redoweave {

/// Collects one page of the messages in a queue's lanes and its clients' mailboxes, without dequeuing any. Construct
/// it, add() each mailbox, then call page(). The time grows with `skip`. Used by one thread. Throws Error.
class QueueBrowser {
public:
    QueueBrowser(const Queue& queue, std::uint64_t skip, std::uint64_t count);

    void add(const std::string& client, Mailbox& mailbox);
    QueuePage page();

private:
    /// Identifies a message across lanes and mailboxes: stream, SCN, hash of its line, and number among equal lines.
    using Identity = std::tuple<StreamId, Scn, std::uint64_t, std::size_t>;

    void add(Lane& lane);
    /// Records a message. Returns whether more are needed from the current lane or mailbox.
    bool note(const Lcr& lcr, StreamId stream, Scn scn, Time time, const std::vector<std::string>& holders);

    std::uint64_t m_skip;
    std::uint64_t m_end;
    std::map<StreamId, StreamInfo> m_streams;
    std::vector<QueuedMessage> m_messages;
    std::map<Identity, std::size_t> m_places;
    std::map<Identity, std::size_t> m_repeats; ///< For the current lane or mailbox only, as is m_noted.
    std::uint64_t m_noted = 0;
};

} // namespace redoweave
