#pragma once

#include "engine/database/Target.h"
#include "engine/database/postgres/Table.h"
#include "engine/database/postgres/target/Fillers.h"

namespace redoweave::postgres {

/// What an apply has made of a table, for the captures of its node. They cannot tell from the log whose change it was.
struct Announcement {
    Oid oid = 0;
    std::optional<Table> table; ///< Nothing where it was dropped.
    bool created = false;
};

Announcement decodeAnnouncement(std::string_view record);

/// The `_redoweave` tables of a target: see docs/formats/target.md. All writes join the caller's transaction. Tables
/// are named as in SQL.
class Bookkeeping {
public:
    /// How a stream's copy found a table.
    enum class Found { Rows, Empty, Missing };

    explicit Bookkeeping(Connection& connection) : m_connection(connection) {}

    [[nodiscard]] bool exists();
    /// Creates the tables if need be, in a transaction of its own, and with `captured` has the node's captures see
    /// them.
    void install(bool captured);
    Ledger read(const std::string& apply);
    /// The stored form of each stream's progress, or of one's.
    std::map<StreamId, std::string> progressRecords(std::optional<StreamId> stream = std::nullopt);
    /// It must be a transaction's first write. It also makes those of the node's applies take turns.
    void beginWrite(const TransactionHeader& provenance);

    void saveProgress(const Progress& progress);
    void dropProgress(StreamId stream);

    std::uint64_t saveError(const ErrorEntry& entry);
    void addErrorChunk(std::uint64_t number, const Chunk& chunk);
    ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index);
    void deleteError(std::uint64_t number);

    void beginCopyOf(StreamId stream, const std::string& table, Found found);
    Found found(StreamId stream, const std::string& table);
    /// Counts the rows with no key that a copy found, by a query of their hashes.
    void noteExisting(StreamId stream, const std::string& table, const std::string& hashes);
    /// Uses up one of them. Returns false if there is none.
    bool takeExisting(StreamId stream, const std::string& table, const std::string& hash);
    void endCopy(StreamId stream);

    Fillers fillersOf(const std::string& table);
    /// With no name and no sources, it is forgotten.
    void saveFillers(const std::string& table, const Fillers& fillers);
    /// Keeps the capture's origin as a filler, but leaves its sources to be noted anew.
    void forgetSources(const std::string& capture);

    void announce(const Announcement& announcement);
    /// The last for each table.
    std::vector<Announcement> announcements();

private:
    Connection& m_connection;
};

} // namespace redoweave::postgres
