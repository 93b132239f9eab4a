#pragma once

#include "engine/database/TargetReader.h"
#include "engine/inspect/compare/Questions.h"
#include "engine/inspect/compare/Slice.h"

namespace redoweave::comparing {

/// A capture that a comparison has to consult.
struct Party {
    std::string capture;
    std::string node;
    std::optional<Route> route; ///< To the apply. Absent for a capture of the target's own node.
    bool cyclic = false;        ///< The target's own changes reach its node.
};

/// Whom an apply's comparison concerns.
struct Parties {
    Parties(const Topology& topology, const ApplySpec& apply);

    std::vector<Party> all; ///< The origins first.
    /// An origin's database gets changes that reach the target by another stream, or come from it. No SCN of one stream
    /// then says what a row should be, so rows with changes on their way are left out.
    bool entangled = false;
};

/// One sheet, and what only the target's side needs to know of it.
struct Subject {
    Sheet sheet;
    std::string table;  ///< From nameAt().
    std::string origin; ///< The first of its parties' nodes, by which the target knows its columns.
    std::map<std::size_t, std::vector<std::string>> sources; ///< By party, the origin's tables that fill it.
    StreamInfo stream;                                       ///< That origin's, in whose name a repair writes.
    bool judgesExtras = true;
    /// Why the target's table cannot take the rows. It counts only if no change to the table is on its way.
    std::optional<Notice> misfit;
    /// An origin has failed to apply a change that the target may have, and that a repair would then undo.
    std::optional<Notice> contested;
    /// By party and the origin's table, its name for the column of the sheet's `keys`.
    std::map<std::pair<std::size_t, std::string>, std::string> keyColumns;
    std::vector<std::string> absentGenerated; ///< The origin's generated columns that the target lacks.

    // What decides whether a difference raises an alert.
    bool forbidsExtras = false;           ///< The apply replaces, or the target's own rows should reach the origin.
    bool writtenByHandler = false;        ///< The handler of another table or of messages writes to it too.
    std::set<std::size_t> keptByHandlers; ///< Columns in which a conflict handler may keep the target's own value.
};

/// What can be compared at one moment, and why the rest cannot.
struct Plan {
    std::vector<Subject> subjects;
    std::vector<Notice> notices;           ///< The first argument of each is its table.
    std::vector<const Progress*> progress; ///< Of each party at the target. Null without one.
    std::vector<NoteInFlight> inFlight;    ///< What to ask each party where they are entangled, but for the sheets.
    std::optional<Cursor> rest;            ///< Where the next slice begins, if this is one and not the last.
};

/// `descriptions` are the parties'. With no `tables`, it takes all, or those at the beginning of `slice` unless that is
/// null. The reader must outlive the plan. Throws Error.
Plan planOf(const Topology& topology, const ApplySpec& apply, const Parties& parties,
            const std::vector<Description>& descriptions, TargetReader& reader, const std::vector<std::string>& tables,
            const Slice* slice);

} // namespace redoweave::comparing
