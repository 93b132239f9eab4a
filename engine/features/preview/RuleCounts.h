#pragma once

#include "engine/base/Notice.h"
#include "engine/features/preview/Inflows.h"

#include <functional>

namespace redoweave {

struct RuleCount {
    std::uint64_t rows = 0;
    std::optional<Notice> failure; ///< Why the rule could not be tried.
};

struct RuleCounts {
    std::vector<RuleCount> rules;
    bool complete = true; ///< False if the scan was given up: each count is then a lower bound.
};

/// Counts, for each of `rules` taken alone, the origins' present rows that pass the inflows' rules and then match it. A
/// row is treated as the first row operation that the rule names, and as having the rule's tag.
///
/// Scans the databases read-only on the caller's thread, and returns soon after `giveUp` returns true. Throws Error if
/// an origin cannot be read.
RuleCounts countMatches(const std::vector<Inflow>& inflows, const std::vector<Rule>& rules,
                        const std::function<bool()>& giveUp);

} // namespace redoweave
