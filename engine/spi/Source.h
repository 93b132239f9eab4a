#pragma once

#include "engine/base/Signal.h"
#include "engine/model/Lcr.h"
#include "engine/spi/Gap.h"
#include "engine/spi/KeyRange.h"
#include "engine/topology/Topology.h"

#include <functional>
#include <set>

namespace redoweave {

/// A database that changes are captured from. Used by one thread at a time. After it has thrown, open another.
///
/// The capture calls mine(), then checkpoint(), commits the chunks with the checkpoint, and calls committed(). After a
/// crash, a source that is opened with that checkpoint goes on with the next transaction, unless the log has lost it (a
/// *gap*). A *look* is one poll of the log's end, and the mine() calls that reach it.
class Source {
public:
    struct Mined {
        bool advanced = false;         ///< There is a new checkpoint, even if no LCR came of it.
        bool more = false;             ///< The present look is unfinished: call mine() again.
        bool catchUp = false;          ///< What was mined is the net difference across a gap.
        std::uint64_t droppedRows = 0; ///< The rows of the tables that a catch-up dropped.
        bool mixed = false; ///< Writes of this node's applies could not be told apart, and count as the application's.
        /// The cause, if known, of the gap that this catch-up crosses, or else of one after what was mined.
        std::optional<GapCause> cause;
        bool tagsLost = false; ///< The catch-up may hold a transaction that had a tag.
        /// It is no gap's, but merges commits of a source that was being followed. Only its tags are a reason to hold
        /// it.
        bool routine = false;
        /// The last commits begin a table rebuild, and wait briefly for the rest. Never set in an awaited look.
        bool holdsBack = false;
    };

    /// Told which table a copy is at, and how much of the whole is done.
    using CopyObserver = std::function<void(const std::string& table, double fraction)>;

    /// Does what copy() does, from a snapshot. It may leave out the rows outside the ranges.
    using Copier =
        std::function<void(const std::vector<std::string>& tables, ChangeSink&, const CopyObserver&, const KeyRanges&)>;

    using RowVisitor = std::function<void(const TableShape&, const Row&)>;

    virtual ~Source() = default;

    /// Hands a bounded number of whole transactions to `sink`. Unless the last call returned `more`, it begins a new
    /// look. Once `more` is false, all that was committed before that look has been handed over.
    virtual Mined mine(ChangeSink& sink) = 0;
    /// Syncs what recovery needs, and returns the checkpoint from which a new source would go on from here.
    virtual std::string checkpoint() = 0;
    virtual void committed() = 0; ///< Says that the last checkpoint is now durable.

    /// Fixes the snapshot for copy(). Returns true if the snapshot lies ahead of what has been mined: mine() must then
    /// be called until `more` is false. The first mine() of a new source ends at such a snapshot by itself.
    virtual bool beginSnapshot() { return false; }
    /// Like beginSnapshot(), but the copier owns the snapshot, may outlive the source and may be used by another
    /// thread. It calls `checkInterrupt` while it waits. Null if the source has no snapshot other than its mined state.
    virtual Copier exportSnapshot(const std::function<void()>& /*checkInterrupt*/) { return {}; }
    /// The state at the last mined commit, which another thread may read while mining goes on. The copier throws once
    /// the source is gone. Null if the source keeps no such state.
    virtual Copier minedSnapshot() { return {}; }
    /// Adds the schema and rows of `tables`, or of all if that is empty, to the sink's open transaction, as they were
    /// at the last mined commit. Returns the names of the tables that the source does not have.
    virtual std::vector<std::string> copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                          const CopyObserver& observer) = 0;
    /// All tables, virtual tables, views and triggers, captured or not, no older than the transaction that mine() is
    /// handing over. The sink may call definitions() and peek() from within mine().
    [[nodiscard]] virtual std::vector<SchemaObject> definitions() const = 0;
    /// Visits a table's rows, from before that transaction or later. With a `limit`, a cheap sample of so many will do.
    /// Returns false where they cannot be read.
    virtual bool peek(const std::string& table, const RowVisitor& visit, std::optional<std::uint64_t> limit) = 0;
    /// For the sink to call often during long work, so that a server does not hang up. Throws if it is to stop.
    virtual void keepAlive() {}
    [[nodiscard]] virtual std::string encoding() const = 0;
    /// The mark, a growing number, that this node's applies wrote in their last transaction that has been mined.
    [[nodiscard]] virtual std::uint64_t mark() const = 0;
    /// The SCN that the node's applies had reached at mark(), for each stream of which they lack nothing.
    [[nodiscard]] virtual std::map<StreamId, Scn> applied() const = 0;
};

/// What a capture does with the transactions of its node's applies.
struct AppliedChanges {
    enum class Fate {
        NoApply, ///< The node has no apply, so every write counts as the application's.
        Discarded,
        Captured, ///< With the path and tag that they came with.
    };

    Fate fate = Fate::NoApply;
    std::set<std::string> watched; ///< Each transaction says how far these captures' streams had been applied.

    bool operator==(const AppliedChanges&) const = default;
};

struct SourceContext {
    std::filesystem::path folder; ///< For the source's own state.
    std::string checkpoint;       ///< Empty at the first start.
    const Clock& clock;
    SignalPtr wake;                       ///< To raise when there is something to mine.
    std::function<void()> checkInterrupt; ///< Called often during long work, and may throw.
    AppliedChanges appliedChanges;
    /// Whether someone waits for the present look, which must then hold back no commit. May be null.
    std::function<bool()> lookIsAwaited;
    bool mayPassGap = false; ///< If the log since the checkpoint is lost, go on from the present and report the gap.
    /// Called again and again while the source has been kept waiting for seconds. May be null.
    std::function<void(const Notice&)> noteStall;
    bool tagsAreTested = false; ///< By a rule downstream, so that commits must not merge.
};

using SourceFactory = std::function<std::unique_ptr<Source>(const SourceContext&)>;

SourceFactory sourceOf(const Topology& topology, const CaptureSpec& capture);

/// The tables and virtual tables that a capture would find at a node now, without the tables that hold the virtual
/// tables' data. Blocks as probe() does. Throws Error.
std::vector<SchemaObject> tablesOf(const Topology& topology, const std::string& node);

} // namespace redoweave
