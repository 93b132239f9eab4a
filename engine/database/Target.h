#pragma once

#include "engine/model/Chunk.h"
#include "engine/support/Notice.h"
#include "engine/topology/Topology.h"

#include <functional>

namespace redoweave {

/// How far a target has come with one stream.
struct Progress {
    StreamInfo stream;
    Position position; ///< `part` counts the chunks of a copy that have been applied.
    RunId run = 0;
    Time time; ///< Of the last transaction applied.
    std::uint64_t messages = 0;
    bool instantiated = false; ///< Until then, changes are discarded: the copy will hold them.
    std::optional<CopyRequest> copy;
};

/// Why an LCR could not be applied.
struct Conflict {
    std::string table;
    Notice notice;
};

struct ErrorEntry {
    std::uint64_t number = 0; ///< Given by the target, and never given again.
    StreamInfo stream;
    Scn scn = 0;
    Conflict conflict;
};

/// What a target remembers.
struct Ledger {
    std::vector<Progress> progress;
    std::vector<ErrorEntry> errors; ///< Oldest first.
};

enum class Treatment {
    Change,  ///< Must fit exactly.
    Lenient, ///< Passed over where it does not fit, because a copy of its table follows.
    Copy,    ///< What is there already is skipped.
    Replace, ///< A copy that first empties its table.
};

/// A database that changes are applied to. Used by one thread. After it has thrown, open another.
///
/// All that is done between begin() and commit(), rows and bookkeeping alike, is one transaction.
class Target {
public:
    virtual ~Target() = default;

    virtual Ledger ledger() = 0;
    /// Whether the database that it has open is no longer the one that the topology names.
    virtual bool replaced() = 0;

    virtual void begin(const StreamInfo& stream) = 0;
    /// It is synced when this returns.
    virtual void commit() = 0;
    virtual void rollback() = 0;

    /// In a copy, a conflict leaves no trace. Otherwise the transaction must be rolled back.
    virtual std::optional<Conflict> execute(const Lcr& lcr, Treatment treatment) = 0;
    /// Ends one of the origin's transactions.
    virtual std::optional<Conflict> endTransaction() = 0;
    virtual void endCopy() = 0;

    virtual void saveProgress(const Progress& progress) = 0;
    virtual void dropProgress(StreamId stream) = 0;

    /// Adds an entry, or changes the conflict of one that has a number. Returns its number.
    virtual std::uint64_t saveError(const ErrorEntry& entry) = 0;
    virtual void addErrorChunk(std::uint64_t number, const Chunk& chunk) = 0;
    /// Null after the last.
    virtual ChunkPtr errorChunk(std::uint64_t number, std::uint64_t index) = 0;
    virtual void deleteError(std::uint64_t number) = 0;
};

struct TargetFactory {
    /// Creates the database if it is missing.
    std::function<std::unique_ptr<Target>()> open;
    /// Reads the ledger, and creates and changes nothing.
    std::function<Ledger()> peek;
};

TargetFactory targetOf(const Topology& topology, const ApplySpec& apply);

} // namespace redoweave
