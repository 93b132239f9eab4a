#pragma once

#include "engine/api/Command.h"
#include "engine/api/LogEntry.h"

namespace redoweave {

/// A target row that differs from what its origins and the rules say it should be. Long values are truncated.
struct RowDifference {
    enum class Kind { Missing, Extra, Different };

    std::string table;
    Kind kind = Kind::Missing;
    std::vector<std::string> key;       ///< Empty if no key identifies the row.
    std::vector<LoggedValue> expected;  ///< Empty for an extra row.
    std::vector<LoggedValue> found;     ///< Empty for a missing row.
    std::vector<std::string> differing; ///< The columns that differ, for Kind::Different.
    bool repaired = false;
    std::string id; ///< The same in each comparison, for as long as the row differs in the same way.

    void fields(auto& field) {
        field("table", table)("kind", kind)("key", key)("expected", expected)("found", found)("differing", differing);
        field("repaired", repaired)("id", id);
    }
};

/// The answer to command::Compare: the job's progress and, once it is done, its totals and one page of differences.
struct ComparisonReport {
    enum class Phase { Hashing, Narrowing, Repairing, Done };

    Phase phase = Phase::Hashing;
    double fraction = 0; ///< Of the phase.
    std::uint64_t tables = 0;
    std::uint64_t rows = 0;      ///< The target's rows in the compared tables.
    std::uint64_t unsettled = 0; ///< Rows that were skipped because a change to them is in flight.
    std::uint64_t total = 0;     ///< Differences.
    std::uint64_t repaired = 0;
    std::vector<Notice> notices; ///< What was not compared or repaired, and why.
    std::vector<RowDifference> differences;

    void fields(auto& field) {
        field("phase", phase)("fraction", fraction)("tables", tables)("rows", rows)("unsettled", unsettled);
        field("total", total)("repaired", repaired)("notices", notices)("differences", differences);
    }
};

/// The answer to command::ConsultCapture: one piece of the encoded reply of a capture's CompareWorker.
struct CaptureAnswer {
    bool ready = false;
    std::string piece;      ///< In hexadecimal.
    std::uint64_t size = 0; ///< Of the whole reply, in bytes.

    void fields(auto& field) { field("ready", ready)("piece", piece)("size", size); }
};

namespace command {

/// Starts, reads or ends a comparison of an apply's target with its origins. A job that nobody reads ends by itself.
struct Compare {
    enum class Action { Start, Read, End };

    std::string apply;
    std::uint64_t job = 0; ///< Chosen at random by the caller.
    Action action = Action::Start;
    bool repair = false;
    std::vector<std::string> tables; ///< As the target names them. Empty for all.
    std::uint64_t from = 0;          ///< The index of the first difference wanted.
    /// The id of the one difference to repair. It stands in place of `repair`, so a release that lacks it repairs
    /// nothing.
    std::string repairOnly;

    static constexpr CommandSpec spec{"Compare", 26, 14, {RunsAt::Element, Effect::UsesState}};
    static constexpr auto subject = &Compare::apply;
    void fields(auto& field) {
        field("apply", apply, Holds::Name)("job", job)("action", action)("repair", repair)("tables", tables);
        field("from", from)("repair_only", repairOnly);
    }
    [[nodiscard]] bool repairs() const { return repair || !repairOnly.empty(); }
    ComparisonReport run(FeatureContext& engine) const;
};

/// Sends one request of a comparison to a capture, which may be on another site. Repeat it until the answer is ready.
struct ConsultCapture {
    std::string capture;
    std::uint64_t job = 0;
    std::uint64_t step = 0;   ///< Numbers the job's requests from 1. 0 ends the job.
    std::string question;     ///< The encoded request, in hexadecimal. Needed only in a step's first call.
    std::uint64_t offset = 0; ///< Of the wanted piece within the reply.
    /// Set by the site that receives it from one that is no operator. The job then shows only what reaches that site.
    std::optional<std::string> limitedTo;

    static constexpr CommandSpec spec{
        "ConsultCapture", 27, 15, {.runsAt = RunsAt::Element, .effect = Effect::UsesState, .servesReplication = true}};
    static constexpr auto subject = &ConsultCapture::capture;
    void fields(auto& field) {
        field("capture", capture, Holds::Name)("job", job)("step", step)("question", question)("offset", offset);
    }
    CaptureAnswer run(FeatureContext& engine) const;
};

} // namespace command

} // namespace redoweave
