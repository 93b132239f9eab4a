#pragma once

#include "engine/features/compare/Assessment.h"
#include "engine/features/compare/Slice.h"

#include <filesystem>

namespace redoweave::comparing {

/// The persistent state of one target's verification: its position and its latest results. It is stored after each
/// slice, so that a restart repeats no slice, skips none and forgets no fault: see docs/formats/verification.md.
struct VerificationRecord {
    /// One walk through the target, slice by slice.
    struct Round {
        std::vector<std::string> only; ///< The tables of a recheck. Empty for all.
        SliceCursor cursor;
        Assessments found; ///< The results so far for the table that the cursor is in.
    };

    Time since; ///< When an engine first ran the apply with verification on.
    std::optional<Time> ended;
    Assessments tables; ///< The latest assessment of each table.
    std::optional<Round> round;
    std::uint64_t failures = 0; ///< Consecutive failed slices.
    Time failingSince;
    std::optional<Notice> failure; ///< The cause of the latest failure.

    /// Records the slice that began at the cursor. Requires a round, and ends it if there is no `rest`.
    void advance(const Assessments& slice, const std::optional<SliceCursor>& rest, Time now);
    /// Records a user's comparison. A comparison of the `whole` target counts as a round.
    void adopt(const Assessments& comparison, bool whole, Time now);
    void fail(const Notice& why, Time now);

    /// The tables whose assessment may soon change: faulty, skipped or provisional ones.
    [[nodiscard]] std::vector<std::string> tablesToRecheck() const;
    /// Whose rows are at fault in any table, also in the round under way. Empty if a fault may be any origin's.
    [[nodiscard]] std::set<std::string> faultyOrigins() const;
    /// The status to show, with `next` unset. Failures raise an alert once they have lasted for `patience`.
    [[nodiscard]] Verification summary(Duration patience, Time now) const;
};

/// Returns nothing if the file is missing or damaged.
std::optional<VerificationRecord> loadVerification(const std::filesystem::path& file);
/// Replaces the file atomically. Throws Error.
void storeVerification(const std::filesystem::path& file, const VerificationRecord& record);

} // namespace redoweave::comparing
