#include "engine/database/sqlite/target/SqliteTarget.h"

#include "engine/database/sqlite/target/SchemaWriter.h"
#include "engine/support/File.h"
#include "engine/support/notices/Replication.h"
#include "engine/support/notices/Storage.h"

#include <sqlite3.h>

#include <algorithm>
#include <utility>

namespace redoweave::sqlite {
namespace {

bool isCopy(Treatment treatment) {
    return treatment == Treatment::Copy || treatment == Treatment::Replace;
}

} // namespace

SqliteTarget::SqliteTarget(const std::filesystem::path& file, ApplySpec apply)
    : m_database(file, sql::Open::Create), m_apply(std::move(apply)) {
    m_database.setBusyTimeout(std::chrono::seconds(1));
    sqlite3_db_config(m_database.handle(), SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, nullptr);
    sqlite3_db_config(m_database.handle(), SQLITE_DBCONFIG_ENABLE_FKEY, 0, nullptr);
    TableSql::prepareConnection(m_database);
    if (m_database.integer("PRAGMA page_count") == 0) {
        m_database.execute("PRAGMA journal_mode = WAL");
        syncFolder(std::filesystem::absolute(file).parent_path());
    }
    // EXTRA, because the origin lets go of what we acknowledge, and a target may have a rollback journal.
    m_database.execute("PRAGMA synchronous = EXTRA; PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864");
}

bool SqliteTarget::replaced() {
    int moved = 0;
    sqlite3_file_control(m_database.handle(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved != 0;
}

void SqliteTarget::begin(const StreamInfo& stream) {
    m_stream = stream;
    if (m_schemaVersion <= 0 && stream.encoding.starts_with("UTF-16")) { // SQLite ignores it once there is a table.
        m_database.execute(stream.encoding == "UTF-16le" ? "PRAGMA encoding = 'UTF-16le'"
                                                         : "PRAGMA encoding = 'UTF-16be'");
    }
    m_transaction.emplace(m_database);
    m_bookkeeping.beginWrite();
    sql::Statement& version = m_database.cached("PRAGMA main.schema_version");
    version.step();
    const bool changed = std::exchange(m_schemaVersion, version.integer(0)) != version.integer(0);
    version.reset();
    if (changed) {
        m_writers.clear();
    }
}

void SqliteTarget::commit() {
    for (auto& [key, writer] : m_writers) {
        writer.finish();
    }
    m_transaction->commit();
    m_transaction.reset();
}

void SqliteTarget::rollback() {
    m_unsettled.clear();
    m_writers.clear();
    m_transaction.reset();
}

void SqliteTarget::forgetWriters() {
    for (auto& [key, writer] : m_writers) {
        writer.finish();
    }
    m_writers.clear();
}

TableWriter& SqliteTarget::writerFor(const TableShape& shape) {
    return m_writers.try_emplace({m_stream.id, shape.id()}, m_database, m_bookkeeping, shape, m_stream, m_apply)
        .first->second;
}

/// A refusal is the change's own trouble. Anything else, such as a full disk, is thrown on.
Conflict SqliteTarget::conflictOf(const Error& error, const std::string& table) {
    const Notice& notice = error.notice();
    if (notice.nature() == Nature::Transient || notices::databaseDamaged.matches(notice) ||
        !m_database.inTransaction()) {
        throw error;
    }
    return {table,
            notices::statementFailed.matches(notice) ? notices::changeRefused(table, notice.arguments.back()) : notice};
}

std::optional<Conflict> SqliteTarget::execute(const Lcr& lcr, Treatment treatment) {
    const auto* row = std::get_if<RowChange>(&lcr);
    std::optional<Conflict> conflict = row == nullptr ? endTransaction() : std::nullopt;
    if (conflict) {
        return conflict;
    }
    try {
        if (row != nullptr) {
            if (std::optional<Notice> notice = write(*row, treatment)) {
                conflict = Conflict{row->table->name(), std::move(*notice)};
            }
        } else if (const auto* schema = std::get_if<SchemaChange>(&lcr)) {
            write(*schema, treatment);
        } else {
            SchemaWriter(m_database, m_bookkeeping, m_stream).write(std::get<CounterChange>(lcr));
        }
    } catch (const Error& error) {
        conflict = conflictOf(error, tableOf(lcr));
    }
    return treatment == Treatment::Lenient ? std::nullopt : conflict;
}

std::optional<Notice> SqliteTarget::write(const RowChange& change, Treatment treatment) {
    TableWriter& writer = writerFor(*change.table);
    std::optional<Notice> notice = isCopy(treatment) ? writer.copy(change.after) : writer.write(change);
    if (writer.hasRowsSetAside()) {
        m_unsettled[&writer] = treatment;
    }
    return notice;
}

void SqliteTarget::write(const SchemaChange& change, Treatment treatment) {
    forgetWriters();
    SchemaWriter schema(m_database, m_bookkeeping, m_stream);
    schema.write(change);
    if (isCopy(treatment) && change.after && change.after->type == ObjectType::Table &&
        schema.beginCopyOf(change.after->name, treatment == Treatment::Replace)) {
        TableWriter(m_database, m_bookkeeping, shapeOf(*change.after), m_stream, m_apply).noteExistingRows();
    }
}

std::optional<Conflict> SqliteTarget::endTransaction() {
    for (const auto& [writer, treatment] : std::exchange(m_unsettled, {})) {
        try {
            if (std::optional<Notice> notice = writer->placeRowsSetAside(treatment == Treatment::Lenient)) {
                return Conflict{writer->table(), std::move(*notice)};
            }
        } catch (const Error& error) {
            return conflictOf(error, writer->table());
        }
    }
    return std::nullopt;
}

void SqliteTarget::endCopy() {
    forgetWriters();
    m_bookkeeping.endCopy(m_stream.id);
}

Ledger peekLedger(const std::filesystem::path& file) {
    if (!std::filesystem::exists(file)) {
        return {};
    }
    sql::Database database(file, sql::Open::Look);
    database.setBusyTimeout(std::chrono::milliseconds(300));
    return Bookkeeping(database).read();
}

} // namespace redoweave::sqlite
