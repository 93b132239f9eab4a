// The part of Connection that opens a session and gives it our settings.

#include "engine/backends/postgres/CodePage.h"
#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/Dialing.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/base/Bytes.h"

#include <fmt/format.h>
#include <libpq-fe.h>

#include <array>

namespace redoweave::postgres {
namespace {

/// Values are read and written wrongly without these. Some managed services allow SET but not set_config().
constexpr const char* requiredSettings = R"(
    SET search_path = pg_catalog, pg_temp; SET DateStyle = 'ISO, YMD'; SET IntervalStyle = iso_8601;
    SET TimeZone = 'UTC'; SET extra_float_digits = 3; SET bytea_output = hex; SET standard_conforming_strings = on;
    SET array_nulls = on; SET xmloption = content; SET quote_all_identifiers = off; SET transform_null_equals = off;
    SET default_transaction_isolation = 'read committed')";

struct Preference {
    const char* assignment;
    int sinceVersion = 0;
};

/// Optional settings, which a server may refuse. The lock timeout is short, since other sessions queue behind ours.
constexpr std::array<Preference, 11> preferences{{{"lock_timeout = '5s'"},
                                                  {"statement_timeout = 0"},
                                                  {"idle_in_transaction_session_timeout = 0"},
                                                  {"jit = off"},
                                                  {"tcp_keepalives_idle = 20"},
                                                  {"tcp_keepalives_interval = 5"},
                                                  {"tcp_keepalives_count = 4"},
                                                  {"tcp_user_timeout = 0"},
                                                  {"idle_session_timeout = 0", 140000},
                                                  {"client_connection_check_interval = '1s'", 140000},
                                                  {"transaction_timeout = 0", 170000}}};

} // namespace

Connection::Connection(const std::string& address, Interrupt interrupt, Mode mode)
    : m_address(address), m_identity(identityOf(address)), m_interrupt(std::move(interrupt)),
      m_handle(nullptr, PQfinish), m_message(nullptr, PQfreemem), m_codePage(&CodePage::of({})) {
    connect(mode, std::nullopt);
    // A pooler makes up the process id that it tells a client.
    if (m_backend != PQbackendPID(m_handle.get())) {
        requireOwnBackend(mode);
    }
    configure();
    m_seeksDiagnosis = true;
}

/// Leaves no state in the session, which may yet turn out to be a pooler's, shared with other clients.
void Connection::connect(Mode mode, const std::optional<std::string>& options) {
    Settings overrides{{"client_encoding", "UTF8"}, {"replication", mode == Mode::Replication ? "database" : ""}};
    if (options) {
        overrides["options"] = *options;
    }
    m_handle.reset();
    m_handle = dial(m_address, overrides, m_interrupt);
    PQsetErrorVerbosity(m_handle.get(), PQERRORS_TERSE);
    PQsetNoticeProcessor(
        m_handle.get(), [](void* /*nothing*/, const char* /*notice*/) {}, nullptr);
    PQsetnonblocking(m_handle.get(), 1);
    if (constexpr int oldest = 13; version() < oldest * 10000) {
        throw Error(notices::serverTooOld(m_identity, version() / 10000, oldest));
    }
    m_backend = static_cast<int>(script("SELECT pg_catalog.pg_backend_pid()").first().integer(0));
}

/// Tells a pooler from a proxy that starts a backend for each client. Only such a backend can have started with an
/// option that we have just made up: a pooler refuses it, or ignores it.
void Connection::requireOwnBackend(Mode mode) {
    const std::string unique = std::to_string(1'000'000 + randomId() % 1'000'000'000);
    try {
        connect(mode, settingsOf(m_handle.get())["options"] + " -c lock_timeout=" + unique);
    } catch (const Error& error) {
        throw notices::connectionRefused.matches(error.notice()) ? Error(notices::connectionPooled(m_identity)) : error;
    }
    const QueryResult started =
        script("SELECT reset_val FROM pg_catalog.pg_settings WHERE name OPERATOR(pg_catalog.=) 'lock_timeout'");
    if (started.first().view(0) != unique) {
        throw Error(notices::connectionPooled(m_identity));
    }
}

void Connection::configure() {
    script(requiredSettings);
    // Not among the connection's settings, from where PgBouncer would pass it on to clients that have no name.
    if (const char* name = PQparameterStatus(m_handle.get(), "application_name"); name == nullptr || *name == '\0') {
        script("SET application_name = redoweave");
    }
    std::vector<std::string> assignments;
    for (const Preference& preference : preferences) {
        if (version() >= preference.sinceVersion) {
            assignments.emplace_back(preference.assignment);
        }
    }
    if (!trySet(fmt::format("{}", fmt::join(assignments, "; SET ")))) {
        for (const std::string& assignment : assignments) {
            trySet(assignment);
        }
    }

    const ResultRow server = script("SELECT pg_postmaster_start_time(), current_setting('server_encoding'), "
                                    "current_setting('lc_monetary'), scale(0::money::numeric)")
                                 .first();
    m_serverStart = server.text(0);
    // `money` is a count of the locale's smallest unit. The plain C form keeps the amount only where that is a
    // hundredth.
    script("SET lc_monetary = " + literal(server.integer(3) == 2 ? "C" : server.view(2)));
    // The server would refuse to send the bytes that it cannot convert to UTF-8.
    if (const CodePage& page = CodePage::of(server.view(1)); page.active() || server.view(1) == "SQL_ASCII") {
        script("SET client_encoding = " + literal(server.view(1)));
        m_codePage = &page;
    }
}

void Connection::requireSameServer(const Connection& other) const {
    if (m_serverStart != other.m_serverStart) {
        throw Error(notices::serverChanged(m_identity));
    }
}

} // namespace redoweave::postgres
