#pragma once

#include "engine/model/LogEntry.h"

namespace redoweave {

/// A row that is not at a target as its origins and the rules would have it. Long values are cut short.
struct RowDifference {
    enum class Kind { Missing, Extra, Different };

    std::string table;
    Kind kind = Kind::Missing;
    std::vector<std::string> key;       ///< Empty where no key tells this row from others.
    std::vector<LoggedValue> expected;  ///< Empty for an extra row.
    std::vector<LoggedValue> found;     ///< Empty for a missing one.
    std::vector<std::string> differing; ///< The columns, of a different one.
    bool repaired = false;
};

/// How far a comparison has come. Once it is done, what it found, and one page of the differences.
struct ComparisonReport {
    enum class Phase { Hashing, Narrowing, Repairing, Done };

    Phase phase = Phase::Hashing;
    double fraction = 0; ///< Of the phase.
    std::uint64_t tables = 0;
    std::uint64_t rows = 0;      ///< The target's, in those tables.
    std::uint64_t unsettled = 0; ///< Rows that were left out, since a change to each is on its way.
    std::uint64_t total = 0;     ///< Differences.
    std::uint64_t repaired = 0;
    std::vector<Notice> notices; ///< What was not compared or repaired, and why.
    std::vector<RowDifference> differences;
};

/// A piece of what a capture has worked out for a comparison.
struct CaptureAnswer {
    bool ready = false;
    std::string piece;      ///< In hexadecimal.
    std::uint64_t size = 0; ///< Of the whole, in bytes.
};

namespace command {

/// Starts, reads or ends a comparison of an apply's target with its origins. One that nobody reads ends by itself.
struct Compare {
    enum class Action { Start, Read, End };

    using Answer = ComparisonReport;
    std::string apply;
    std::uint64_t job = 0; ///< Chosen at random by the caller.
    Action action = Action::Start;
    bool repair = false;
    std::vector<std::string> tables; ///< As the target names them. Empty for all.
    std::uint64_t from = 0;          ///< The index of the first difference wanted.
};

/// What a comparison asks of a capture, which may be on another site. It is repeated until the answer is ready.
struct ConsultCapture {
    using Answer = CaptureAnswer;
    std::string capture;
    std::uint64_t job = 0;
    std::uint64_t step = 0;   ///< Numbers the job's questions from 1. 0 ends the job.
    std::string question;     ///< In hexadecimal. Needed only the first time.
    std::uint64_t offset = 0; ///< Of the piece wanted.
};

} // namespace command

} // namespace redoweave
