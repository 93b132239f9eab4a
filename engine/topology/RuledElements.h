#pragma once

namespace redoweave {

/// Calls `visit(name, rules)` for each capture, propagation, apply and client. `visit` may change the RuleSets if the
/// topology is not const.
template <typename AnyTopology, typename Visit>
void forEachRuledElement(AnyTopology& topology, const Visit& visit) {
    const auto each = [&](auto& elements) {
        for (auto& element : elements) {
            visit(element.name, element.rules);
        }
    };
    each(topology.captures);
    each(topology.propagations);
    each(topology.applies);
    each(topology.clients);
}

} // namespace redoweave
