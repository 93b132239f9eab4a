#pragma once

#include "engine/api/Conflicts.h"

#include <array>

/// The result of a trace, as plain values: each change to one row, and what every element on its routes did with it.
namespace redoweave {

enum class TraceOutcome { Passed, Discarded, Waiting, Applied, Failed };

/// The word that `trace` prints.
inline const char* nameOf(TraceOutcome outcome) {
    return std::array{"passed", "discarded", "waiting", "applied", "failed"}.at(static_cast<std::size_t>(outcome));
}

/// The rule that decided a step.
struct TracedRule {
    bool negative = false;
    std::optional<std::size_t> index; ///< The position in its rule set. Absent if no `include` rule matches.
    std::string text;                 ///< In the topology file's syntax, with its functions expanded.

    bool operator==(const TracedRule&) const = default;
};

/// Such as `include 2: { table = "orders" }`.
inline std::string ruleText(const TracedRule& rule) {
    const std::string set = rule.negative ? "exclude" : "include";
    return rule.index ? set + " " + std::to_string(*rule.index + 1) + ": " + rule.text : set;
}

/// What one element did with one change.
struct TraceStep {
    std::string element;
    std::string previous; ///< The element that the change came from. Empty for the capture.
    TraceOutcome outcome = TraceOutcome::Passed;
    std::optional<TracedRule> rule;
    std::vector<Notice> notes;
    std::string error; ///< The error's id, while the change is in the error queue.
    /// The change before and after the element's rules. A row that moves between two tables becomes a delete and an
    /// insert. After an apply, `current` is the target's present row, if that was looked up.
    std::vector<ChangeDetail> before;
    std::vector<ChangeDetail> after;
    bool transformed = false; ///< `before` and `after` differ.
};

struct TracedChange {
    enum class Kind {
        Change,
        Copy,
        Uncaptured, ///< Inferred from the source's row, whose change is not in the archive.
        Supposed,   ///< What the present rules would do with the source's row.
    };

    Kind kind = Kind::Change;
    std::string origin;
    std::optional<Scn> scn; ///< Absent for Uncaptured and Supposed, as is `time`.
    std::optional<Time> time;
    ChangeDetail change;
    std::vector<TraceStep> steps; ///< Depth first: each branch to its end, then the next.
};

struct Trace {
    std::vector<TracedChange> changes; ///< Oldest first.
    std::vector<Notice> remarks;       ///< Why the trace is incomplete.
};

} // namespace redoweave
