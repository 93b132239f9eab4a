#pragma once

#include "engine/api/Verification.h"
#include "engine/base/Lists.h"

#include <map>
#include <set>

namespace redoweave::comparing {

/// The result of comparing one target table, or a part of one: its counts, and whether they warrant an alert.
struct Assessment {
    bool compared = false;
    bool skipped = false;     ///< A part was left out for a temporary cause, so an earlier fault may persist.
    bool provisional = false; ///< Some differences are explained by an error queue, and count once it is settled.
    RowCounts counts;
    RowCounts wrong;            ///< The differences in `counts` that nothing explains.
    std::vector<Notice> faults; ///< Schema faults, such as a missing column.
    std::vector<Notice> omissions;
    /// Whose part of the table is faulty. Empty if no origin column tells, and a fault may then be any origin's.
    std::set<std::string> faultyOrigins;

    /// Merges in the assessment of another part of the same table.
    void add(const Assessment& part) {
        compared = compared || part.compared;
        skipped = skipped || part.skipped;
        provisional = provisional || part.provisional;
        counts += part.counts;
        wrong += part.wrong;
        appendAllOnce(faults, part.faults);
        appendAllOnce(omissions, part.omissions);
        faultyOrigins.insert(part.faultyOrigins.begin(), part.faultyOrigins.end());
    }
    [[nodiscard]] bool isFaulty() const { return wrong != RowCounts() || !faults.empty(); }
    [[nodiscard]] bool isFaultyFor(const std::string& origin) const {
        return isFaulty() && (faultyOrigins.empty() || faultyOrigins.contains(origin));
    }
};

/// By table, as the target names it.
using Assessments = std::map<std::string, Assessment>;

} // namespace redoweave::comparing
