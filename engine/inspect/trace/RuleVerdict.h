#pragma once

#include "engine/inspect/trace/Mention.h"
#include "engine/inspect/trace/Trace.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

class Evaluator;

/// What an element's rules do with a change, and why.
struct RuleVerdict {
    Mention result; ///< With no change in it where they discard it.
    std::optional<TracedRule> rule;
    std::vector<Notice> notes;
    std::optional<Notice> failure; ///< A rule cannot be followed.
};

/// The result comes from the filter that the element itself runs. The rule is found by trying each alone.
RuleVerdict verdictOf(Evaluator& evaluator, const ElementRules& rules, const std::string& origin,
                      const Mention& mention);

/// Why a capture's rules let a change through, as far as what they left of it tells.
RuleVerdict verdictInRetrospect(Evaluator& evaluator, const ElementRules& rules, const std::string& origin,
                                const Mention& kept);

} // namespace redoweave
