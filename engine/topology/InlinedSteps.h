#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// A rule's transformation with each function call replaced by the function's steps. A plain value.
///
/// Unknown functions, recursive calls and calls past the limit are skipped. `check` refuses all three.
class InlinedSteps {
public:
    /// The most steps that a rule may take, where a call counts as one besides the function's own. Functions that each
    /// call the next twice would otherwise take exponential time.
    static constexpr std::size_t limit = 10'000;

    InlinedSteps(const Topology& topology, const std::vector<TransformStep>& written) { add(topology, written); }

    [[nodiscard]] bool exceedsLimit() const { return m_taken > limit; }

    std::vector<TransformStep> steps;

private:
    void add(const Topology& topology, const std::vector<TransformStep>& written);

    std::vector<const FunctionSpec*> m_callers;
    std::size_t m_taken = 0;
};

} // namespace redoweave
