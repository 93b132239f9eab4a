#pragma once

#include "engine/model/Conflicts.h"

/// One row's way, for people.
namespace redoweave {

enum class TraceOutcome { Passed, Discarded, Waiting, Applied, Failed };

/// The word that `trace` prints.
const char* nameOf(TraceOutcome outcome);

/// The rule that decided.
struct TracedRule {
    bool negative = false;
    std::optional<std::size_t> index; ///< In its set. Absent where a positive set has no rule for the change.
    std::string text;                 ///< As a topology file has it, with its functions written out.

    bool operator==(const TracedRule&) const = default;
};

/// Such as `include 2: { table = "orders" }`.
std::string ruleText(const TracedRule& rule);

/// What one element did with one change.
struct TraceStep {
    std::string element;
    std::string previous; ///< The element that it came from. Empty for the capture.
    TraceOutcome outcome = TraceOutcome::Passed;
    std::optional<TracedRule> rule;
    std::vector<Notice> notes;
    std::string error; ///< Its id, while it is in the error queue.
    /// The change as it came and as it left. A row that moves between two tables is a delete and an insert. In what
    /// leaves an apply, `current` is the target's row now, where that has been looked at.
    std::vector<ChangeDetail> before;
    std::vector<ChangeDetail> after;
    bool transformed = false; ///< Those two differ.
};

struct TracedChange {
    enum class Kind {
        Change,
        Copy,
        Uncaptured, ///< Worked out from the source's row, which has changed with nothing in the archive to show it.
        Supposed,   ///< What the present rules would do with the source's row.
    };

    Kind kind = Kind::Change;
    std::string origin;
    std::optional<Scn> scn; ///< Absent for the last two kinds, as is the time.
    std::optional<Time> time;
    ChangeDetail change;
    std::vector<TraceStep> steps; ///< Each branch to its end, before the next.
};

struct Trace {
    std::vector<TracedChange> changes; ///< Oldest first.
    std::vector<Notice> remarks;       ///< Why it does not say more.
};

} // namespace redoweave
