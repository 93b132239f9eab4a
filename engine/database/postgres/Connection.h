#pragma once

#include "engine/support/Clock.h"
#include "engine/support/Error.h"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

struct pg_conn;
struct pg_result;

/// A thin owner of libpq's handles that throws Error. One thread at a time may use a connection.
namespace redoweave::postgres {

class CodePage;

using Oid = std::uint32_t;
using Lsn = std::uint64_t;
using Parameters = std::vector<std::optional<std::string>>;
/// Called during every wait, and may throw. May be null.
using Interrupt = std::function<void()>;

/// For a look that nobody can interrupt: gives up on a server that keeps it waiting for some seconds in all.
Interrupt briefly(const std::string& address);

/// A table's name for SQL. The empty schema is `public`.
std::string quotedName(const std::string& schema, const std::string& bare);
std::string literal(std::string_view text);
/// A name cut to the 63 bytes that the server keeps of it.
std::string clipped(const std::string& name);
/// As a parameter of type bytea.
std::string byteaOf(std::string_view bytes);
std::string lsnText(Lsn position);
Lsn lsnOf(std::string_view text);

/// The SQLSTATE of a statement that the server refused. Empty for any other failure.
std::string_view stateOf(const Error& error);

/// One row of a result, which it keeps alive.
class Record {
public:
    Record(std::shared_ptr<pg_result> result, int row) : m_result(std::move(result)), m_row(row) {}

    [[nodiscard]] bool isNull(int column) const;
    [[nodiscard]] std::string_view view(int column) const;
    [[nodiscard]] std::string text(int column) const { return std::string(view(column)); }
    [[nodiscard]] bool flag(int column) const { return view(column) == "t"; }
    /// These three give 0 for NULL.
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] Oid oid(int column) const { return static_cast<Oid>(integer(column)); }
    [[nodiscard]] Lsn lsn(int column) const { return lsnOf(view(column)); }
    [[nodiscard]] std::string bytes(int column) const;

private:
    std::shared_ptr<pg_result> m_result;
    int m_row;
};

struct Result {
    std::vector<Record> rows;
    std::uint64_t changed = 0;

    [[nodiscard]] auto begin() const { return rows.begin(); }
    [[nodiscard]] auto end() const { return rows.end(); }
    [[nodiscard]] bool empty() const { return rows.empty(); }
    [[nodiscard]] const Record& first() const { return rows.at(0); }
};

/// Its session reads and writes values in one form, whatever the server's settings are, and finds nothing outside
/// pg_catalog by a bare name. It never blocks without calling its interrupt, after which it is of no more use.
///
/// It refuses a pooler before it sets anything, and gives up on a backend that is frozen.
class Connection {
public:
    enum class Mode { Ordinary, Replication };

    Connection(const std::string& address, Interrupt interrupt, Mode mode = Mode::Ordinary);

    /// How long a backend may be silent before it is worth asking why.
    static constexpr Duration diagnosisPeriod = std::chrono::seconds(10);
    /// Asks over `other` what this silent connection's backend waits for. Throws Error where waiting on is of no use.
    /// Waits that have no limit do this by themselves.
    void diagnose(Connection& other);
    /// `observer` is called again and again while a statement has gone unanswered for seconds.
    void onStall(std::function<void(const Notice&)> observer) { m_onStall = std::move(observer); }
    /// Throws Error unless both have reached the same run of the same server, which a failover can prevent.
    void requireSameServer(const Connection& other) const;
    /// Runs SET outside a transaction. Returns false where the server refuses it.
    bool trySet(const std::string& assignment);

    /// Any number of our own statements, or a replication command. Returns the last result.
    Result script(const std::string& text);
    /// One statement, and never what may follow it.
    Result run(const std::string& text, const Parameters& parameters = {});
    /// The same, for one that is worth keeping prepared.
    Result cached(const std::string& text, const Parameters& parameters = {});
    /// The same again, inside a transaction that goes on where it fails.
    Result attempt(const std::string& text, const Parameters& parameters = {}, bool cache = true);

    /// An attempt that may be refused. Returns whether it was not.
    bool tolerate(const std::string& text, const Parameters& parameters = {});
    /// Runs `work` so that it leaves no trace in the transaction if it throws.
    void atomically(const std::function<void()>& work);
    /// For after a table has changed.
    void forgetStatements();

    /// Is given a function that returns a statement's result, or throws its failure.
    using Sequel = std::function<void(const std::function<Result()>&)>;
    /// Sends a statement and leaves the server to it. The connection's next use waits for it, and calls `sequel`.
    void runAhead(const std::string& text, const Parameters& parameters, Sequel sequel);
    /// The same for a COPY FROM STDIN.
    void copyAhead(const std::string& text, std::string_view data, Sequel sequel);
    void catchUp();
    /// Waits for such a statement, and ignores how it ended.
    void abandonAhead();

    /// Begins a COPY TO STDOUT, or streaming replication.
    void beginCopy(const std::string& text);
    /// The copy's next message, valid until the next call. Nothing after `patience`, or when the copy has ended.
    std::optional<std::string_view> receive(Duration patience = Duration::max());
    void send(std::string_view message);
    [[nodiscard]] bool copying() const { return m_copying; }

    [[nodiscard]] const std::string& identity() const { return m_identity; }
    /// Statements and results are converted by it. What receive() gives is not.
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
    /// Returns whether the socket became ready.
    bool await(short events, Duration longest = Duration::max());
    void keepWaiting(Duration waited);
    void seekDiagnosis(Duration waited);
    /// The text in the connection's encoding: itself, or else kept in `buffer`. Throws Error if it has no such form.
    std::string_view encoded(std::string_view text, std::string& buffer) const;
    void decode(pg_result* result) const;
    void require(int success);
    void flush();
    Handle nextResult();
    /// Takes the results of one statement or script. The first failure is kept in `failure`.
    Result collect(std::optional<Notice>& failure);
    Result finish();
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
    int m_backend = 0; ///< Its process id.
    std::string m_serverStart;
    bool m_seeksDiagnosis = false; ///< Otherwise no statement can take long, and silence is a failure.
    Steady::time_point m_lastHeard = Steady::now();
    std::size_t m_unansweredBytes = 0;
    Sequel m_sequel;
    std::map<std::string, std::string> m_prepared; ///< Empty names for those that have run only once.
    std::uint64_t m_preparedCount = 0;
    bool m_copying = false;
};

} // namespace redoweave::postgres
