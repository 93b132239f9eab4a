#include "engine/backends/postgres/source/LogReader.h"

#include "engine/backends/postgres/Notices.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace redoweave::postgres {
namespace {

/// In bytes of the log. Each peek decodes again from the slot's restart point, so it pays only for a large stretch.
constexpr Lsn leastBacklog = 32U << 20U;
constexpr Lsn leastFirstBacklog = 1U << 20U; ///< A stream that has yet to be opened would begin there too.
constexpr Lsn longestPeek = 1U << 30U;
/// The first peeks are small, so that the targets work while the server decodes the next.
constexpr std::uint64_t firstPeek = 20'000;
constexpr std::uint64_t largestPeek = 400'000;
constexpr std::size_t bytesPerBatch = 16U << 20U;

/// A server's shutdown waits for a stream that does not answer until wal_sender_timeout, so ours always has one.
constexpr Duration shortestSenderTimeout = 4s;
constexpr Duration longestSenderTimeout = 15s;
/// Advancing the slot through SQL decodes the log again from its restart point, and so does the next stream.
constexpr Duration shortestAdvancePeriod = 10s;
constexpr Duration longestAdvancePeriod = 5min;

/// When work that began at `start` may run again, so that it takes only a small part of the time.
Steady::time_point nextTurnAfter(Steady::time_point start) {
    const Steady::time_point now = Steady::now();
    return now + std::clamp<Steady::duration>(20 * (now - start), shortestAdvancePeriod, longestAdvancePeriod);
}

/// From version 15 on, a transaction of mark() is sent only for its message. Version 13 lacks the option.
bool hasMessagesOption(const Connection& connection) {
    return connection.version() >= 140000;
}

} // namespace

LogReader::LogReader(Connection& control, SlotResources resources, Lsn position, Interrupt interrupt, SignalPtr wake)
    : m_control(control), m_resources(std::move(resources)), m_interrupt(std::move(interrupt)), m_wake(std::move(wake)),
      m_position(position), m_stored(position), m_confirmed(position) {}

Lsn LogReader::end(bool thorough) {
    const ResultRow ends = m_control.cached("SELECT pg_current_wal_flush_lsn(), pg_current_wal_insert_lsn()").first();
    return !thorough || ends.lsn(0) >= ends.lsn(1) ? ends.lsn(0) : mark();
}

/// The commit also has the server flush all that came before it.
Lsn LogReader::mark() {
    m_control.script("SELECT pg_logical_emit_message(true, 'redoweave', '')");
    return end(false);
}

void LogReader::keepToVisible() {
    m_running.clear();
    for (const ResultRow& row : m_control.cached("SELECT pg_snapshot_xmax(s), id FROM pg_current_snapshot() s "
                                                 "LEFT JOIN LATERAL pg_snapshot_xip(s) id ON true")) {
        m_horizon = static_cast<std::uint32_t>(row.integer(0));
        m_running.insert(static_cast<std::uint32_t>(row.integer(1)));
    }
}

bool LogReader::beginsInvisible(std::string_view message) const {
    if (!m_horizon || !message.starts_with('B') || readBegin(message).position < m_position) {
        return false;
    }
    const std::uint32_t id = readBegin(message).id;
    return static_cast<std::int32_t>(id - *m_horizon) >= 0 || m_running.contains(id);
}

bool LogReader::admit(std::string_view message) {
    WireReader in(message);
    const char letter = in.letter();
    if (letter == 'B') {
        m_inTransaction = true;
        const CommitRecord commit = readBegin(message);
        m_repeated = commit.position < m_position;
        m_lastCommit = m_repeated ? m_lastCommit : commit;
    } else if (letter == 'C') {
        m_inTransaction = false;
        in.raw(9);
        const auto after = in.number<Lsn>();
        m_position = std::max(m_position, after);
        m_afterLastCommit = m_repeated ? m_afterLastCommit : after;
    }
    return !m_repeated || letter == 'R';
}

bool LogReader::read(Lsn end, const Take& take) {
    if (end <= m_position) {
        return true;
    }
    keepAlive();
    if (!m_mayPeek || end - m_position < (m_stream ? leastBacklog : leastFirstBacklog)) {
        m_peekSize = 0;
        return stream(end, take);
    }
    closeStream();
    this->end(true);
    try {
        return peek(std::min(end, m_position + longestPeek), take);
    } catch (const Error& error) {
        // A peek gathers whole transactions in a temporary file before it sends the first row, so it can run into
        // temp_file_limit or a full disk. A stream needs no such file.
        if (!stateOf(error).starts_with("53") || m_inTransaction) {
            throw;
        }
        m_mayPeek = false;
        return true;
    }
}

bool LogReader::peek(Lsn end, const Take& take) {
    constexpr std::size_t fileHeader = 19;
    m_peekSize = std::clamp(m_peekSize + m_peekSize / 4, firstPeek, largestPeek);
    std::uint64_t count = 0;
    bool visible = true;
    whenSlotIsFree(
        [&] {
            m_control.script(fmt::format(
                "COPY (SELECT data FROM pg_logical_slot_peek_binary_changes('{0}', '{1}', {2}, 'proto_version', '1', "
                "'publication_names', '{0},{3}'{4})) TO STDOUT (FORMAT binary)",
                m_resources.name, lsnText(end), m_peekSize, m_resources.tagPublication(),
                hasMessagesOption(m_control) ? ", 'messages', 'true'" : ""));
            while (const std::optional<std::string_view> row = m_control.receive()) {
                WireReader in(row->substr(row->starts_with("PGCOPY") ? fileHeader : 0));
                if (in.rest().empty() || in.number<std::int16_t>() < 0) {
                    continue;
                }
                ++count;
                const std::string_view message = in.raw(in.number<std::uint32_t>());
                visible = visible && !beginsInvisible(message);
                if (visible && admit(message)) {
                    take(message);
                }
            }
        },
        m_interrupt);
    if (visible && count < m_peekSize) {
        m_position = std::max(m_position, end);
    }
    return visible;
}

void LogReader::openStream() {
    Connection& stream = m_stream.emplace(m_resources.address, m_interrupt, Connection::Mode::Replication);
    stream.requireSameServer(m_control);
    // Decoding may wait for a lock that the transaction being decoded holds until a standby has confirmed it.
    stream.trySet("lock_timeout = 0");
    const Duration configured = std::chrono::milliseconds(
        stream.script("SELECT setting FROM pg_settings WHERE name = 'wal_sender_timeout'").first().integer(0));
    m_senderTimeout =
        configured > 0s ? std::clamp(configured, shortestSenderTimeout, longestSenderTimeout) : longestSenderTimeout;
    if (!stream.trySet(fmt::format("wal_sender_timeout = {}", m_senderTimeout / 1ms)) && configured > 0s) {
        m_senderTimeout = configured;
    }
    whenSlotIsFree(
        [&] {
            stream.script(fmt::format(
                "START_REPLICATION SLOT {0} LOGICAL {1} (proto_version '1', publication_names '{0},{2}'{3})",
                m_resources.name, lsnText(m_position), m_resources.tagPublication(),
                hasMessagesOption(stream) ? ", messages 'true'" : ""));
        },
        m_interrupt);
    m_lastReport = Steady::now();
    m_streamIsNew = true;
    m_watch.emplace(stream.socket(), m_wake);
}

void LogReader::closeStream() {
    m_watch.reset();
    m_stream.reset();
    m_held.clear();
}

void LogReader::report(Lsn confirmed, bool asksForReply) {
    m_stream->send(statusMessage(m_position, confirmed, asksForReply));
    m_lastReport = Steady::now();
}

void LogReader::ping() {
    if (m_stream && Steady::now() - m_lastReport > m_senderTimeout / 4) {
        report(0, false);
    }
}

void LogReader::keepAlive() {
    if (m_stream && !m_inTransaction && Steady::now() - m_lastReport > m_senderTimeout * 3 / 4) {
        closeStream();
    }
    ping();
}

std::optional<std::string_view> LogReader::receive(Duration patience) {
    constexpr std::size_t dataHeader = 25;
    while (const std::optional<std::string_view> message = m_stream->receive(patience)) {
        WireReader in(*message);
        if (in.letter() == 'w') {
            return message->substr(std::min(dataHeader, message->size()));
        }
        if (!m_inTransaction) {
            m_position = std::max(m_position, in.number<Lsn>());
            patience = 0s;
        }
    }
    if (!m_stream->copying()) {
        throw Error(notices::serverSilent(m_stream->identity()));
    }
    return std::nullopt;
}

bool LogReader::stream(Lsn end, const Take& take) {
    if (!m_stream) {
        openStream();
    }
    const Steady::time_point start = Steady::now();
    const Steady::time_point flushAt = start + 50ms;
    Steady::time_point lastProgress = start;
    bool flushed = false;
    Steady::time_point nextQuestion;
    for (std::size_t bytes = 0; m_inTransaction || (m_position < end && bytes < bytesPerBatch);) {
        const Lsn before = m_position;
        const std::string held = std::exchange(m_held, {});
        const std::optional<std::string_view> message = held.empty() ? receive(1ms) : held;
        if (const Steady::time_point now = Steady::now(); message || m_position != before) {
            lastProgress = now;
        } else if (now - lastProgress > Connection::diagnosisPeriod) {
            m_stream->diagnose(m_control);
            lastProgress = now;
        }
        if (Steady::now() - m_lastReport > m_senderTimeout / 4) {
            report(0, false);
        }
        if (message && message->starts_with('B') && readBegin(*message).position >= end) {
            m_held = *message;
            m_position = end;
        } else if (message && beginsInvisible(*message)) {
            m_held = *message;
            return false;
        } else if (message) {
            bytes += message->size();
            if (admit(*message)) {
                take(*message);
            }
        } else if (!m_inTransaction && m_position < end && Steady::now() >= nextQuestion) {
            report(0, true);
            nextQuestion = Steady::now() + (flushed ? 10ms : 1ms);
            // The flushed log may end inside a record, which the server cannot pass until the rest is flushed too.
            if (!flushed && Steady::now() > flushAt) {
                flushed = true;
                this->end(true);
            }
        }
    }
    if (std::exchange(m_streamIsNew, false)) {
        m_nextAdvance = std::max(m_nextAdvance, nextTurnAfter(start));
    }
    return true;
}

void LogReader::confirm(Lsn position) {
    m_stored = position;
    keepAlive();
    advanceSlot();
}

/// Whether synchronous_standby_names may match our stream. It errs towards yes: any mention of our name counts.
bool LogReader::isNamedAsStandby() {
    return m_control
        .cached(R"(
            SELECT names <> '' AND (strpos(names, '*') > 0 OR strpos(names, ours) > 0)
            FROM lower(replace(current_setting('synchronous_standby_names'), '"', '')) AS names,
                lower(replace(current_setting('application_name'), '"', '')) AS ours)")
        .first()
        .flag(0);
}

void LogReader::advanceSlot() {
    if (m_stored <= m_confirmed) {
        return;
    }
    if (m_stream && !isNamedAsStandby()) {
        report(m_stored, false);
        report(0, false); // Leaves no flush position standing, in case synchronous_standby_names changes.
        m_confirmed = m_stored;
    } else if (const Steady::time_point start = Steady::now(); !m_stream || start >= m_nextAdvance) {
        if (m_stream) {
            closeStream();
            m_wake->raise(); // Nothing watches the socket until the next mine() has opened another stream.
        }
        whenSlotIsFree(
            [&] {
                m_control.run("SELECT pg_replication_slot_advance($1, $2)", {m_resources.name, lsnText(m_stored)});
            },
            m_interrupt);
        m_confirmed = m_stored;
        m_nextAdvance = nextTurnAfter(start);
    }
}

bool LogReader::hasNews() {
    if (m_held.empty()) {
        m_held = receive(1us).value_or("");
    }
    return !m_held.empty();
}

bool LogReader::quiet() {
    keepAlive();
    return m_stream && !hasNews();
}

void LogReader::wakeOnNews(Duration rest) {
    keepAlive();
    advanceSlot();
    if (!m_stream) {
        openStream();
    }
    const bool ready = hasNews();
    m_watch->arm(rest, ready);
}

} // namespace redoweave::postgres
