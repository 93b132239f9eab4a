#pragma once

#include "engine/backends/postgres/SlotResources.h"
#include "engine/backends/postgres/source/Pgoutput.h"
#include "engine/backends/postgres/source/SocketWatch.h"

#include <set>

namespace redoweave::postgres {

/// Reads a slot's transactions in commit order. The live tail is streamed. A backlog is fetched through SQL, for which
/// the server does not write to a socket once for each row. Used by the capture's thread; calls block on the server. A
/// position stands for the transactions whose commit records begin before it.
///
/// The server can choose a stream as its synchronous standby if synchronous_standby_names matches it, as `*` does, and
/// its latest report has a flush position. The application's commits would then wait for us, or be released by us. So
/// no report leaves a flush position standing, and a stream that is matched never sends one: it is closed now and then,
/// and the slot is advanced through SQL.
class LogReader {
public:
    using Take = std::function<void(std::string_view message)>;

    /// `control` must outlive the reader, be in no transaction during its calls, and have had commitLocally().
    LogReader(Connection& control, SlotResources resources, Lsn position, Interrupt interrupt, SignalPtr wake);

    /// A position after all that has been committed. Unless `thorough`, it leaves out asynchronous commits that are not
    /// yet flushed, which spares the server a write.
    Lsn end(bool thorough);
    /// Commits a transaction that changes nothing but shows in the slot, and returns a position after it.
    Lsn mark();
    /// Hands over the messages of a bounded number of whole transactions before `end`. Returns false where it has
    /// stopped before a transaction that keepToVisible() rules out.
    bool read(Lsn end, const Take& take);
    /// A commit is in the log a moment before queries see it. Until the next call or keepToAll(), read() keeps to the
    /// transactions that are visible now, so that a catalog which is read after this is no older than any of them.
    void keepToVisible();
    void keepToAll() { m_horizon.reset(); }
    [[nodiscard]] Lsn position() const { return m_position; }
    /// The last transaction that has been handed over, and the position after it.
    [[nodiscard]] const std::optional<CommitRecord>& lastCommit() const { return m_lastCommit; }
    [[nodiscard]] Lsn afterLastCommit() const { return m_afterLastCommit; }
    /// Lets the server discard the log before `position`, now or in a later call. A committed checkpoint must hold it.
    void confirm(Lsn position);
    void closeStream(); ///< Call it before a long time without reading. The next read() reopens the stream.

    /// Whether the stream is open, and has sent no transaction that is yet to be read.
    bool quiet();
    /// Has `wake` raised when the stream sends something, but not before `rest` is over.
    void wakeOnNews(Duration rest);
    /// Sends a status message before wal_sender_timeout runs out. May be called while a message is being taken.
    void ping();

private:
    using Steady = std::chrono::steady_clock;

    bool peek(Lsn end, const Take& take);
    bool stream(Lsn end, const Take& take);
    [[nodiscard]] bool beginsInvisible(std::string_view message) const;
    void openStream();
    void report(Lsn confirmed, bool asksForReply);
    void keepAlive(); ///< Pings, or closes a stream that the server may have given up.
    bool hasNews();
    void advanceSlot();
    bool isNamedAsStandby();
    /// The next message of pgoutput. Keepalives move the position.
    std::optional<std::string_view> receive(Duration patience);
    /// Returns whether the message belongs to a transaction that is yet to be read.
    bool admit(std::string_view message);

    Connection& m_control;
    SlotResources m_resources;
    Interrupt m_interrupt;
    SignalPtr m_wake;
    Lsn m_position;
    Lsn m_stored;                     ///< The latest position that confirm() was given.
    Lsn m_confirmed;                  ///< The latest position that the server was told of.
    Steady::time_point m_nextAdvance; ///< The stream is not closed for a confirmation before then.
    std::optional<CommitRecord> m_lastCommit;
    Lsn m_afterLastCommit = 0;
    std::optional<std::uint32_t> m_horizon; ///< xmax of keepToVisible()'s snapshot.
    std::set<std::uint32_t> m_running;      ///< The transactions that were in progress in that snapshot.
    std::uint64_t m_peekSize = 0;           ///< The most messages that the last peek asked for.
    bool m_mayPeek = true;
    bool m_inTransaction = false;
    bool m_repeated = false; ///< The server is resending this transaction, having lost a confirmation.
    std::string m_held;      ///< A message that was received ahead, for the next read().
    std::optional<Connection> m_stream;
    bool m_streamIsNew = false;
    Duration m_senderTimeout{0};
    Steady::time_point m_lastReport;
    std::optional<SocketWatch> m_watch;
};

} // namespace redoweave::postgres
