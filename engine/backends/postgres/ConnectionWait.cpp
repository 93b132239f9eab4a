// The part of Connection that waits for the server, and notices when no answer will come.
//
// TCP keepalives find a host that is gone, but not a backend that is frozen. Nor can a time limit, since an index may
// take hours to build. So after some silence we ask the server, over another connection, what our backend is doing.

#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/Dialing.h"
#include "engine/backends/postgres/Notices.h"

#include <algorithm>

namespace redoweave::postgres {
namespace {

constexpr Duration slice = 50ms;
/// After this much silence the stall observer is called, so that the stage shows as waiting.
constexpr Duration stallAfter = 5s;
/// What we have sent may still be on its way. This allows for a line of 20 KB a second.
constexpr Duration timePerByte = 50us;

bool isReady(int socket, Readiness wanted, Duration longest) {
    return socket < 0 || waitFor(socket, wanted, longest) == WaitResult::Ready;
}

} // namespace

Interrupt shortTimeout(const std::string& address) {
    return [address, left = std::make_shared<Duration>(10s + timeForSilentHosts(address))] {
        if ((*left -= slice) < 0s) {
            throw Error(notices::serverSilent(identityOf(address)));
        }
    };
}

bool Connection::await(Readiness wanted, Duration longest) {
    const Steady::time_point start = Steady::now();
    Duration nextDiagnosis = diagnosisPeriod;
    for (Duration waited = 0s; waited < longest; waited = std::chrono::duration_cast<Duration>(Steady::now() - start)) {
        if (isReady(socket(), wanted, std::min(longest - waited, slice))) {
            m_lastHeard = Steady::now();
            return true;
        }
        keepWaiting(waited);
        if (waited >= nextDiagnosis) {
            seekDiagnosis(waited);
            nextDiagnosis = std::chrono::duration_cast<Duration>(Steady::now() - start) + diagnosisPeriod;
        }
    }
    return false;
}

void Connection::keepWaiting(Duration waited) {
    if (m_interrupt) {
        m_interrupt();
    }
    if (m_onStall && waited >= stallAfter) {
        m_onStall(notices::statementUnanswered(m_identity, m_backend));
    }
}

void Connection::seekDiagnosis(Duration waited) {
    if (!m_seeksDiagnosis) {
        throw Error(notices::serverSilent(m_identity));
    }
    std::optional<Connection> other;
    try {
        other.emplace(m_address, [this, waited] { keepWaiting(waited); });
    } catch (const Error& error) {
        if (notices::connectionRefused.matches(error.notice())) {
            return; // The server is alive, and has perhaps no connection to spare.
        }
        throw;
    }
    other->m_seeksDiagnosis = false;
    diagnose(*other);
}

void Connection::diagnose(Connection& other) {
    requireSameServer(other);
    const QueryResult backend = other.run(R"(
        SELECT wait_event = 'WaitForStandbyConfirmation',
            wait_event_type IN ('Client', 'Activity') OR (wait_event_type = 'Lock' AND pg_blocking_pids(pid) = '{}')
        FROM pg_stat_activity WHERE pid = $1)",
                                          {std::to_string(m_backend)});
    if (!backend.empty() && backend.first().flag(0)) {
        throw Error(notices::standbyAwaited(m_identity));
    }
    // The backend is gone, waits for us while we wait for it, or sleeps on though it has been given its lock. But its
    // answer may also have crossed our question, so the socket is checked once more.
    const bool stuck = backend.empty() || backend.first().flag(1);
    const Duration patience = diagnosisPeriod + timePerByte * static_cast<std::int64_t>(m_unansweredBytes);
    if (stuck && Steady::now() - m_lastHeard >= patience && !isReady(socket(), Readiness::Readable, 250ms)) {
        throw Error(notices::serverSilent(m_identity));
    }
}

} // namespace redoweave::postgres
