#pragma once

#include "engine/base/Clock.h"
#include "engine/base/Notice.h"

#include <array>
#include <cstdint>
#include <optional>

namespace redoweave {

/// How many of a target's rows were compared, and how many of those were not as expected.
struct RowCounts {
    std::uint64_t rows = 0;
    std::uint64_t missing = 0;
    std::uint64_t different = 0;
    std::uint64_t extra = 0;
    std::uint64_t unsettled = 0; ///< Skipped because a change to them was in flight.

    RowCounts& operator+=(const RowCounts& other) {
        rows += other.rows;
        missing += other.missing;
        different += other.different;
        extra += other.extra;
        unsettled += other.unsettled;
        return *this;
    }
    bool operator==(const RowCounts&) const = default;
    void fields(auto& field) {
        field("rows", rows)("missing", missing)("different", different)("extra", extra)("unsettled", unsettled);
    }
};

/// What the background comparison of an apply's target has found. The figures are the latest for each table.
struct Verification {
    /// From the best to the worst. The numbers are sent between sites.
    enum class Result {
        Equal,
        Partial,    ///< Equal as far as it was compared, but `omissions` is not empty.
        Unverified, ///< No verification has ended yet, or it could compare no table.
        Failing,    ///< Attempts have failed for a long time. This raises an alert.
        Differs,    ///< There are faults. Each raises an alert.
    };

    Result result = Result::Unverified;
    std::optional<Time> ended; ///< When the whole target was last verified.
    std::optional<Time> next;  ///< When the next verification is due. Absent while one is under way.
    std::uint64_t tables = 0;
    RowCounts counts;
    std::vector<Notice> faults;     ///< The first few differences found.
    std::vector<Notice> omissions;  ///< The first few things that were not compared, each with the reason.
    std::optional<Notice> obstacle; ///< Why the last attempt failed, or why a due one cannot begin.

    void fields(auto& field) {
        field("result", result)("ended", ended)("next", next)("tables", tables)("counts", counts)("faults", faults);
        field("omissions", omissions)("obstacle", obstacle);
    }
};

/// The word that `status` prints.
inline const char* nameOf(Verification::Result result) {
    return std::array{"equal", "partial", "unverified", "failing", "differs"}.at(static_cast<std::size_t>(result));
}

} // namespace redoweave
