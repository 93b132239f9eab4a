#include "engine/topology/InlinedSteps.h"

namespace redoweave {

void InlinedSteps::add(const Topology& topology, const std::vector<TransformStep>& written) {
    for (const TransformStep& step : written) {
        ++m_taken;
        if (step.kind != TransformStep::Kind::Function) {
            steps.push_back(step);
            continue;
        }
        const FunctionSpec* function = exceedsLimit() ? nullptr : topology.functionCalledBy(step);
        if (function != nullptr && !contains(m_callers, function)) {
            m_callers.push_back(function);
            add(topology, function->steps);
            m_callers.pop_back();
        }
    }
}

} // namespace redoweave
