#pragma once

#include "engine/inspect/Inflows.h"
#include "engine/support/Notice.h"

#include <functional>

namespace redoweave {

struct RuleCount {
    std::uint64_t rows = 0;
    std::optional<Notice> failure; ///< Why the rule could not be tried.
};

struct RuleCounts {
    std::vector<RuleCount> rules;
    bool complete = true; ///< Otherwise each count is a lower bound.
};

/// How many of the rows now in the origins' databases come through the inflows' rules and then match each of `rules`,
/// taken alone. A row counts as the first row operation that the rule names, and as having the rule's tag.
///
/// It only reads, and ends soon after `giveUp` returns true. Throws Error where an origin cannot be read.
RuleCounts countMatches(const std::vector<Inflow>& inflows, const std::vector<Rule>& rules,
                        const std::function<bool()>& giveUp);

} // namespace redoweave
