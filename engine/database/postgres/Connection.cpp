#include "engine/database/postgres/Connection.h"

#include "engine/database/postgres/Address.h"
#include "engine/support/notices/Postgres.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace redoweave::postgres {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

constexpr std::size_t statementsKept = 1024;

/// Those that a server does not have are left out. A lock is waited for only briefly, since others queue behind it.
constexpr const char* sessionSettings = R"(
SELECT pg_catalog.set_config(name, value, false) FROM (VALUES
    ('search_path', 'pg_catalog, pg_temp'), ('DateStyle', 'ISO, YMD'), ('IntervalStyle', 'iso_8601'),
    ('TimeZone', 'UTC'), ('extra_float_digits', '3'), ('bytea_output', 'hex'), ('lc_monetary', 'C'),
    ('standard_conforming_strings', 'on'), ('array_nulls', 'on'), ('xmloption', 'content'),
    ('quote_all_identifiers', 'off'), ('transform_null_equals', 'off'), ('jit', 'off'),
    ('default_transaction_isolation', 'read committed'), ('statement_timeout', '0'), ('lock_timeout', '5s'),
    ('transaction_timeout', '0'), ('idle_in_transaction_session_timeout', '0'), ('idle_session_timeout', '0'),
    ('wal_sender_timeout', '0'), ('client_connection_check_interval', '1s'), ('tcp_keepalives_idle', '20'),
    ('tcp_keepalives_interval', '5'), ('tcp_keepalives_count', '4'), ('tcp_user_timeout', '0')
) AS wanted(name, value) WHERE pg_catalog.current_setting(name, true) IS NOT NULL)";

/// On one line, and without a full stop.
std::string tidied(const char* message) {
    std::string text;
    for (const char c : std::string_view(message != nullptr ? message : "")) {
        const bool space = c == '\n' || c == '\t' || c == ' ';
        if (!space || (!text.empty() && text.back() != ' ')) {
            text += space ? ' ' : c;
        }
    }
    return text.erase(text.find_last_not_of(" .") + 1);
}

bool mayPass(std::string_view state) {
    constexpr std::array<std::string_view, 7> states{"40", "53", "57", "58", "55P03", "55006", "25006"};
    return std::any_of(states.begin(), states.end(), [&](std::string_view each) { return state.starts_with(each); });
}

} // namespace

Interrupt briefly(const std::string& address) {
    constexpr int mostWaits = 200; // Of 50 ms each.
    return [address, waits = std::make_shared<int>(0)] {
        if (++*waits > mostWaits) {
            throw Error(notices::serverSilent(identityOf(address)));
        }
    };
}

Connection::Connection(const std::string& address, Interrupt interrupt, Mode mode)
    : m_identity(identityOf(address)), m_interrupt(std::move(interrupt)), m_handle(nullptr, PQfinish),
      m_message(nullptr, PQfreemem) {
    connect(address, mode);
    configure();
}

void Connection::connect(const std::string& address, Mode mode) {
    std::optional<Settings> settings = settingsOf(address);
    if (!settings || settings->empty()) {
        throw Error(settings ? notices::noServerChosen() : notices::addressUnreadable());
    }
    settings->merge(Settings{{"fallback_application_name", "redoweave"},
                             {"connect_timeout", "10"},
                             {"keepalives_idle", "20"},
                             {"keepalives_interval", "5"},
                             {"keepalives_count", "4"}});
    (*settings)["client_encoding"] = "UTF8";
    (*settings)["replication"] = mode == Mode::Replication ? "database" : "false";
    if (const std::optional<std::string> password = passwordFor(m_identity)) {
        (*settings)["password"] = *password;
    }
    const std::string full = addressOf(*settings);
    m_handle.reset(PQconnectStart(full.c_str()));
    PQsetErrorVerbosity(m_handle.get(), PQERRORS_TERSE);

    const std::int64_t limit = std::strtoll((*settings)["connect_timeout"].c_str(), nullptr, 10);
    const auto deadline = Steady::now() + (limit > 0 ? std::chrono::seconds(std::min<std::int64_t>(limit, 3600)) : 1h);
    bool reached = false;
    for (PostgresPollingStatusType next = PGRES_POLLING_WRITING; next != PGRES_POLLING_OK;
         next = PQconnectPoll(m_handle.get())) {
        if (next == PGRES_POLLING_FAILED || PQstatus(m_handle.get()) == CONNECTION_BAD) {
            // A server that is starting or stopping turns everyone away, and says so to a ping.
            const bool refused = reached && PQping(full.c_str()) == PQPING_OK;
            throw Error((refused ? notices::connectionRefused
                                 : notices::serverUnreachable)(m_identity, tidied(PQerrorMessage(m_handle.get()))));
        }
        reached = reached || next == PGRES_POLLING_READING;
        if (!await(next == PGRES_POLLING_READING ? POLLIN : POLLOUT,
                   std::chrono::duration_cast<Duration>(deadline - Steady::now()))) {
            throw Error(notices::serverSilent(m_identity));
        }
    }
}

void Connection::configure() {
    PQsetNoticeProcessor(
        m_handle.get(), [](void* /*nothing*/, const char* /*notice*/) {}, nullptr);
    PQsetnonblocking(m_handle.get(), 1);
    if (constexpr int oldest = 13; version() < oldest * 10000) {
        throw Error(notices::serverTooOld(m_identity, version() / 10000, oldest));
    }
    script(sessionSettings);
    // Such a database holds any bytes, and the server would refuse to send those that are not UTF-8.
    if (const char* encoding = PQparameterStatus(m_handle.get(), "server_encoding");
        encoding != nullptr && std::string_view(encoding) == "SQL_ASCII") {
        script("SET client_encoding = SQL_ASCII");
    }
}

bool Connection::await(short events, Duration longest) {
    const Steady::time_point start = Steady::now();
    for (Duration left = longest; left > 0s;
         left = longest - std::chrono::duration_cast<Duration>(Steady::now() - start)) {
        pollfd watched{socket(), events, 0};
        const auto slice = std::chrono::ceil<std::chrono::milliseconds>(std::min<Duration>(left, 50ms));
        if (watched.fd < 0 || ::poll(&watched, 1, static_cast<int>(slice.count())) > 0) {
            return true;
        }
        if (m_interrupt) {
            m_interrupt();
        }
    }
    return false;
}

void Connection::require(int success) {
    if (success <= 0) {
        throw Error(failureOf(nullptr));
    }
}

void Connection::flush() {
    for (int left = 0; (left = PQflush(m_handle.get())) != 0;) {
        require(left);
        await(POLLIN | POLLOUT);
        require(PQconsumeInput(m_handle.get()));
    }
}

Connection::Handle Connection::nextResult() {
    flush();
    while (PQisBusy(m_handle.get()) != 0) {
        await(POLLIN);
        require(PQconsumeInput(m_handle.get()));
    }
    return {PQgetResult(m_handle.get()), PQclear};
}

Notice Connection::failureOf(const pg_result* result) const {
    const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (state == nullptr) {
        return notices::serverUnreachable(m_identity, tidied(PQerrorMessage(m_handle.get())));
    }
    const std::string message = tidied(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    if (tidied(PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED)) != "ERROR") {
        return notices::serverUnreachable(m_identity, message);
    }
    return (mayPass(state) ? notices::serverBusy : notices::serverRefused)(m_identity, message, state);
}

Result Connection::collect(std::optional<Notice>& failure) {
    Result last;
    while (const Handle result = nextResult()) {
        const ExecStatusType status = PQresultStatus(result.get());
        m_copying = status == PGRES_COPY_IN || status == PGRES_COPY_OUT || status == PGRES_COPY_BOTH;
        if (m_copying) {
            break;
        }
        if (status == PGRES_FATAL_ERROR && !failure) {
            failure = failureOf(result.get());
        }
        if (failure && notices::serverUnreachable.matches(*failure)) {
            throw Error(*failure);
        }
        last = {{}, std::strtoull(PQcmdTuples(result.get()), nullptr, 10)};
        for (int row = 0; row < PQntuples(result.get()); ++row) {
            last.rows.emplace_back(result, row);
        }
    }
    return last;
}

Result Connection::finish() {
    std::optional<Notice> failure;
    Result result = collect(failure);
    if (failure) {
        throw Error(*failure);
    }
    return result;
}

Result Connection::script(const std::string& text) {
    catchUp();
    require(PQsendQuery(m_handle.get(), text.c_str()));
    return finish();
}

void Connection::sendStatement(const std::string& text, const Parameters& parameters, const std::string* prepared) {
    catchUp();
    std::vector<const char*> values;
    values.reserve(parameters.size());
    for (const std::optional<std::string>& parameter : parameters) {
        values.push_back(parameter ? parameter->c_str() : nullptr);
    }
    const int count = static_cast<int>(values.size());
    require(prepared != nullptr
                ? PQsendQueryPrepared(m_handle.get(), prepared->c_str(), count, values.data(), nullptr, nullptr, 0)
                : PQsendQueryParams(m_handle.get(), text.c_str(), count, nullptr, values.data(), nullptr, nullptr, 0));
}

void Connection::forgetStatements() {
    script("DEALLOCATE ALL");
    m_prepared.clear();
}

/// Null the first time, so that what runs once costs no more than that.
const std::string* Connection::preparedName(const std::string& text) {
    catchUp();
    if (m_prepared.size() >= statementsKept) {
        forgetStatements();
    }
    const auto found = m_prepared.find(text);
    if (found != m_prepared.end() && found->second.empty()) {
        const std::string name = "s" + std::to_string(++m_preparedCount);
        require(PQsendPrepare(m_handle.get(), name.c_str(), text.c_str(), 0, nullptr));
        finish();
        found->second = name;
    }
    return found != m_prepared.end() ? &found->second : nullptr;
}

Result Connection::run(const std::string& text, const Parameters& parameters) {
    sendStatement(text, parameters, nullptr);
    return finish();
}

Result Connection::cached(const std::string& text, const Parameters& parameters) {
    sendStatement(text, parameters, preparedName(text));
    Result result = finish();
    m_prepared.try_emplace(text);
    return result;
}

Result Connection::attempt(const std::string& text, const Parameters& parameters, bool cache) {
    catchUp();
    const std::string* prepared = cache ? preparedName(text) : nullptr;
    require(PQenterPipelineMode(m_handle.get()));
    sendStatement("SAVEPOINT attempt", {}, nullptr);
    sendStatement(text, parameters, prepared);
    sendStatement("RELEASE attempt", {}, nullptr);
    require(PQpipelineSync(m_handle.get()));
    std::optional<Notice> failure;
    collect(failure);
    Result result = collect(failure);
    collect(failure);
    nextResult();
    require(PQexitPipelineMode(m_handle.get()));
    if (failure) {
        script("ROLLBACK TO attempt; RELEASE attempt");
        throw Error(*failure);
    }
    if (cache) {
        m_prepared.try_emplace(text);
    }
    return result;
}

bool Connection::tolerate(const std::string& text, const Parameters& parameters) {
    try {
        attempt(text, parameters, false);
        return true;
    } catch (const Error& error) {
        if (!notices::serverRefused.matches(error.notice())) {
            throw;
        }
        return false;
    }
}

void Connection::atomically(const std::function<void()>& work) {
    script("SAVEPOINT work");
    try {
        work();
    } catch (const Error& error) {
        if (error.notice().nature() != Nature::Transient) {
            script("ROLLBACK TO work; RELEASE work");
        }
        throw;
    }
    script("RELEASE work");
}

void Connection::beginCopy(const std::string& text) {
    script(text);
}

void Connection::send(std::string_view message) {
    require(PQputCopyData(m_handle.get(), message.data(), static_cast<int>(message.size())));
    flush();
}

void Connection::runAhead(const std::string& text, const Parameters& parameters, Sequel sequel) {
    sendStatement(text, parameters, nullptr);
    flush();
    m_sequel = std::move(sequel);
}

void Connection::copyAhead(const std::string& text, std::string_view data, Sequel sequel) {
    constexpr std::size_t bytesPerMessage = 128U << 10U;
    beginCopy(text);
    for (; !data.empty(); data.remove_prefix(std::min(data.size(), bytesPerMessage))) {
        send(data.substr(0, bytesPerMessage));
    }
    require(PQputCopyEnd(m_handle.get(), nullptr));
    flush();
    m_sequel = std::move(sequel);
}

void Connection::catchUp() {
    if (const Sequel sequel = std::exchange(m_sequel, nullptr)) {
        sequel([this] { return finish(); });
    }
}

void Connection::abandonAhead() {
    if (std::optional<Notice> ignored; std::exchange(m_sequel, nullptr)) {
        collect(ignored);
    }
}

std::optional<std::string_view> Connection::receive(Duration patience) {
    while (m_copying) {
        char* data = nullptr;
        const int size = PQgetCopyData(m_handle.get(), &data, 1);
        m_message.reset(data);
        if (size > 0) {
            return std::string_view(data, static_cast<std::size_t>(size));
        }
        if (size < 0) {
            m_copying = false;
            require(size + 2);
            finish();
            m_copying = false;
        } else if (await(POLLIN, patience)) {
            require(PQconsumeInput(m_handle.get()));
        } else {
            break;
        }
    }
    return std::nullopt;
}

int Connection::version() const {
    return PQserverVersion(m_handle.get());
}

int Connection::socket() const {
    return PQsocket(m_handle.get());
}

bool Connection::encrypted() const {
    return PQsslInUse(m_handle.get()) != 0;
}

bool Connection::inTransaction() const {
    return PQtransactionStatus(m_handle.get()) == PQTRANS_INTRANS;
}

} // namespace redoweave::postgres
