#pragma once

#include "engine/database/sqlite/target/Mailbox.h"
#include "engine/queue/Queue.h"

#include <tuple>

namespace redoweave {

/// Gathers one page of the messages that a queue holds, in its lanes and for its clients. It takes nothing, and its
/// time grows with `skip`. Its functions throw Error.
class QueueBrowser {
public:
    QueueBrowser(const Queue& queue, std::uint64_t skip, std::uint64_t count);

    void add(const std::string& client, sqlite::Mailbox& mailbox);
    QueuePage page();

private:
    /// A stream, an SCN, the hash of a line, and how many equal ones come before it in its transaction.
    using Identity = std::tuple<StreamId, Scn, std::uint64_t, std::size_t>;

    void add(Lane& lane);
    /// Returns whether more are wanted from the lane or mailbox in hand.
    bool note(const Lcr& lcr, StreamId stream, Scn scn, Time time, const std::vector<std::string>& holders);

    std::uint64_t m_skip;
    std::uint64_t m_end;
    std::map<StreamId, StreamInfo> m_streams;
    std::vector<QueuedMessage> m_messages;
    std::map<Identity, std::size_t> m_places;
    std::map<Identity, std::size_t> m_repeats; ///< In the lane or mailbox in hand, like the next.
    std::uint64_t m_noted = 0;
};

} // namespace redoweave
