#pragma once

#include "engine/features/compare/CompareProtocol.h"
#include "engine/features/compare/Slice.h"
#include "engine/spi/TargetReader.h"

namespace redoweave::comparing {

/// A capture that takes part in a comparison: an origin's or, on a cycle, one of the target's own node.
struct Party {
    std::string capture;
    std::string node;
    std::optional<Route> route; ///< To the apply. Absent for a capture of the target's own node.
    bool cyclic = false;        ///< The target's own changes are replicated to this node.
};

/// All captures that take part in comparing one apply's target. Elsewhere, `party` is an index into `all`.
struct Parties {
    Parties(const Topology& topology, const ApplySpec& apply);

    std::vector<Party> all; ///< The origins first.
    /// An origin's database receives changes that come from the target, or reach the target by another stream too. No
    /// single SCN then determines what a row should be, so rows with changes in flight are left out.
    bool streamsOverlap = false;
};

/// A ComparedTable, with the details that are needed only on the target's site and are not sent to the origins.
struct TablePlan {
    ComparedTable table;
    std::string name;   ///< From nameAt().
    std::string origin; ///< The node of the first party in `sources`. The target maps columns by it.
    std::map<std::size_t, std::vector<std::string>> sources; ///< By party, the origin's tables that fill it.
    StreamInfo stream;                                       ///< The stream of `origin`, in whose name a repair writes.
    bool reportsExtras = true; ///< False where the target may rightly have rows that the origins lack.
    /// Why the target's table cannot take the rows. Counts only if no change to the table is in flight.
    std::optional<Notice> mismatch;
    /// Set if an origin has failed to apply a change that the target may have, which a repair would then undo.
    std::optional<Notice> originError;
    /// By party and origin table: the origin's name for the column of `table.keys`.
    std::map<std::pair<std::size_t, std::string>, std::string> keyColumns;
    std::vector<std::string> absentGenerated; ///< The origin's generated columns that the target lacks.

    // These three decide whether a difference raises an alert.
    bool forbidsExtras = false;           ///< The apply replaces, or the target's own rows should reach the origin.
    bool writtenByHandler = false;        ///< A rule's handler, for another table or for messages, also writes to it.
    std::set<std::size_t> keptByHandlers; ///< Columns in which a conflict handler may keep the target's own value.
};

/// The tables that one pass compares, and the reasons why the others are left out.
struct ComparePlan {
    std::vector<TablePlan> tablePlans;
    std::vector<Notice> notices;           ///< What is left out. The first argument of each notice is the table.
    std::vector<const Progress*> progress; ///< By party: the target's progress in its stream, or null.
    std::vector<NoteInFlight> inFlight;    ///< By party, if streams overlap: the request to send, without its `tables`.
    std::optional<SliceCursor> rest; ///< Where the next slice begins. Absent unless this is a slice, and not the last.
};

/// Plans a pass from the parties' `descriptions` and the target's schema. Takes the named `tables`, or else all, or the
/// first ones of `slice` if that is not null. `reader` must outlive the plan. Throws Error.
ComparePlan planOf(const Topology& topology, const ApplySpec& apply, const Parties& parties,
                   const std::vector<Description>& descriptions, TargetReader& reader,
                   const std::vector<std::string>& tables, const Slice* slice);

} // namespace redoweave::comparing
