#include "engine/backends/postgres/Connection.h"

#include "engine/backends/postgres/CodePage.h"
#include "engine/backends/postgres/Dialing.h"
#include "engine/backends/postgres/Notices.h"

#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

namespace redoweave::postgres {
namespace {

constexpr std::size_t statementsKept = 1024;

/// Whether a SQLSTATE stands for a transient failure, such as a deadlock, a lock timeout or a lack of resources.
bool isTransient(std::string_view state) {
    constexpr std::array<std::string_view, 7> states{"40", "53", "57", "58", "55P03", "55006", "25006"};
    return std::ranges::any_of(states, [&](std::string_view each) { return state.starts_with(each); });
}

} // namespace

std::string_view Connection::encoded(std::string_view text, std::string& buffer) const {
    if (!m_codePage->active()) {
        return text;
    }
    std::optional<std::string> bytes = m_codePage->encoded(text);
    if (!bytes) { // As the server would answer.
        throw Error(
            notices::serverRefused(m_identity, "a character has no equivalent in the database's encoding", "22P05"));
    }
    return buffer = std::move(*bytes);
}

void Connection::decode(pg_result* result) const {
    std::string buffer;
    for (int row = 0; m_codePage->active() && row < PQntuples(result); ++row) {
        for (int column = 0; column < PQnfields(result); ++column) {
            const std::string_view cell(PQgetvalue(result, row, column),
                                        static_cast<std::size_t>(PQgetlength(result, row, column)));
            if (m_codePage->decoded(cell, buffer).data() != cell.data() &&
                PQsetvalue(result, row, column, buffer.data(), static_cast<int>(buffer.size())) == 0) {
                throw std::bad_alloc();
            }
        }
    }
}

void Connection::require(int success) {
    if (success <= 0) {
        throw Error(failureOf(nullptr));
    }
}

void Connection::flush() {
    for (int left = 0; (left = PQflush(m_handle.get())) != 0;) {
        require(left);
        await(Readiness::Either);
        require(PQconsumeInput(m_handle.get()));
    }
}

Connection::Handle Connection::nextResult() {
    flush();
    while (PQisBusy(m_handle.get()) != 0) {
        await(Readiness::Readable);
        require(PQconsumeInput(m_handle.get()));
    }
    m_unansweredBytes = 0;
    return {PQgetResult(m_handle.get()), PQclear};
}

Notice Connection::failureOf(const pg_result* result) const {
    const char* state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (state == nullptr) {
        return notices::serverUnreachable(m_identity, tidied(PQerrorMessage(m_handle.get())));
    }
    std::string buffer;
    std::string words = tidied(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    // A name that is not found within a function depends on the search path, so that function has to be named.
    if (const char* context = PQresultErrorField(result, PG_DIAG_CONTEXT);
        context != nullptr && contains(std::array<std::string_view, 3>{"42883", "42P01", "42704"}, state)) {
        words += " (" + tidied(context) + ")";
    }
    const std::string message(m_codePage->decoded(words, buffer));
    if (tidied(PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED)) != "ERROR") {
        return notices::serverUnreachable(m_identity, message);
    }
    return (isTransient(state) ? notices::serverBusy : notices::serverRefused)(m_identity, message, state);
}

QueryResult Connection::collect(std::optional<Notice>& failure) {
    QueryResult last;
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
        decode(result.get());
        last = {{}, std::strtoull(PQcmdTuples(result.get()), nullptr, 10)};
        for (int row = 0; row < PQntuples(result.get()); ++row) {
            last.rows.emplace_back(result, row);
        }
    }
    return last;
}

QueryResult Connection::finish() {
    std::optional<Notice> failure;
    QueryResult result = collect(failure);
    if (failure) {
        throw Error(*failure);
    }
    return result;
}

QueryResult Connection::script(const std::string& text) {
    awaitAsync();
    std::string buffer;
    require(PQsendQuery(m_handle.get(), encoded(text, buffer).data()));
    m_unansweredBytes += text.size();
    return finish();
}

void Connection::sendStatement(const std::string& text, const Parameters& parameters, const std::string* prepared) {
    awaitAsync();
    std::vector<const char*> values;
    values.reserve(parameters.size());
    std::vector<std::string> buffers(parameters.size() + 1);
    for (const std::optional<std::string>& parameter : parameters) {
        values.push_back(parameter ? encoded(*parameter, buffers[values.size()]).data() : nullptr);
        m_unansweredBytes += parameter ? parameter->size() : 0;
    }
    m_unansweredBytes += text.size();
    const int count = static_cast<int>(values.size());
    require(prepared != nullptr
                ? PQsendQueryPrepared(m_handle.get(), prepared->c_str(), count, values.data(), nullptr, nullptr, 0)
                : PQsendQueryParams(m_handle.get(), encoded(text, buffers.back()).data(), count, nullptr, values.data(),
                                    nullptr, nullptr, 0));
}

void Connection::forgetStatements() {
    script("DEALLOCATE ALL");
    m_prepared.clear();
}

/// Null at a statement's first use, so that one which runs only once is never prepared.
const std::string* Connection::preparedName(const std::string& text) {
    awaitAsync();
    if (m_prepared.size() >= statementsKept) {
        forgetStatements();
    }
    const auto found = m_prepared.find(text);
    if (found != m_prepared.end() && found->second.empty()) {
        const std::string name = "s" + std::to_string(++m_preparedCount);
        std::string buffer;
        require(PQsendPrepare(m_handle.get(), name.c_str(), encoded(text, buffer).data(), 0, nullptr));
        finish();
        found->second = name;
    }
    return found != m_prepared.end() ? &found->second : nullptr;
}

QueryResult Connection::run(const std::string& text, const Parameters& parameters) {
    sendStatement(text, parameters, nullptr);
    return finish();
}

QueryResult Connection::cached(const std::string& text, const Parameters& parameters) {
    sendStatement(text, parameters, preparedName(text));
    QueryResult result = finish();
    m_prepared.try_emplace(text);
    return result;
}

QueryResult Connection::attempt(const std::string& text, const Parameters& parameters, bool cache) {
    awaitAsync();
    const std::string* prepared = cache ? preparedName(text) : nullptr;
    // What cannot be encoded must be refused before the pipeline has begun.
    std::string unused;
    encoded(text, unused);
    for (const std::optional<std::string>& parameter : parameters) {
        encoded(parameter ? *parameter : std::string_view(), unused);
    }
    require(PQenterPipelineMode(m_handle.get()));
    sendStatement("SAVEPOINT attempt", {}, nullptr);
    sendStatement(text, parameters, prepared);
    sendStatement("RELEASE attempt", {}, nullptr);
    require(PQpipelineSync(m_handle.get()));
    std::optional<Notice> failure;
    collect(failure);
    QueryResult result = collect(failure);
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

bool Connection::trySet(const std::string& assignment) {
    return runsWithout(notices::serverRefused, [&] { script("SET " + assignment); });
}

bool Connection::tryRun(const std::string& text, const Parameters& parameters) {
    return runsWithout(notices::serverRefused, [&] { attempt(text, parameters, false); });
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

void Connection::send(std::string_view message) {
    require(PQputCopyData(m_handle.get(), message.data(), static_cast<int>(message.size())));
    flush();
}

void Connection::runAsync(const std::string& text, const Parameters& parameters, ResultHandler onResult) {
    sendStatement(text, parameters, nullptr);
    flush();
    m_onResult = std::move(onResult);
}

void Connection::copyAsync(const std::string& text, std::string_view data, ResultHandler onResult) {
    constexpr std::size_t bytesPerMessage = 128U << 10U;
    std::string buffer;
    data = encoded(data, buffer);
    script(text);
    m_unansweredBytes += data.size();
    for (; !data.empty(); data.remove_prefix(std::min(data.size(), bytesPerMessage))) {
        send(data.substr(0, bytesPerMessage));
    }
    require(PQputCopyEnd(m_handle.get(), nullptr));
    flush();
    m_onResult = std::move(onResult);
}

void Connection::awaitAsync() {
    if (const ResultHandler onResult = std::exchange(m_onResult, nullptr)) {
        onResult([this] { return finish(); });
    }
}

void Connection::abandonAsync() {
    if (std::optional<Notice> ignored; std::exchange(m_onResult, nullptr)) {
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
        } else if (await(Readiness::Readable, patience)) {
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
