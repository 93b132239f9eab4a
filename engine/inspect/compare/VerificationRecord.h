#pragma once

#include "engine/inspect/compare/Assessment.h"
#include "engine/inspect/compare/Slice.h"

#include <filesystem>

namespace redoweave::comparing {

/// All that is known of one target's verification, as a value. It is stored after each slice, so that a restart neither
/// repeats nor skips one, and forgets no fault: see docs/formats/verification.md.
struct VerificationRecord {
    /// One walk through the target, slice by slice.
    struct Round {
        std::vector<std::string> only; ///< The tables of a recheck. Empty for all.
        Cursor cursor;
        Assessments found; ///< The part before the cursor of the table that it is in.
    };

    Time since; ///< When an engine first ran the apply with verification on.
    std::optional<Time> ended;
    Assessments tables; ///< The latest of each.
    std::optional<Round> round;
    std::uint64_t failures = 0; ///< In a row.
    Time failingSince;
    std::optional<Notice> failure; ///< The last of them.

    /// Takes the slice that began at the round's cursor. Without a `rest`, the round is over.
    void advance(const Assessments& slice, const std::optional<Cursor>& rest, Time now);
    /// Takes a user's comparison. One of the `whole` target counts as a round.
    void adopt(const Assessments& comparison, bool whole, Time now);
    void fail(const Notice& why, Time now);

    /// The tables whose assessment may not hold for long: faulty, skipped or provisional.
    [[nodiscard]] std::vector<std::string> tablesToRecheck() const;
    /// Without the time of the next. Failures raise an alert once they have gone on for `patience`.
    [[nodiscard]] Verification summary(Duration patience, Time now) const;
};

/// Nothing for a file that is missing or damaged.
std::optional<VerificationRecord> loadVerification(const std::filesystem::path& file);
/// Throws Error.
void storeVerification(const std::filesystem::path& file, const VerificationRecord& record);

} // namespace redoweave::comparing
