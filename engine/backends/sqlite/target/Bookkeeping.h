#pragma once

#include "engine/base/Bytes.h"
#include "engine/base/SqlQueries.h"
#include "engine/spi/Target.h"

#include <random>

namespace redoweave::sqlite {

/// The mark of an apply's transaction and of the one before it. A mark is a growing number in the `_redoweave` table.
struct Marks {
    std::uint64_t previous = 0;
    std::uint64_t mark = 0;
};

/// The ApplyStore for SQLite, and the state of copies, in the target's `_redoweave` tables: see docs/formats/target.md.
/// Writes join the caller's transaction, after beginWrite(). Used by the connection's thread.
class Bookkeeping final : public ApplyStore {
public:
    /// `apply` names the owner of the outboxes and conflict records.
    explicit Bookkeeping(sql::Database& database, std::string apply = {})
        : m_database(database), m_apply(std::move(apply)) {}

    ApplyState read();
    /// Creates the tables if need be, and raises the mark by which a capture knows a transaction for ours.
    Marks beginWrite(const TransactionHeader& provenance, bool journalled);
    void noteCommit();
    std::map<StreamId, Scn> positions(); ///< As stored now.
    /// The positions that applyState() has read or this object has committed.
    [[nodiscard]] const std::map<StreamId, Scn>& committed() const { return m_committed; }
    bool hasOutbox(); ///< The outbox table is created with its first entry.

    ApplyState applyState() override;
    void saveProgress(const Progress& progress) override;
    void dropProgress(StreamId stream) override;
    std::uint64_t saveError(const ErrorEntry& entry) override;
    void addErrorChunk(std::uint64_t number, const Chunk& chunk) override;
    ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index) override;
    void deleteError(std::uint64_t number) override;
    void addToOutbox(const std::string& queue, const Chunk& chunk) override;
    std::map<std::string, std::uint64_t> outboxes() override;
    std::optional<OutboxEntry> outboxEntry(const std::string& queue, std::uint64_t from) override;
    void clearOutbox(const std::string& queue, std::uint64_t through) override;
    void addConflict(const std::string& origin, const std::string& table, const std::string& record) override;
    std::uint64_t conflictCount() override;
    ConflictRecords conflicts(std::uint64_t before, std::size_t limit, std::size_t bytes) override;
    void clearConflicts(std::uint64_t through) override;
    void storeDeleted(const std::string& identity, std::int64_t time, const std::string& rank) override;
    std::string findDeleted(const std::string& identity) override;
    void storeContested(const std::string& identity, std::int64_t time) override;
    bool findContested(const std::string& identity) override;
    void forgetBefore(std::int64_t time) override;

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
    std::string m_apply;
    std::map<StreamId, Scn> m_committed;
    std::map<StreamId, Scn> m_saved; ///< The positions that the open transaction has saved.
    bool m_created = false;
    std::minstd_rand m_steps{static_cast<std::uint32_t>(randomId())};
};

} // namespace redoweave::sqlite
