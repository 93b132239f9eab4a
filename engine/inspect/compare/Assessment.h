#pragma once

#include "engine/model/Verification.h"

#include <map>

namespace redoweave::comparing {

/// What comparing one of a target's tables, or a part of one, means for the target's health.
struct Assessment {
    bool compared = false;
    bool skipped = false; ///< Some of it was left out for a cause that passes, so an earlier fault may be there yet.
    bool provisional = false; ///< Differences were excused by an error queue, and count once that is settled.
    RowCounts counts;
    RowCounts wrong;            ///< The differences among them that nothing excuses.
    std::vector<Notice> faults; ///< Of its shape.
    std::vector<Notice> omissions;

    /// Takes in another part of the same table.
    void add(const Assessment& part);
    [[nodiscard]] bool isFaulty() const { return wrong != RowCounts() || !faults.empty(); }
};

/// By table, as the target names it.
using Assessments = std::map<std::string, Assessment>;

} // namespace redoweave::comparing
