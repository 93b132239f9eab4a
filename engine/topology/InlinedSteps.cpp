#include "engine/topology/InlinedSteps.h"

#include <algorithm>

namespace redoweave {

void InlinedSteps::add(const Topology& topology, const std::vector<TransformStep>& written) {
    for (const TransformStep& step : written) {
        ++m_taken;
        if (step.kind != TransformStep::Kind::Function) {
            steps.push_back(step);
            continue;
        }
        const FunctionSpec* function =
            step.names.empty() || exceedsLimit() ? nullptr : named(topology.functions, step.names.front());
        if (function != nullptr && std::count(m_callers.begin(), m_callers.end(), function) == 0) {
            m_callers.push_back(function);
            add(topology, function->steps);
            m_callers.pop_back();
        }
    }
}

} // namespace redoweave
