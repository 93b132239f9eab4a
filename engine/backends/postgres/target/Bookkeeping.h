#pragma once

#include "engine/backends/postgres/CatalogTable.h"
#include "engine/backends/postgres/target/TableOwners.h"
#include "engine/spi/Target.h"

namespace redoweave::postgres {

/// A table's definition after an apply's DDL, for the captures of its node. The log does not tell them whose DDL it
/// was.
struct Announcement {
    Oid oid = 0;
    std::optional<CatalogTable> table; ///< Absent where the table was dropped.
    bool created = false;
};

Announcement decodeAnnouncement(std::string_view record);

/// Reads and writes a target's `_redoweave` tables: see docs/formats/target.md. All writes join the caller's
/// transaction, so progress commits with the rows. Table names are quoted and qualified. Used on the connection's
/// thread; the connection must outlive it.
class Bookkeeping {
public:
    /// The state in which a stream's copy found a table.
    enum class Found { Rows, Empty, Missing };

    explicit Bookkeeping(Connection& connection) : m_connection(connection) {}

    [[nodiscard]] bool exists();
    /// Creates the tables if need be, in a transaction of its own. With `captured`, publishes them to the node's
    /// captures.
    void install(bool captured);
    ApplyState read(const std::string& apply);
    /// The stored form of each stream's progress, or of one's.
    std::map<StreamId, std::string> progressRecords(std::optional<StreamId> stream = std::nullopt);
    /// Stamps the transaction as an apply's, and must be its first write. Its row lock makes the node's applies take
    /// turns.
    void beginWrite(const TransactionHeader& provenance);

    void saveProgress(const Progress& progress);
    void dropProgress(StreamId stream);

    std::uint64_t saveError(const ErrorEntry& entry);
    void addErrorChunk(std::uint64_t number, const Chunk& chunk);
    ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index);
    void deleteError(std::uint64_t number);

    void beginCopyOf(StreamId stream, const std::string& table, Found found);
    Found found(StreamId stream, const std::string& table);
    /// Records the keyless rows that a table has when its copy begins. `hashes` is a query of their hashes.
    void noteExisting(StreamId stream, const std::string& table, const std::string& hashes);
    /// Uses up one recorded row with this hash. Returns false if none is left.
    bool takeExisting(StreamId stream, const std::string& table, const std::string& hash);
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
};

} // namespace redoweave::postgres
