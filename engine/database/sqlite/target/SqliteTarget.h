#pragma once

#include "engine/database/sqlite/target/TableWriter.h"

namespace redoweave::sqlite {

/// Applies to a SQLite file. Triggers and foreign-key actions are off: their effects are among the captured rows.
class SqliteTarget final : public Target {
public:
    SqliteTarget(const std::filesystem::path& file, ApplySpec apply);

    Ledger ledger() override { return m_bookkeeping.read(); }
    bool replaced() override;

    void begin(const StreamInfo& stream) override;
    void commit() override;
    void rollback() override;

    std::optional<Conflict> execute(const Lcr& lcr, Treatment treatment) override;
    std::optional<Conflict> endTransaction() override;
    void endCopy() override;

    void saveProgress(const Progress& progress) override { m_bookkeeping.saveProgress(progress); }
    void dropProgress(StreamId stream) override { m_bookkeeping.dropProgress(stream); }
    std::uint64_t saveError(const ErrorEntry& entry) override { return m_bookkeeping.saveError(entry); }
    void addErrorChunk(std::uint64_t number, const Chunk& chunk) override {
        m_bookkeeping.addErrorChunk(number, chunk);
    }
    ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index) override {
        return m_bookkeeping.errorChunk(number, index);
    }
    void deleteError(std::uint64_t number) override { m_bookkeeping.deleteError(number); }

private:
    TableWriter& writerFor(const TableShape& shape);
    std::optional<Notice> write(const RowChange& change, Treatment treatment);
    void write(const SchemaChange& change, Treatment treatment);
    Conflict conflictOf(const Error& error, const std::string& table);
    void forgetWriters();

    sql::Database m_database;
    ApplySpec m_apply;
    Bookkeeping m_bookkeeping{m_database};
    StreamInfo m_stream;
    std::int64_t m_schemaVersion = -1; ///< That the writers were made for.
    std::map<std::pair<StreamId, std::uint64_t>, TableWriter> m_writers;
    std::map<TableWriter*, Treatment> m_unsettled; ///< Those with rows set aside.
    std::optional<sql::Transaction> m_transaction;
};

/// The ledger of a file that may not exist, read without changing anything.
Ledger peekLedger(const std::filesystem::path& file);

} // namespace redoweave::sqlite
