#pragma once

namespace redoweave {

/// Calls `visit` with the name and the rule sets of each capture, propagation, apply and client. It may change those of
/// a topology that is not const.
template <typename AnyTopology, typename Visit>
void eachRuled(AnyTopology& topology, const Visit& visit) {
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
