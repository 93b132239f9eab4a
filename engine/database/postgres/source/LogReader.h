#pragma once

#include "engine/database/postgres/Footprint.h"
#include "engine/database/postgres/source/Messages.h"
#include "engine/database/postgres/source/SocketWatch.h"

#include <set>

namespace redoweave::postgres {

/// Reads a slot's transactions in commit order. The live tail is streamed. A backlog is fetched through SQL, for which
/// the server does not write to a socket once for each row.
///
/// A position stands for the transactions whose commit records begin before it.
///
/// The server can choose a stream as its synchronous standby if synchronous_standby_names matches it, as `*` does, and
/// its latest report has a flush position. The application's commits would then wait for us, or be released by us. So
/// no report leaves a flush position standing, and a stream that is matched never sends one: it is closed now and then,
/// and the slot is advanced through SQL.
class LogReader {
public:
    using Take = std::function<void(std::string_view message)>;

    /// `control` is an ordinary connection, in no transaction when this is used, whose commits are local.
    LogReader(Connection& control, Footprint footprint, Lsn position, Interrupt interrupt, SignalPtr wake);

    /// A position after all that has been committed. Unless `thorough`, it leaves out what an application has committed
    /// without waiting for the disk, which spares the server a write.
    Lsn end(bool thorough);
    /// Commits a transaction that changes nothing but shows in the slot, and returns a position after it.
    Lsn mark();
    /// Hands over the messages of a bounded number of whole transactions before `end`.
    /// Returns false where it has stopped before one that was not visible.
    bool read(Lsn end, const Take& take);
    /// A commit is in the log a moment before queries see it. Until the next call, read() keeps to the transactions
    /// that they see now, so that a catalog which is read after this is no older than any of them.
    void keepToVisible();
    void keepToAll() { m_horizon.reset(); }
    [[nodiscard]] Lsn position() const { return m_position; }
    /// The last transaction that has been handed over, and the position after it.
    [[nodiscard]] const std::optional<Commit>& lastCommit() const { return m_lastCommit; }
    [[nodiscard]] Lsn afterLastCommit() const { return m_afterLastCommit; }
    /// Lets the server forget what comes before, now or at a later call. Only for a position that is safely stored.
    void confirm(Lsn position);
    /// For before a long time without reading. The next read opens the stream again.
    void closeStream();

    /// Whether the stream is open, and has sent no transaction that is yet to be read.
    bool quiet();
    /// Has the signal raised when the stream sends something, but not before `rest` is over.
    void wakeOnNews(Duration rest);

private:
    using Steady = std::chrono::steady_clock;

    bool peek(Lsn end, const Take& take);
    bool stream(Lsn end, const Take& take);
    [[nodiscard]] bool beginsInvisible(std::string_view message) const;
    void openStream();
    void report(Lsn confirmed, bool asksForReply);
    /// Tells the server in time that we are alive. Closes a stream that it may already have given up.
    void keepAlive();
    bool hasNews();
    void advanceSlot();
    bool isNamedAsStandby();
    /// The next message of pgoutput. Keepalives move the position.
    std::optional<std::string_view> receive(Duration patience);
    /// Returns whether the message belongs to a transaction that is yet to be read.
    bool admit(std::string_view message);

    Connection& m_control;
    Footprint m_footprint;
    Interrupt m_interrupt;
    SignalPtr m_wake;
    Lsn m_position;
    Lsn m_stored;
    Lsn m_confirmed;
    Steady::time_point m_nextAdvance; ///< The stream is not closed for a confirmation before then.
    std::optional<Commit> m_lastCommit;
    Lsn m_afterLastCommit = 0;
    std::optional<std::uint32_t> m_horizon; ///< The first transaction id of those that were all yet to end.
    std::set<std::uint32_t> m_running;      ///< The earlier ones that were.
    std::uint64_t m_peekSize = 0;           ///< The most messages that the last peek asked for.
    bool m_mayPeek = true;
    bool m_inTransaction = false;
    bool m_repeated = false; ///< The server sends it again, because it has forgotten a confirmation.
    std::string m_held;      ///< The beginning of a transaction that came too early.
    std::optional<Connection> m_stream;
    bool m_streamIsNew = false;
    Duration m_senderTimeout{0};
    Steady::time_point m_lastReport;
    std::optional<SocketWatch> m_watch;
};

} // namespace redoweave::postgres
