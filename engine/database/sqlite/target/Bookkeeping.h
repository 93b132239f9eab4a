#pragma once

#include "engine/database/Target.h"
#include "engine/support/Sqlite.h"

namespace redoweave::sqlite {

/// The `_redoweave` tables of a target: see docs/formats.md. All writes join the caller's transaction.
class Bookkeeping {
public:
    explicit Bookkeeping(sql::Database& database) : m_database(database) {}

    Ledger read();
    /// Creates the tables if need be, and raises the mark by which a capture knows a transaction for ours.
    void beginWrite();

    void saveProgress(const Progress& progress);
    void dropProgress(StreamId stream);

    std::uint64_t saveError(const ErrorEntry& entry);
    void addErrorChunk(std::uint64_t number, const Chunk& chunk);
    ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index);
    void deleteError(std::uint64_t number);

    void noteFiller(const std::string& table, const std::string& origin);
    /// Another origin that fills the table, if there is one.
    std::optional<std::string> otherFiller(const std::string& table, const std::string& origin);
    void renameFilled(const std::string& from, const std::string& to);
    void forgetFilled(const std::string& table);

    /// While a stream's copy lasts: which tables it found empty, and which rows with no key it found in the others.
    void beginCopyOf(StreamId stream, const std::string& table, bool empty);
    bool foundEmpty(StreamId stream, const std::string& table);
    void noteExisting(StreamId stream, const std::string& table, const Row& row);
    /// Uses up one existing row that equals `row`. Returns false if there is none.
    bool takeExisting(StreamId stream, const std::string& table, const Row& row);
    void endCopy(StreamId stream);

private:
    bool exists();
    [[nodiscard]] std::string where() const;

    sql::Database& m_database;
    bool m_created = false;
};

} // namespace redoweave::sqlite
