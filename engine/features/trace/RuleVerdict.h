#pragma once

#include "engine/features/trace/RowEvent.h"
#include "engine/features/trace/Trace.h"
#include "engine/topology/ElementRules.h"

namespace redoweave {

class Evaluator;

/// What one element's rules do with a traced change, which rule decided, and why.
struct RuleVerdict {
    RowEvent result; ///< Holds no change if the rules discard it.
    std::optional<TracedRule> rule;
    std::vector<Notice> notes;
    std::optional<Notice> failure; ///< Set if a rule cannot be evaluated.
};

/// Gets the result from the same RuleFilter that the element runs, and the deciding rule by trying each rule alone.
RuleVerdict verdictOf(Evaluator& evaluator, const ElementRules& rules, const std::string& origin,
                      const RowEvent& rowEvent);

/// Infers which of a capture's rules admitted a change. Only the rules' output, `kept`, is still in the archive.
RuleVerdict inferCaptureVerdict(Evaluator& evaluator, const ElementRules& rules, const std::string& origin,
                                const RowEvent& kept);

} // namespace redoweave
