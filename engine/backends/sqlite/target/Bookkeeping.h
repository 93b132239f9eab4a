#pragma once

#include "engine/base/Bytes.h"
#include "engine/base/Sqlite.h"
#include "engine/spi/Target.h"

#include <random>

namespace redoweave::sqlite {

/// The mark of an apply's transaction and of the one before it. A mark is a growing number in the `_redoweave` table.
struct Marks {
    std::uint64_t previous = 0;
    std::uint64_t mark = 0;
};

/// Reads and writes a target's progress, error queue and copy state in its `_redoweave` tables: see
/// docs/formats/target.md. Writes join the caller's transaction, after beginWrite(). Used by the connection's thread.
class Bookkeeping {
public:
    explicit Bookkeeping(sql::Database& database) : m_database(database) {}

    ApplyState read(const std::string& apply);
    std::uint64_t conflictCount(const std::string& apply);
    /// Creates the tables if need be, and raises the mark by which a capture knows a transaction for ours.
    Marks beginWrite(const TransactionHeader& provenance, bool journalled);

    void saveProgress(const Progress& progress);
    void dropProgress(StreamId stream);
    std::map<StreamId, Scn> positions();

    std::uint64_t saveError(const ErrorEntry& entry);
    void addErrorChunk(std::uint64_t number, const Chunk& chunk);
    ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index);
    void deleteError(std::uint64_t number);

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
    std::minstd_rand m_steps{static_cast<std::uint32_t>(randomId())};
};

} // namespace redoweave::sqlite
