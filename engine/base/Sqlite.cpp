#include "engine/base/Sqlite.h"

#include "engine/base/Lists.h"
#include "engine/base/UnlockedVfs.h"
#include "engine/base/WalResetGuard.h"
#include "engine/base/notices/Storage.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <thread>

namespace redoweave::sql {
namespace {

Notice failure(int code, const std::string& file, const std::string& detail) {
    switch (code & 0xff) {
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_PROTOCOL:
        return notices::databaseLocked(file);
    case SQLITE_READONLY:
        return notices::databaseReadOnly(file);
    case SQLITE_FULL:
        return notices::diskFull(file);
    case SQLITE_NOTADB:
        return notices::notADatabase(file);
    case SQLITE_CORRUPT:
        return notices::databaseDamaged(file, detail);
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
    case SQLITE_PERM:
    case SQLITE_NOMEM:
    case SQLITE_INTERRUPT:
        return notices::fileFailed(file, detail);
    default:
        return notices::statementFailed(file, detail);
    }
}

Notice lastFailure(sqlite3* database) {
    const char* file = sqlite3_db_filename(database, "main");
    return failure(sqlite3_errcode(database), file != nullptr ? file : "", sqlite3_errmsg(database));
}

/// Runs a SQLite call. If the call fails on a schema object that only a newer SQLite can parse, makes the connection
/// skip such objects from then on, and repeats the call.
template <typename Call>
int overlookingNewerSyntax(sqlite3* database, const Call& call) {
    const int code = call();
    if (code != SQLITE_CORRUPT) {
        return code;
    }
    const std::string_view message = sqlite3_errmsg(database);
    if (!message.starts_with("malformed database schema") || message.find(") - ") == std::string_view::npos ||
        message.ends_with("invalid rootpage") || message.ends_with("orphan index")) {
        return code;
    }
    sqlite3_db_config(database, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
    return call();
}

/// Repeating the step is safe, because a statement reloads the schema only before its first row.
int stepOnce(sqlite3_stmt* statement) {
    return overlookingNewerSyntax(sqlite3_db_handle(statement), [&] { return sqlite3_step(statement); });
}

int bindValue(sqlite3_stmt* statement, int index, const Value& value, sqlite3_destructor_type lifetime) {
    const char* bytes = value.bytes.empty() ? "" : value.bytes.data(); // A null pointer would bind NULL.
    switch (value.type) {
    case ValueType::Integer:
        return sqlite3_bind_int64(statement, index, value.integer);
    case ValueType::Real:
        return sqlite3_bind_double(statement, index, value.real);
    case ValueType::Text:
        return sqlite3_bind_text64(statement, index, bytes, value.bytes.size(), lifetime, SQLITE_UTF8);
    case ValueType::Text16:
        return sqlite3_bind_text64(statement, index, bytes, value.bytes.size(), lifetime, SQLITE_UTF16LE);
    case ValueType::Blob:
        return sqlite3_bind_blob64(statement, index, bytes, value.bytes.size(), lifetime);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

std::string_view viewOf(const void* bytes, int size) {
    return size > 0 ? std::string_view(static_cast<const char*>(bytes), static_cast<std::size_t>(size)) : "";
}

/// A journal whose first byte is set may belong to a transaction that has written a part of its pages.
void awaitEndOfJournal(const std::filesystem::path& database) {
    const auto end = Steady::now() + 1s;
    while (std::ifstream(database.string() + "-journal", std::ios::binary).get() > 0) {
        if (Steady::now() > end) {
            throw Error(notices::databaseLocked(database));
        }
        std::this_thread::sleep_for(200us);
    }
}

std::string uriOf(const std::filesystem::path& file) {
    std::string uri = "file://";
    for (const char c : file.string()) {
        uri += std::strchr("%?#", c) != nullptr ? fmt::format("%{:02x}", c) : std::string(1, c);
    }
    return uri;
}

} // namespace

std::string quoted(std::string_view name) {
    std::string text = "\"";
    for (const char c : name) {
        text.append(c == '"' ? 2 : 1, c);
    }
    return text + '"';
}

bool sameName(std::string_view left, std::string_view right) {
    return left.size() == right.size() &&
           (left.empty() || sqlite3_strnicmp(left.data(), right.data(), static_cast<int>(left.size())) == 0);
}

std::optional<std::size_t> indexIn(const std::vector<std::string>& names, std::string_view name) {
    return indexWhere(names, [&](const std::string& other) { return sameName(other, name); });
}

void addNames(std::vector<std::string>& names, const std::vector<std::string>& more) {
    std::ranges::copy_if(more, std::back_inserter(names), [&](const auto& name) { return !isAmong(name, names); });
}

Value valueOf(sqlite3_value* value) {
    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return Value::ofInteger(sqlite3_value_int64(value));
    case SQLITE_FLOAT:
        return Value::ofReal(sqlite3_value_double(value));
    case SQLITE_TEXT: {
        const void* text = sqlite3_value_text(value);
        return Value::ofText(viewOf(text, sqlite3_value_bytes(value)));
    }
    case SQLITE_BLOB: {
        const void* blob = sqlite3_value_blob(value);
        return Value::ofBlob(viewOf(blob, sqlite3_value_bytes(value)));
    }
    default:
        return {};
    }
}

void setResult(sqlite3_context* context, const Value& value, bool copies) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant
    const sqlite3_destructor_type keeping = copies ? SQLITE_TRANSIENT : SQLITE_STATIC;
    const char* bytes = value.bytes.empty() ? "" : value.bytes.data();
    switch (value.type) {
    case ValueType::Integer:
        sqlite3_result_int64(context, value.integer);
        break;
    case ValueType::Real:
        sqlite3_result_double(context, value.real);
        break;
    case ValueType::Text:
        sqlite3_result_text64(context, bytes, value.bytes.size(), keeping, SQLITE_UTF8);
        break;
    case ValueType::Text16:
        sqlite3_result_text64(context, bytes, value.bytes.size(), keeping, SQLITE_UTF16LE);
        break;
    case ValueType::Blob:
        sqlite3_result_blob64(context, bytes, value.bytes.size(), keeping);
        break;
    default:
        sqlite3_result_null(context);
    }
}

Statement::Statement(sqlite3* database, std::string_view text) : m_handle(nullptr, sqlite3_finalize) {
    sqlite3_stmt* handle = nullptr;
    const auto prepare = [&] {
        return sqlite3_prepare_v2(database, text.data(), static_cast<int>(text.size()), &handle, nullptr);
    };
    if (overlookingNewerSyntax(database, prepare) != SQLITE_OK) {
        throw Error(lastFailure(database));
    }
    m_handle.reset(handle);
}

void Statement::bind(int index, const Value& value) {
    if (bindValue(m_handle.get(), index, value, SQLITE_STATIC) != SQLITE_OK) {
        fail();
    }
}

void Statement::bindCopy(int index, const Value& value) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant
    if (bindValue(m_handle.get(), index, value, SQLITE_TRANSIENT) != SQLITE_OK) {
        fail();
    }
}

void Statement::fail() {
    Notice notice = lastFailure(sqlite3_db_handle(m_handle.get()));
    reset();
    throw Error(std::move(notice));
}

bool Statement::step() {
    const int code = stepOnce(m_handle.get());
    if (code == SQLITE_ROW) {
        return true;
    }
    if (code != SQLITE_DONE) {
        fail();
    }
    reset();
    return false;
}

void Statement::run() {
    while (step()) {
    }
}

bool Statement::runUnlessDuplicate() {
    const int code = stepOnce(m_handle.get());
    if (code != SQLITE_DONE && code != SQLITE_CONSTRAINT_UNIQUE && code != SQLITE_CONSTRAINT_PRIMARYKEY) {
        fail();
    }
    reset();
    return code == SQLITE_DONE;
}

void Statement::reset() {
    sqlite3_reset(m_handle.get());
}

std::vector<std::string> Statement::parameters() const {
    std::vector<std::string> names;
    for (int i = 1; i <= sqlite3_bind_parameter_count(m_handle.get()); ++i) {
        const char* name = sqlite3_bind_parameter_name(m_handle.get(), i);
        names.emplace_back(name != nullptr ? name : "?");
    }
    return names;
}

int Statement::columnCount() const {
    return sqlite3_column_count(m_handle.get());
}

Value Statement::value(int column) const {
    return valueOf(sqlite3_column_value(m_handle.get(), column));
}

std::int64_t Statement::integer(int column) const {
    return sqlite3_column_int64(m_handle.get(), column);
}

double Statement::real(int column) const {
    return sqlite3_column_double(m_handle.get(), column);
}

std::string_view Statement::text(int column) const {
    const void* bytes = sqlite3_column_text(m_handle.get(), column);
    return viewOf(bytes, sqlite3_column_bytes(m_handle.get(), column));
}

std::string_view Statement::blob(int column) const {
    const void* bytes = sqlite3_column_blob(m_handle.get(), column);
    return viewOf(bytes, sqlite3_column_bytes(m_handle.get(), column));
}

Database::Database() : m_handle(nullptr, sqlite3_close_v2) {
    open(":memory:", SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, ":memory:");
}

Database::Database(const std::filesystem::path& file, Open mode) : m_handle(nullptr, sqlite3_close_v2) {
    std::error_code ignored;
    const std::filesystem::path real = std::filesystem::weakly_canonical(std::filesystem::absolute(file), ignored);
    std::string uri = uriOf(real.empty() ? std::filesystem::absolute(file) : real);
    int flags = mode == Open::Create ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READWRITE;
    if (mode == Open::Peek || mode == Open::Scan) {
        flags = SQLITE_OPEN_READONLY;
        if (mode == Open::Scan) {
            awaitEndOfJournal(real);
        }
        const auto has = [&](const char* suffix) { return std::filesystem::exists(real.string() + suffix, ignored); };
        uri += has("-wal") || (mode == Open::Peek && has("-journal")) ? "" : "?immutable=1";
    }
    open(uri, flags | SQLITE_OPEN_URI, file.string());
    if (mode == Open::Scan && !uri.ends_with("?immutable=1") &&
        (!std::filesystem::exists(real.string() + "-shm", ignored) || isLockedByOthers())) {
        // In exclusive mode a connection needs no -shm file, and finds the log's commits by itself.
        open(uri + "?vfs=" + unlockedVfs(), flags | SQLITE_OPEN_URI, file.string());
        sqlite3_db_config(handle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
        execute("PRAGMA locking_mode = EXCLUSIVE");
    }
    setBusyTimeout(std::chrono::seconds(5));
}

void Database::open(const std::string& name, int flags, const std::string& shown) {
    // Counting allocations takes one process-wide mutex, on which the stages' threads would queue.
    [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    guardAgainstWalReset();
    sqlite3* handle = nullptr;
    const int code = sqlite3_open_v2(name.c_str(), &handle, flags | SQLITE_OPEN_NOMUTEX, nullptr);
    m_handle.reset(handle);
    if (code != SQLITE_OK) {
        const int reason = handle != nullptr ? sqlite3_system_errno(handle) : 0;
        throw Error(failure(code, shown, reason != 0 ? std::generic_category().message(reason) : sqlite3_errstr(code)));
    }
    sqlite3_extended_result_codes(handle, 1);
}

bool Database::isLockedByOthers() {
    return (sqlite3_exec(handle(), "PRAGMA schema_version", nullptr, nullptr, nullptr) & 0xff) == SQLITE_BUSY;
}

void Database::execute(const std::string& script) {
    for (const char* rest = script.c_str(); *rest != '\0';) {
        const char* const start = rest;
        sqlite3_stmt* prepared = nullptr;
        int code =
            overlookingNewerSyntax(handle(), [&] { return sqlite3_prepare_v2(handle(), start, -1, &prepared, &rest); });
        const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement(prepared, sqlite3_finalize);
        while (statement && (code == SQLITE_OK || code == SQLITE_ROW)) {
            code = stepOnce(prepared);
        }
        if (code != SQLITE_OK && code != SQLITE_DONE) {
            throw Error(lastFailure(handle()));
        }
    }
}

Statement& Database::cached(const std::string& text) {
    return m_cache.try_emplace(text, handle(), text).first->second;
}

std::int64_t Database::integer(std::string_view query) {
    Statement statement = prepare(query);
    return statement.step() ? statement.integer(0) : 0;
}

std::string Database::text(std::string_view query) {
    Statement statement = prepare(query);
    return std::string(statement.step() ? statement.text(0) : "");
}

std::string Database::header(std::size_t size) {
    sqlite3_file* file = nullptr;
    sqlite3_int64 length = 0;
    sqlite3_file_control(handle(), "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file));
    if (file == nullptr || file->pMethods == nullptr || file->pMethods->xFileSize(file, &length) != SQLITE_OK) {
        return {};
    }
    std::string bytes(std::min(size, static_cast<std::size_t>(length)), '\0');
    const int code = bytes.empty() ? 0 : file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), 0);
    if (code != SQLITE_OK) {
        throw Error(failure(code, sqlite3_db_filename(handle(), "main"), sqlite3_errstr(code)));
    }
    return bytes;
}

void Database::setBusyTimeout(Duration timeout) {
    sqlite3_busy_timeout(handle(), static_cast<int>(timeout.count() / 1000));
}

std::int64_t Database::changes() const {
    return sqlite3_changes64(handle());
}

bool Database::inTransaction() const {
    return sqlite3_get_autocommit(handle()) == 0;
}

Transaction::Transaction(Database& database) : m_database(database) {
    database.cached("BEGIN IMMEDIATE").run();
}

Transaction::~Transaction() {
    if (m_database.inTransaction()) {
        sqlite3_exec(m_database.handle(), "ROLLBACK", nullptr, nullptr, nullptr);
    }
}

} // namespace redoweave::sql
