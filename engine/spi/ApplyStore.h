#pragma once

#include "engine/api/Conflicts.h"
#include "engine/base/Notice.h"
#include "engine/model/Chunk.h"
#include "engine/spi/OutdatedTable.h"
#include "engine/topology/ElementRules.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// How far a target has come with one stream. It is stored in the transaction that writes the rows.
struct Progress {
    StreamInfo stream;
    Position position; ///< `part` counts the chunks of a copy that have been applied.
    RunId run = 0;
    Time time; ///< Of the last transaction applied.
    std::uint64_t messages = 0;
    bool instantiated = false; ///< False until the initial copy. Changes before it are discarded: it will hold them.
    std::optional<CopyRequest> copy;
    std::optional<std::string> rules; ///< The rules on the stream's route when it was last applied, from formatRules().
    std::vector<std::string> lacking; ///< The origin's tables of which edited rules admit more than has been copied.
    std::optional<ColumnTypes> columnTypes; ///< The apply's `column_types` at that time.
    std::vector<OutdatedTable> outdated;
    /// The origin's tables whose values a schema change has recomputed. The requested copy refills them.
    std::vector<std::string> stale;
    /// For each table whose rows the requested copy replaces: the alteration that empties it, and later schema changes.
    std::vector<std::vector<SchemaChange>> deferred;
    std::map<std::string, Notice> withheld; ///< By the origin's table, why a rule on the route holds its rows back.
    /// The alterations since the stream's first queued error, with their SCNs. A retry maps its rows through them.
    std::vector<std::pair<Scn, SchemaChange>> alterations;
};

/// Why an LCR could not be applied.
struct Conflict {
    std::string table;
    Notice notice;
};

/// A transaction in the error queue, or the rows of one table of a copy that did not fit.
struct ErrorEntry {
    std::uint64_t number = 0; ///< Given by the target, and never given again.
    StreamInfo stream;
    Scn scn = 0;
    Conflict conflict;
};

/// An apply's bookkeeping, as its target stores it.
struct ApplyState {
    std::vector<Progress> progress;
    std::vector<ErrorEntry> errors; ///< Oldest first.
    std::uint64_t conflicts = 0;    ///< How many resolved conflicts are on record for this apply.
};

/// Messages for one queue, stored in the target with the apply's progress until the queue has committed them. An entry
/// is one transaction of the origin or a part of one, and the chunk's header has that transaction's stream and SCN.
struct OutboxEntry {
    std::uint64_t number = 0; ///< Above all others in the outbox and the time in microseconds, so never reused.
    ChunkPtr chunk;
};

/// One apply's bookkeeping in its target: progress, the error queue, outboxes and conflict records. Every write joins
/// the Target's open transaction, so a crash keeps it together with the rows or loses both. Reads need no transaction.
/// Used by the target's thread. In a transaction that writes sets, Target::awaitSets() must have succeeded before each
/// use, since a set may still be on its way over the same connection.
class ApplyStore {
public:
    /// Encoded conflict records with their numbers, newest first.
    using ConflictRecords = std::vector<std::pair<std::uint64_t, std::string>>;

    virtual ~ApplyStore() = default;

    /// Reads the state. From then on, Target::replaced() and Target::begin() notice if the progress goes back.
    virtual ApplyState applyState() = 0;
    virtual void saveProgress(const Progress& progress) = 0;
    virtual void dropProgress(StreamId stream) = 0;

    /// Adds an entry, or changes the conflict of one that has a number. Returns its number.
    virtual std::uint64_t saveError(const ErrorEntry& entry) = 0;
    virtual void addErrorChunk(std::uint64_t number, const Chunk& chunk) = 0;
    /// Null after the last.
    virtual ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index) = 0;
    virtual void deleteError(std::uint64_t number) = 0;

    /// Each apply has an outbox of its own for each queue.
    virtual void addToOutbox(const std::string& queue, const Chunk& chunk) = 0;
    /// The queues whose outboxes have entries, each with its last entry's number.
    virtual std::map<std::string, std::uint64_t> outboxes() = 0;
    /// The first entry whose number is `from` or more.
    virtual std::optional<OutboxEntry> outboxEntry(const std::string& queue, std::uint64_t from) = 0;
    virtual void clearOutbox(const std::string& queue, std::uint64_t through) = 0;

    virtual void addConflict(const std::string& origin, const std::string& table, const std::string& record) = 0;
    virtual std::uint64_t conflictCount() = 0;
    /// Up to `limit` records whose numbers are below `before`. The page ends with the record that reaches `bytes`.
    virtual ConflictRecords conflicts(std::uint64_t before, std::size_t limit, std::size_t bytes) = 0;
    virtual void clearConflicts(std::uint64_t through) = 0;

    /// Tombstones and marks of contested rows, by a row's identity. The node's applies share them.
    virtual void storeDeleted(const std::string& identity, std::int64_t time, const std::string& rank) = 0;
    virtual std::string findDeleted(const std::string& identity) = 0; ///< Empty if there is no record.
    virtual void storeContested(const std::string& identity, std::int64_t time) = 0;
    virtual bool findContested(const std::string& identity) = 0;
    virtual void forgetBefore(std::int64_t time) = 0; ///< Removes the older tombstones and marks.
};

} // namespace redoweave
