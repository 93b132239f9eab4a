#pragma once

#include "engine/api/Conflicts.h"
#include "engine/base/Notice.h"
#include "engine/model/Chunk.h"
#include "engine/model/StoredRow.h"
#include "engine/spi/OutdatedTable.h"
#include "engine/topology/ElementRules.h"
#include "engine/topology/Topology.h"

#include <functional>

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

/// How a copy takes the place of the rows that a table has, within one transaction of the target.
struct Refill {
    /// What becomes of the old rows whose keys the copy does not bring.
    enum class Rest {
        Kept,
        KeptIfKeysHold, ///< Set aside if the copy brings keys that the table lacked: the origin has changed keys.
        SetAside,
        Removed
    };

    SchemaObject held;  ///< The table as the stream has defined it at the target so far.
    SchemaObject table; ///< As the copy defines it.
    /// The columns that match an old row with a new one, by their names in `held` and in `table`. The new row then gets
    /// the old one's values in the columns that only the target has.
    std::vector<std::pair<std::string, std::string>> key;
    Rest rest = Rest::Removed;
    std::optional<OutdatedTable> edit; ///< What the table must also lose or change.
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

/// How strictly Target::execute() takes an LCR.
enum class WriteMode {
    Change,  ///< Must fit exactly.
    Lenient, ///< Skipped if it does not fit, because a copy of its table follows.
    Copy,    ///< Part of a copy. What the target has already is skipped.
    Replace, ///< A copy that first empties its table.
    Merge,   ///< A change, but an insert is skipped where its row is there already.
    Sparse,  ///< A change whose row may have yet to be copied. No handler resolves its absence, except on a cycle.
};

inline bool isCopy(WriteMode mode) {
    return mode == WriteMode::Copy || mode == WriteMode::Replace;
}

/// The type that an apply's `column_types` chooses for a column, or null.
const std::string* columnTypeOf(const ApplySpec& apply, const std::string& table, const std::string& column);

class UnseenChanges;

/// What conflict resolution needs to know about one of an origin's transactions.
struct ConflictContext {
    Scn scn = 0;
    Time now;
    bool complete = true; ///< The target has all that the origin had applied before, so a missing row is not just late.
    std::optional<ConflictMethod> fallback; ///< The method for conflicts that no handler decides.
    bool consent = false;                   ///< A person has retried the transaction after seeing why it failed.
    bool cyclic = false;                    ///< This node's changes reach the origin.
    bool beginsFullCopy = false;
    /// One column of the row with this key, as it was when this node's application deleted it. May be null.
    std::function<std::optional<StoredRow>(const TableShape&, const Row&, const std::string& column)> deletedHere;
    StreamId stream = 0;
    /// The other streams of which this target has more than the origin had, each with the SCN that the origin had.
    std::map<StreamId, Scn> missed;
    UnseenChanges* unseen = nullptr; ///< The local changes that the origin had not seen. Null if they do not matter.
};

/// One run of a rule's handler.
struct HandlerCall {
    const std::string& sql;   ///< One or more statements, with parameters such as :new_id.
    const std::string& table; ///< To name in a conflict.
    /// The value of a parameter, named without its colon. The value's bytes last until handle() returns. Throws Error.
    std::function<Value(const std::string& name)> argument;
    bool inCopy = false;
    std::function<ValueForm(const std::string& name)> form; ///< Of a parameter's value. May be null.
};

/// Whether a handler may contain this statement: one that reads or writes rows, and cannot end the transaction.
bool isHandlerStatement(std::string_view statement);

/// Messages for one queue, stored in the target with the apply's progress until the queue has committed them. An entry
/// is one transaction of the origin or a part of one, and the chunk's header has that transaction's stream and SCN.
struct OutboxEntry {
    std::uint64_t number = 0; ///< Above all others in the outbox and the time in microseconds, so never reused.
    ChunkPtr chunk;
};

/// What a target has to know of the topology around it.
struct TargetContext {
    /// The mark that all of the node's captures have passed. Null if it has no capture. Otherwise the target journals
    /// what it writes, so that after a gap the captures can tell those writes from the application's.
    std::function<std::uint64_t()> capturedMark;
    /// For each origin, the other origins that apply its changes too, and so follow its schema.
    std::map<std::string, std::set<std::string>> followers;
    /// Called while the target waits for a server, and may throw. May be null.
    std::function<void()> checkInterrupt;
    /// Called again and again while a server leaves one statement unanswered for seconds. May be null.
    std::function<void(const Notice&)> noteStall;
    /// Logs an event of the apply's. Called once the transaction concerned is committed. May be null.
    std::function<void(Notice)> remark;

    /// Whether the target's origins change one another's rows.
    [[nodiscard]] bool originsShareRows() const;
};

/// A database that changes are applied to. Used by one thread at a time. After it has thrown, open another.
///
/// All that is done between begin() and commit(), rows and bookkeeping alike, is one transaction, so a crash loses both
/// or neither. It may hold several of the origin's transactions, each between beginTransaction() and endTransaction().
/// Functions that write need begin(), unless they say otherwise.
class Target {
public:
    virtual ~Target() = default;

    virtual ApplyState applyState() = 0;
    /// Whether the open database is no longer the one that the topology names, or has less progress than it had, as
    /// after a restore in place. begin() throws notices::targetWentBack for the latter.
    virtual bool replaced() = 0;
    /// For a database that an idle apply must not keep open: a stand-in for replaced() that needs no connection, to be
    /// used once this target has been destroyed. Null for others.
    virtual std::function<bool()> watchWhileClosed() { return nullptr; }

    /// Lets the target buffer changes until the next commit or rollback, and write them as sets. If a set does not fit,
    /// any call may throw notices::setRefused. The caller must then roll back, and redo all without allowSets().
    virtual void allowSets() {}
    /// Writes the buffered sets, so that the transaction holds the locks on all its rows so far.
    virtual void writeSets() {}
    /// A capture of this node gives the transaction the tag and path of `provenance`.
    virtual void begin(const StreamInfo& stream, const TransactionHeader& provenance) = 0;
    /// Whether the open transaction has locked the database's other writers out for long enough, and can end without
    /// parting rows that swap unique values. The caller commits as soon as it can.
    virtual bool keepsOthersWaiting() { return false; }
    virtual void commit() = 0; ///< Synced on return.
    virtual void rollback() = 0;

    virtual void beginTransaction(ConflictContext context) = 0;
    /// Applies one LCR, and resolves what the apply's handlers can. Returns an unresolved conflict. In a copy, that
    /// leaves no trace. Otherwise the transaction must be rolled back.
    virtual std::optional<Conflict> execute(const Lcr& lcr, WriteMode mode) = 0;
    /// Runs a handler, which may neither end the transaction nor write to our tables. Conflicts are as for execute().
    virtual std::optional<Conflict> handle(const HandlerCall& call) = 0;
    /// Ends one of the origin's transactions, and places the rows that were set aside. Conflicts are as for execute().
    virtual std::optional<Conflict> endTransaction() = 0;
    /// Takes the origin's rows out of a table, and has endCopy() put back what is to outlast the copy. A conflict
    /// leaves no trace.
    virtual std::optional<Conflict> beginRefill(const Refill& refill) = 0;
    /// Removes a table that the rules no longer deliver or, where it is not ours alone, the origin's rows in it.
    virtual std::optional<Conflict> removeTable(const OutdatedTable& table) = 0;
    virtual void endCopy() = 0;
    /// The origin's tables that need a copy before an index that refers to their rowids is right. It needs no begin().
    virtual std::vector<std::string> tablesToRenumber(const StreamInfo& /*stream*/, bool /*cyclic*/) { return {}; }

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
    /// The queues whose outboxes have entries, each with its last entry's number. Needs no begin().
    virtual std::map<std::string, std::uint64_t> outboxes() = 0;
    /// The first entry whose number is `from` or more. Needs no begin().
    virtual std::optional<OutboxEntry> outboxEntry(const std::string& queue, std::uint64_t from) = 0;
    virtual void clearOutbox(const std::string& queue, std::uint64_t through) = 0;

    /// The row that a change would meet, in its table's shape. Empty where there is none.
    virtual StoredRow currentRow(const RowChange& change) = 0;
    /// The number of resolved conflicts on record, as of the last commit.
    [[nodiscard]] virtual std::uint64_t conflictCount() const = 0;
    /// A page of the resolved conflicts, newest first. Needs no begin().
    virtual std::vector<ResolvedConflict> conflicts(std::optional<std::uint64_t> before) = 0;
    virtual void clearConflicts(std::uint64_t through) = 0;
};

struct TargetFactory {
    /// Creates the database if it is missing.
    std::function<std::unique_ptr<Target>(const TargetContext&)> open;
    /// Reads the ApplyState over its own connection, and creates and changes nothing.
    std::function<ApplyState()> peek;
};

TargetFactory targetOf(const Topology& topology, const ApplySpec& apply);

/// The target of a client, which is an apply that only fills the outbox of a mailbox file of ours.
TargetFactory mailboxTarget(const std::filesystem::path& file, const ApplySpec& client);

} // namespace redoweave
