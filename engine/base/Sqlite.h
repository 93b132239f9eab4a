#pragma once

#include "engine/base/Clock.h"
#include "engine/base/Error.h"
#include "engine/base/Value.h"

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <vector>

struct sqlite3;
struct sqlite3_context;
struct sqlite3_stmt;
struct sqlite3_value;

/// RAII wrappers of SQLite's handles, which throw Error. One thread at a time may use a database and its statements.
namespace redoweave::sql {

/// A name as a quoted identifier.
std::string quoted(std::string_view name);

/// Compares names as SQLite does: without regard to the case of ASCII letters.
bool sameName(std::string_view left, std::string_view right);

/// The index of `name` in `names`, compared as by sameName().
std::optional<std::size_t> indexIn(const std::vector<std::string>& names, std::string_view name);

inline bool isAmong(std::string_view name, const std::vector<std::string>& names) {
    return indexIn(names, name).has_value();
}

/// Appends each of `more` that is not among `names` yet.
void addNames(std::vector<std::string>& names, const std::vector<std::string>& more);

/// Reads an argument of an SQL function.
Value valueOf(sqlite3_value* value);
/// Gives a function's or a virtual table's result. Unless it `copies` them, the bytes must outlast their use.
void setResult(sqlite3_context* context, const Value& value, bool copies = true);

/// A prepared statement, which must not outlive its database. Stepping blocks on I/O and on other connections' locks.
class Statement {
public:
    Statement(sqlite3* database, std::string_view text);

    /// Binds parameter `index`, counted from 1. The bytes must outlive the statement's use.
    void bind(int index, const Value& value);

    /// Rewinds, then binds all parameters in order, with copies of their bytes.
    template <typename... Arguments>
    Statement& with(const Arguments&... arguments) {
        reset();
        [[maybe_unused]] int index = 0;
        (bindCopy(++index, toValue(arguments)), ...);
        return *this;
    }

    /// Moves to the next row. Rewinds after the last, and after a failure.
    bool step();
    /// Steps to the end.
    void run();
    /// Runs a write. Returns false, having changed nothing, if it would violate a primary key or a unique index.
    bool runUnlessDuplicate();
    void reset();

    /// Each parameter as it is written, in the order of their indexes.
    [[nodiscard]] std::vector<std::string> parameters() const;
    [[nodiscard]] int columnCount() const;
    /// Columns count from 0. Their bytes last until the next step.
    [[nodiscard]] Value value(int column) const;
    [[nodiscard]] std::int64_t integer(int column) const;
    [[nodiscard]] std::uint64_t count(int column) const { return static_cast<std::uint64_t>(integer(column)); }
    [[nodiscard]] double real(int column) const;
    [[nodiscard]] std::string_view text(int column) const;
    [[nodiscard]] std::string_view blob(int column) const;

private:
    template <typename T>
    static Value toValue(const T& argument) {
        if constexpr (std::is_same_v<T, Value>) {
            return argument;
        } else if constexpr (std::is_floating_point_v<T>) {
            return Value::ofReal(argument);
        } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            return Value::ofInteger(static_cast<std::int64_t>(argument));
        } else {
            return Value::ofText(argument);
        }
    }
    void bindCopy(int index, const Value& value);
    [[noreturn]] void fail();

    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> m_handle;
};

enum class Open {
    Create,
    ReadWrite,
    /// Read-only, and creates no -wal or -shm file. Only for brief reads: a database that has no -wal or journal file
    /// is opened as immutable, without any lock.
    Peek,
    /// As Peek, for an application's database: only one that shares its -wal file is locked, which holds up no writer.
    /// Another may change under the reader, who then gets rows of several states, or an error.
    Scan,
};

/// A connection to a SQLite database. Objects whose definitions only a newer SQLite can parse are skipped: they are in
/// sqlite_schema, but no statement knows them. Before writing to a table, check that no index of it is skipped.
class Database {
public:
    /// An empty database in memory.
    Database();
    /// Waits up to five seconds for another connection's lock, until setBusyTimeout() says otherwise.
    Database(const std::filesystem::path& file, Open mode);

    void execute(const std::string& script);
    Statement prepare(std::string_view text) { return {handle(), text}; }
    /// Prepares a statement once and keeps it. Call reset() when leaving it before its last row.
    Statement& cached(const std::string& text);
    /// The first column of a query's first row; 0 or empty if there is no row.
    std::int64_t integer(std::string_view query);
    std::string text(std::string_view query);

    /// The first bytes of the file, read through SQLite: closing a descriptor of our own would drop its locks.
    std::string header(std::size_t size);
    void setBusyTimeout(Duration timeout);
    [[nodiscard]] std::int64_t changes() const;
    [[nodiscard]] bool inTransaction() const;
    [[nodiscard]] sqlite3* handle() const { return m_handle.get(); }

private:
    void open(const std::string& name, int flags, const std::string& shown);
    bool isLockedByOthers();

    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
    std::map<std::string, Statement> m_cache;
};

/// A write transaction (BEGIN IMMEDIATE) that rolls back on destruction unless it was committed. It cannot be nested.
class Transaction {
public:
    explicit Transaction(Database& database);
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    void commit() { m_database.cached("COMMIT").run(); }

private:
    Database& m_database;
};

} // namespace redoweave::sql
