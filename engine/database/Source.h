#pragma once

#include "engine/database/Gap.h"
#include "engine/database/KeyRange.h"
#include "engine/model/Lcr.h"
#include "engine/support/Signal.h"
#include "engine/topology/Topology.h"

#include <functional>
#include <set>

namespace redoweave {

/// A database that changes are captured from. Used by one thread. After it has thrown, open another.
///
/// The capture calls mine(), checkpoint(), commits the chunks with the checkpoint, and calls committed(). A source
/// that is opened with that checkpoint goes on with the next transaction.
class Source {
public:
    struct Mined {
        bool advanced = false;         ///< There is a new checkpoint, even if no LCR came of it.
        bool more = false;             ///< The log was not mined to the end that it had when last looked at.
        bool catchUp = false;          ///< What was mined is the net difference across a gap.
        std::uint64_t droppedRows = 0; ///< In the tables that a catch-up dropped.
        /// What this node's applies wrote could not be told apart, and is among the application's changes.
        bool mixed = false;
        /// What the source knows of the gap that this catch-up crosses, or else of one that follows what was mined.
        std::optional<GapCause> cause;
        bool tagsLost = false; ///< The catch-up may hold a transaction that had a tag.
        /// The last commits are the first steps of a rebuild, and wait a moment for the others. Never in a look that is
        /// awaited.
        bool holdsBack = false;
    };

    /// Told which table a copy is at, and how much of the whole is done.
    using CopyObserver = std::function<void(const std::string& table, double fraction)>;

    /// Does what copy() does. It may leave out the rows outside the ranges.
    using Copier =
        std::function<void(const std::vector<std::string>& tables, ChangeSink&, const CopyObserver&, const KeyRanges&)>;

    using RowVisitor = std::function<void(const TableShape&, const Row&)>;

    virtual ~Source() = default;

    /// Hands a bounded number of whole transactions to `sink`. Unless the last call said `more`, it first looks at
    /// the log, so that once `more` is false all which was committed before that look has been handed over.
    virtual Mined mine(ChangeSink& sink) = 0;
    /// Syncs what recovery would need to go on from here.
    virtual std::string checkpoint() = 0;
    virtual void committed() = 0;

    /// Call it before copy(). Where it returns true, it has fixed a state that lies ahead, and the log must first be
    /// mined until there is no more. The first mine() of a new source ends at such a state by itself.
    virtual bool freeze() { return false; }
    /// Like freeze(), but the copier keeps that state to itself, outlasts the source and may be used by another thread.
    /// It calls `checkInterrupt` in its waits. Null where the source has no state but the one that it mines.
    virtual Copier freezeApart(const std::function<void()>& /*checkInterrupt*/) { return {}; }
    /// The state at the last mined commit, which another thread may read while mining goes on. It throws once the
    /// source is gone. Null where the source keeps no such state.
    virtual Copier viewOfMined() { return {}; }
    /// Adds the schema and rows of `tables`, or of all, to the sink's open transaction, as they were at the last
    /// mined commit. Returns the names that it does not have.
    virtual std::vector<std::string> copy(const std::vector<std::string>& tables, ChangeSink& sink,
                                          const CopyObserver& observer) = 0;
    /// Its tables, virtual tables, views and triggers, whether or not the capture takes them. They are no older than
    /// the transaction that mine() is handing over, during which this and the next may be called too.
    [[nodiscard]] virtual std::vector<SchemaObject> definitions() const = 0;
    /// Shows the first rows of a table, as it was before that transaction or is now. Returns whether those were all.
    virtual bool peek(const std::string& table, std::uint64_t limit, const RowVisitor& visit) = 0;
    [[nodiscard]] virtual std::string encoding() const = 0;
    /// The mark of the last transaction of this node's applies that has been mined.
    [[nodiscard]] virtual std::uint64_t mark() const = 0;
    /// How far those applies had come by then with each stream that they hold whole.
    [[nodiscard]] virtual std::map<StreamId, Scn> applied() const = 0;
};

/// What a capture does with the transactions of its node's applies.
struct AppliedChanges {
    enum class Fate {
        NoApply, ///< Whatever is written counts as the application's.
        Discarded,
        Captured, ///< With the path and tag that they came with.
    };

    Fate fate = Fate::NoApply;
    std::set<std::string> watched; ///< Each transaction says how far these captures' streams had been applied.

    bool operator==(const AppliedChanges&) const = default;
};

struct SourceContext {
    std::filesystem::path folder; ///< Its own, for state.
    std::string checkpoint;       ///< Empty at the first start.
    const Clock& clock;
    SignalPtr wake;                       ///< To raise when there is something to mine.
    std::function<void()> checkInterrupt; ///< Called often during long work, and may throw.
    AppliedChanges appliedChanges;
    /// Whether someone waits for the present look, which must then leave out no commit at all. May be null.
    std::function<bool()> lookIsAwaited;
    bool mayPassGap = false; ///< Where the log since the checkpoint is lost, it goes on from the present and says so.
    /// Called again and again while a server leaves one statement unanswered for seconds. May be null.
    std::function<void(const Notice&)> noteStall;
};

using SourceFactory = std::function<std::unique_ptr<Source>(const SourceContext&)>;

SourceFactory sourceOf(const Topology& topology, const CaptureSpec& capture);

/// The tables and virtual tables that a capture would find at a node now, without the tables that hold the data of the
/// latter. Throws Error.
std::vector<SchemaObject> tablesOf(const Topology& topology, const std::string& node);

} // namespace redoweave
