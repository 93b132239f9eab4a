#include "engine/database/postgres/source/LogReader.h"

#include "engine/database/postgres/source/Messages.h"
#include "engine/support/notices/Postgres.h"

#include <fmt/core.h>

#include <utility>

namespace redoweave::postgres {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

/// In bytes of the log. Each peek decodes again from the slot's restart point, so it pays only for a large stretch.
constexpr Lsn leastBacklog = 32U << 20U;
constexpr Lsn leastFirstBacklog = 1U << 20U; ///< A stream that has yet to be opened would begin there too.
constexpr Lsn longestPeek = 1U << 30U;
/// The first peeks are small, so that the targets work while the server decodes the next.
constexpr std::uint64_t firstPeek = 20'000;
constexpr std::uint64_t largestPeek = 400'000;
constexpr std::size_t bytesPerBatch = 16U << 20U;

Lsn commitOf(std::string_view begin) {
    return WireReader(begin.substr(1)).number<Lsn>();
}

} // namespace

LogReader::LogReader(Connection& control, Footprint footprint, Lsn position, Interrupt interrupt, SignalPtr wake)
    : m_control(control), m_footprint(std::move(footprint)), m_interrupt(std::move(interrupt)), m_wake(std::move(wake)),
      m_position(position), m_confirmed(position) {}

Lsn LogReader::end(bool thorough) {
    const Record ends = m_control.cached("SELECT pg_current_wal_flush_lsn(), pg_current_wal_insert_lsn()").first();
    if (!thorough || ends.lsn(0) >= ends.lsn(1)) {
        return ends.lsn(0);
    }
    // A commit of our own has the server flush all that came before it.
    m_control.script("BEGIN; SET LOCAL synchronous_commit = local; "
                     "SELECT pg_logical_emit_message(true, 'redoweave', ''); COMMIT");
    return end(false);
}

void LogReader::keepToVisible() {
    m_running.clear();
    for (const Record& row : m_control.cached("SELECT pg_snapshot_xmax(s), id FROM pg_current_snapshot() s "
                                              "LEFT JOIN LATERAL pg_snapshot_xip(s) id ON true")) {
        m_horizon = static_cast<std::uint32_t>(row.integer(0));
        m_running.insert(static_cast<std::uint32_t>(row.integer(1)));
    }
}

bool LogReader::beginsInvisible(std::string_view message) const {
    constexpr std::size_t idOffset = 17;
    if (!m_horizon || !message.starts_with('B') || commitOf(message) < m_position) {
        return false;
    }
    const auto id = WireReader(message.substr(idOffset)).number<std::uint32_t>();
    return static_cast<std::int32_t>(id - *m_horizon) >= 0 || m_running.contains(id);
}

bool LogReader::admit(std::string_view message) {
    WireReader in(message);
    const char letter = in.letter();
    if (letter == 'B') {
        m_inTransaction = true;
        m_repeated = commitOf(message) < m_position;
    } else if (letter == 'C') {
        m_inTransaction = false;
        in.raw(9);
        m_position = std::max(m_position, in.number<Lsn>());
    }
    return !m_repeated || letter == 'R';
}

bool LogReader::read(Lsn end, const Take& take) {
    if (end <= m_position) {
        return true;
    }
    if (end - m_position < (m_stream ? leastBacklog : leastFirstBacklog)) {
        m_peekSize = 0;
        return stream(end, take);
    }
    m_watch.reset();
    m_stream.reset();
    m_held.clear();
    this->end(true);
    return peek(std::min(end, m_position + longestPeek), take);
}

bool LogReader::peek(Lsn end, const Take& take) {
    constexpr std::size_t fileHeader = 19;
    m_peekSize = std::clamp(m_peekSize + m_peekSize / 4, firstPeek, largestPeek);
    std::uint64_t count = 0;
    bool visible = true;
    whenSlotIsFree(
        [&] {
            m_control.beginCopy(fmt::format(
                "COPY (SELECT data FROM pg_logical_slot_peek_binary_changes('{0}', '{1}', {2}, 'proto_version', '1', "
                "'publication_names', '{0},{3}')) TO STDOUT (FORMAT binary)",
                m_footprint.name, lsnText(end), m_peekSize, m_footprint.tagPublication()));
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
    Connection& stream = m_stream.emplace(m_footprint.address, m_interrupt, Connection::Mode::Replication);
    whenSlotIsFree(
        [&] {
            stream.beginCopy(
                fmt::format("START_REPLICATION SLOT {0} LOGICAL {1} (proto_version '1', publication_names '{0},{2}')",
                            m_footprint.name, lsnText(m_position), m_footprint.tagPublication()));
        },
        m_interrupt);
    m_watch.emplace(stream.socket(), m_wake);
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
    const Steady::time_point flushAt = Steady::now() + 50ms;
    bool flushed = false;
    Steady::time_point nextQuestion;
    for (std::size_t bytes = 0; m_inTransaction || (m_position < end && bytes < bytesPerBatch);) {
        const std::string held = std::exchange(m_held, {});
        const std::optional<std::string_view> message = held.empty() ? receive(1ms) : held;
        if (message && message->starts_with('B') && commitOf(*message) >= end) {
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
            m_stream->send(statusMessage(m_position, m_confirmed, true));
            nextQuestion = Steady::now() + (flushed ? 10ms : 1ms);
            // The flushed log may end inside a record, which the server cannot pass until the rest is flushed too.
            if (!flushed && Steady::now() > flushAt) {
                flushed = true;
                this->end(true);
            }
        }
    }
    return true;
}

void LogReader::confirm(Lsn position) {
    if (std::exchange(m_confirmed, position) == position) {
        return;
    }
    if (m_stream) {
        m_stream->send(statusMessage(m_position, m_confirmed, false));
        return;
    }
    whenSlotIsFree(
        [&] {
            m_control.run("SELECT pg_replication_slot_advance($1, $2)", {m_footprint.name, lsnText(position)});
        },
        m_interrupt);
}

bool LogReader::quiet() {
    if (m_stream && m_held.empty()) {
        m_held = receive(1us).value_or("");
    }
    return m_stream && m_held.empty();
}

void LogReader::wakeOnNews(Duration rest) {
    if (!m_stream) {
        openStream();
    }
    const bool ready = !quiet();
    m_watch->arm(rest, ready);
}

} // namespace redoweave::postgres
