#pragma once

#include "engine/base/Error.h"
#include "engine/spi/ApplyStore.h"
#include "engine/spi/RowWriter.h"
#include "engine/topology/Topology.h"

#include <functional>
#include <memory>
#include <set>

namespace redoweave {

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

    bool hasSeveralOrigins = false;

    /// Whether the target's origins change one another's rows.
    [[nodiscard]] bool originsShareRows() const;
};

/// What a target has to know about one of an origin's transactions.
struct TransactionTerms {
    bool consent = false; ///< A person has retried the transaction after seeing why it failed.
    bool cyclic = false;  ///< This node's changes reach the origin.
    bool beginsFullCopy = false;
};

/// A database that changes are applied to. It reads and writes, and resolves no conflicts: the apply's TargetSession
/// drives it. Used by one thread at a time. After an Error that conflictOf() does not accept, open another.
///
/// All that is done between begin() and commit(), rows and bookkeeping alike, is one transaction, so a crash loses both
/// or neither. It may hold several of the origin's transactions. Functions that write need begin().
class Target {
public:
    virtual ~Target() = default;

    virtual ApplyStore& store() = 0;
    /// Whether the open database is no longer the one that the topology names, or has less progress than it had, as
    /// after a restore in place. begin() throws notices::targetWentBack for the latter.
    virtual bool replaced() = 0;
    /// For a database that an idle apply must not keep open: a stand-in for replaced() that needs no connection, to be
    /// used once this target has been destroyed. Null for others.
    virtual std::function<bool()> watchWhileClosed() { return nullptr; }

    /// Begins the target's transaction. If captured again, it gets the tag and path of `provenance`. Returns false if
    /// the schema has changed since the last begin(), so that the caller must destroy its RowWriters.
    virtual bool begin(const StreamInfo& stream, const TransactionHeader& provenance) = 0;
    virtual void beginTransaction(const TransactionTerms& terms) = 0; ///< Begins one of the origin's transactions.
    /// Whether the open transaction has locked the database's other writers out for long enough.
    virtual bool keepsOthersWaiting() { return false; }
    /// Requires that writeSets() has succeeded. Synced on return. Returns the transaction's notices for the event log.
    virtual std::vector<Notice> commit() = 0;
    virtual void rollback() = 0; ///< Requires that no RowWriter is left.

    /// A writer of the current stream's rows of this shape. The caller keeps it across commits, and destroys all of its
    /// writers at once: after writeSets() has succeeded, or just before rollback().
    virtual std::unique_ptr<RowWriter> writerFor(const TableShape& shape) = 0;
    /// False for a change that means nothing to this database, and for a truncation that truncate() can do alone.
    [[nodiscard]] virtual bool needsWriter(const RowChange& /*change*/) const { return true; }
    virtual void truncate(const TableShape& shape) = 0;
    virtual void write(const CounterChange& change) = 0;
    /// Whether counters are set at the commit. Otherwise the rows that come before a counter must be written first.
    [[nodiscard]] virtual bool defersCounters() const { return false; }
    /// Runs a rule's SQL handler, which may neither end the transaction nor write to Redoweave's own tables.
    virtual std::optional<Conflict> handle(const HandlerCall& call) = 0;
    /// The conflict for an Error that a change caused, such as a missing table. Rethrows others, such as a full disk.
    virtual Conflict conflictOf(const Error& error, const std::string& table) = 0;

    /// Whether RowWriter::offer() may gather changes into *sets*, which are written many rows at a time. Call
    /// awaitSets() before using store(), and writeSets() before anything else that uses the database. Each returns
    /// false if the database has refused a set: the caller must then roll back, and redo all without sets.
    [[nodiscard]] virtual bool takesSets() const = 0;
    [[nodiscard]] virtual bool writeSets() = 0;
    [[nodiscard]] virtual bool awaitSets() { return true; } ///< Waits only for the sets that have been sent already.

    /// These five change the schema, and require that no RowWriter is left.
    virtual void write(const SchemaChange& change, WriteMode mode) = 0;
    virtual void finishRebuilds() = 0;
    /// Takes the origin's rows out of a table, and has endCopy() put back what is to outlast the copy. A conflict
    /// leaves no trace.
    virtual std::optional<Conflict> beginRefill(const Refill& refill) = 0;
    /// Removes a table that the rules no longer deliver or, where it is not ours alone, the origin's rows in it.
    virtual void removeTable(const OutdatedTable& table) = 0;
    virtual void endCopy() = 0;

    /// A table that awaits finishRebuilds() at the end of the origin's transaction, if there is one.
    [[nodiscard]] virtual std::optional<std::string> tableInRebuild() const = 0;
    /// The origin's tables whose values the target has lost a detail of since the last call, so that they need a
    /// refill. Call it after each row change outside a copy, and after endCopy().
    virtual std::vector<std::string> takeStaleTables() { return {}; }
    /// The origin's tables that need a copy before an index that refers to their rowids is right. It needs no begin().
    virtual std::vector<std::string> tablesToRenumber(const StreamInfo& /*stream*/, bool /*cyclic*/) { return {}; }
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
