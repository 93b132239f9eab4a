#pragma once

#include "engine/backends/postgres/CatalogTable.h"
#include "engine/backends/postgres/target/TableOwners.h"
#include "engine/spi/Target.h"

namespace redoweave::postgres {

/// A table's definition after an apply's DDL, for the captures of its node. The log does not tell them whose DDL it
/// was.
struct Announcement {
    /// In place of a table: the rest of the transaction only empties tables and fills them again as they were.
    static constexpr Oid noMoreChanges = 0;

    Oid oid = 0;
    std::optional<CatalogTable> table; ///< Absent where the table was dropped.
    bool created = false;
};

Announcement decodeAnnouncement(std::string_view record);

/// The ApplyStore for PostgreSQL, and the state of copies and tables' owners, in the target's `_redoweave` tables: see
/// docs/formats/target.md. All writes join the caller's transaction, so progress commits with the rows. Table names are
/// quoted and qualified. Used on the connection's thread; the connection must outlive it.
class Bookkeeping final : public ApplyStore {
public:
    /// The state in which a stream's copy found a table.
    enum class Found { Rows, Empty, Missing };

    /// `apply` names the owner of the outboxes and conflict records.
    explicit Bookkeeping(Connection& connection, std::string apply = {})
        : m_connection(connection), m_apply(std::move(apply)) {}

    [[nodiscard]] bool exists();
    /// Creates the tables if need be, in a transaction of its own. With `captured`, publishes them to the node's
    /// captures.
    void install(bool captured);
    ApplyState read();
    /// The stored form of each stream's progress, or of one's.
    std::map<StreamId, std::string> progressRecords(std::optional<StreamId> stream = std::nullopt);
    /// Stamps the transaction as an apply's, and must be its first write. Its row lock makes the node's applies take
    /// turns.
    void beginWrite(const TransactionHeader& provenance);
    void noteCommit() { m_committed = m_saved; }
    /// Whether a stream's stored progress is other than what applyState() has read or this object has committed.
    bool differs(StreamId stream);
    bool wentBack(); ///< Whether any stream's is behind that.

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

    void beginCopyOf(StreamId stream, const std::string& table, Found found);
    Found found(StreamId stream, const std::string& table);
    /// Records the keyless rows that a table has when its copy begins. `hashes` is a query of their hashes.
    void noteExisting(StreamId stream, const std::string& table, const std::string& hashes);
    /// Uses up one recorded row with this hash. Returns false if none is left.
    bool takeExisting(StreamId stream, const std::string& table, const std::string& hash);
    /// A column that gets its native type when a copy ends or, with no `declared` type, an origin's table that then
    /// needs a refill.
    struct LeftForEnd {
        std::string table;
        std::string column;
        std::string declared;
    };
    void leaveForEndOfCopy(StreamId stream, const LeftForEnd& work);
    std::vector<LeftForEnd> leftForEndOfCopy(StreamId stream);
    void endCopy(StreamId stream);

    TableOwners ownersOf(const std::string& table);
    /// Deletes the record where it has no name and no sources.
    void saveOwners(const std::string& table, const TableOwners& owners);
    /// Keeps the capture's origin as an owner of its tables, but leaves its sources to be noted anew.
    void forgetSources(const std::string& capture);

    void announce(const Announcement& announcement);
    std::vector<Announcement> announcements(); ///< The last one for each table.

private:
    Connection& m_connection;
    std::string m_apply;
    std::map<StreamId, std::string> m_committed; ///< The records of progress that this object has read or written.
    std::map<StreamId, std::string> m_saved;     ///< m_committed as the open transaction has changed it.
};

} // namespace redoweave::postgres
