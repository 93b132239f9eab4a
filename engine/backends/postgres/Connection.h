#pragma once

#include "engine/base/Clock.h"
#include "engine/base/Error.h"
#include "engine/platform/Poll.h"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

struct pg_conn;
struct pg_result;

/// Owners of libpq's connection and result handles, and helpers that spell names and values for SQL.
namespace redoweave::postgres {

class CodePage;

using Oid = std::uint32_t;
using Lsn = std::uint64_t;
using Parameters = std::vector<std::optional<std::string>>;
/// Called about every 50 ms while a connection waits. It cancels the wait by throwing. May be null.
using Interrupt = std::function<void()>;

/// An Interrupt for callers that nobody can cancel. Throws once the waits add up to 10 s plus timeForSilentHosts().
Interrupt shortTimeout(const std::string& address);

/// A table's quoted and qualified name for SQL. The empty schema is `public`.
std::string quotedName(const std::string& schema, const std::string& bare);
std::string literal(std::string_view text);
std::string clipped(const std::string& name); ///< Cut to the 63 bytes that the server keeps of a name.
std::string byteaOf(std::string_view bytes);  ///< The text of a bytea parameter.
std::string lsnText(Lsn position);
Lsn lsnOf(std::string_view text);

/// The SQLSTATE of a statement that the server refused. Empty for any other failure.
std::string_view stateOf(const Error& error);

/// Runs `work`, and returns false where it throws a notice of the kind `refusal`. Other failures are thrown.
bool runsWithout(const NoticeKind& refusal, const auto& work) {
    try {
        work();
        return true;
    } catch (const Error& error) {
        return refusal.matches(error.notice()) ? false : throw error;
    }
}

/// One row of a query's result, in text format. It keeps libpq's result alive, so it may outlive the connection.
class ResultRow {
public:
    ResultRow(std::shared_ptr<pg_result> result, int row) : m_result(std::move(result)), m_row(row) {}

    [[nodiscard]] bool isNull(int column) const;
    [[nodiscard]] std::string_view view(int column) const;
    [[nodiscard]] std::string text(int column) const { return std::string(view(column)); }
    [[nodiscard]] bool flag(int column) const { return view(column) == "t"; }
    /// integer(), oid() and lsn() give 0 for NULL.
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] Oid oid(int column) const { return static_cast<Oid>(integer(column)); }
    [[nodiscard]] Lsn lsn(int column) const { return lsnOf(view(column)); }
    [[nodiscard]] std::string bytes(int column) const;

private:
    std::shared_ptr<pg_result> m_result;
    int m_row;
};

struct QueryResult {
    std::vector<ResultRow> rows;
    std::uint64_t changed = 0; ///< The number of rows that the statement affected.

    [[nodiscard]] auto begin() const { return rows.begin(); }
    [[nodiscard]] auto end() const { return rows.end(); }
    [[nodiscard]] bool empty() const { return rows.empty(); }
    [[nodiscard]] const ResultRow& first() const { return rows.at(0); }
};

/// A session with a PostgreSQL server. One thread at a time may use it. Calls block, and throw Error. Every wait calls
/// the Interrupt; once that has thrown, the connection is unusable.
///
/// The session reads and writes values in one text form, whatever the server's settings are, and its search path is
/// pg_catalog alone. A connection pooler is refused before anything is set, and a frozen backend is given up on.
class Connection {
public:
    enum class Mode { Ordinary, Replication };

    Connection(const std::string& address, Interrupt interrupt, Mode mode = Mode::Ordinary);

    /// How long a backend may be silent before diagnose() is worth running.
    static constexpr Duration diagnosisPeriod = std::chrono::seconds(10);
    /// Asks over `other` what this connection's silent backend is waiting for. Throws Error where more waiting is of no
    /// use. Waits without a time limit call this themselves.
    void diagnose(Connection& other);
    /// `observer` is called again and again while a statement has gone unanswered for seconds.
    void onStall(std::function<void(const Notice&)> observer) { m_onStall = std::move(observer); }
    /// Throws Error unless both connections have reached the same run of one server, which a failover can prevent.
    void requireSameServer(const Connection& other) const;
    /// Runs SET outside a transaction. Returns false where the server refuses it.
    bool trySet(const std::string& assignment);

    /// Runs a replication command, or any number of our own statements (never a user's). Returns the last result.
    QueryResult script(const std::string& text);
    /// Runs one statement. The server refuses text that holds a second.
    QueryResult run(const std::string& text, const Parameters& parameters = {});
    /// As run(), but keeps the statement prepared from its second use on.
    QueryResult cached(const std::string& text, const Parameters& parameters = {});
    /// As cached(), under a savepoint, so that a failure leaves the transaction usable. A transaction must be open.
    QueryResult attempt(const std::string& text, const Parameters& parameters = {}, bool cache = true);

    /// As attempt(), but returns false where the server refuses the statement.
    bool tryRun(const std::string& text, const Parameters& parameters = {});
    /// Runs `work` under a savepoint of the open transaction, and rolls back to that on any Error but a transient one.
    void atomically(const std::function<void()>& work);
    void forgetStatements(); ///< Drops the prepared statements. Call it after a table has been altered.

    /// Completes an asynchronous statement. Its argument returns the statement's result, or throws its failure.
    using ResultHandler = std::function<void(const std::function<QueryResult()>&)>;
    /// Sends a statement without waiting for it. The connection's next use waits, and calls `onResult`.
    void runAsync(const std::string& text, const Parameters& parameters, ResultHandler onResult);
    /// As runAsync(), for a COPY FROM STDIN of `data`.
    void copyAsync(const std::string& text, std::string_view data, ResultHandler onResult);
    void awaitAsync();   ///< Waits for the asynchronous statement, if there is one, and calls its handler.
    void abandonAsync(); ///< Waits likewise, but ignores the outcome.

    /// The next message of a COPY TO STDOUT or of streaming replication, which script() has begun. It is valid until
    /// the next call. Nothing after `patience`, or when the COPY has ended.
    std::optional<std::string_view> receive(Duration patience = Duration::max());
    void send(std::string_view message);
    [[nodiscard]] bool copying() const { return m_copying; }

    [[nodiscard]] const std::string& identity() const { return m_identity; }
    /// Statements and results are converted by this code page. The messages from receive() are not.
    [[nodiscard]] const CodePage& codePage() const { return *m_codePage; }
    [[nodiscard]] int version() const;
    [[nodiscard]] int socket() const;
    [[nodiscard]] bool encrypted() const;
    /// Whether a transaction is open, and has not failed.
    [[nodiscard]] bool inTransaction() const;

private:
    using Handle = std::shared_ptr<pg_result>;
    using Steady = std::chrono::steady_clock;

    void connect(Mode mode, const std::optional<std::string>& options);
    void requireOwnBackend(Mode mode);
    void configure();
    bool await(Readiness wanted, Duration longest = Duration::max()); ///< Returns whether the socket became ready.
    void keepWaiting(Duration waited);
    void seekDiagnosis(Duration waited);
    /// `text` in the connection's encoding: itself, or a view of `buffer`. Throws Error if the encoding cannot hold it.
    std::string_view encoded(std::string_view text, std::string& buffer) const;
    void decode(pg_result* result) const;
    void require(int success);
    void flush();
    Handle nextResult();
    /// Takes the results of one statement or script. The first failure is kept in `failure`.
    QueryResult collect(std::optional<Notice>& failure);
    QueryResult finish();
    void sendStatement(const std::string& text, const Parameters& parameters, const std::string* prepared);
    [[nodiscard]] const std::string* preparedName(const std::string& text);
    [[nodiscard]] Notice failureOf(const pg_result* result) const;

    std::string m_address;
    std::string m_identity;
    Interrupt m_interrupt;
    std::function<void(const Notice&)> m_onStall;
    std::unique_ptr<pg_conn, void (*)(pg_conn*)> m_handle;
    std::unique_ptr<char, void (*)(void*)> m_message;
    const CodePage* m_codePage;
    int m_backend = 0; ///< The backend's process id.
    std::string m_serverStart;
    bool m_seeksDiagnosis = false; ///< False where no statement can take long, so that silence is a failure.
    Steady::time_point m_lastHeard = Steady::now();
    std::size_t m_unansweredBytes = 0;
    ResultHandler m_onResult;
    std::map<std::string, std::string> m_prepared; ///< Names by text. Empty after only one run.
    std::uint64_t m_preparedCount = 0;
    bool m_copying = false;
};

} // namespace redoweave::postgres
