#include "engine/features/trace/Trace.h"

#include <array>

namespace redoweave {

const char* nameOf(TraceOutcome outcome) {
    return std::array{"passed", "discarded", "waiting", "applied", "failed"}.at(static_cast<std::size_t>(outcome));
}

std::string ruleText(const TracedRule& rule) {
    const std::string set = rule.negative ? "exclude" : "include";
    return rule.index ? set + " " + std::to_string(*rule.index + 1) + ": " + rule.text : set;
}

} // namespace redoweave
