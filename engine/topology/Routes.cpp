#include "engine/topology/Routes.h"

#include <algorithm>

namespace redoweave {
namespace {

class RouteSearch {
public:
    RouteSearch(const Topology& topology, const CaptureSpec& capture, std::vector<Route>& found)
        : m_topology(topology), m_capture(capture), m_found(found) {}

    void visit(const std::string& queue) {
        const NodeSpec* node = m_topology.nodeOfQueue(queue);
        if (node == nullptr || returnsTo(queue, node)) {
            return;
        }
        // Following every arrival at a queue would take exponential time in a mesh. Following two for each queue finds
        // every apply, but may miss an apply's second route.
        constexpr int mostVisits = 2000;
        if (++m_visits; ++m_arrivals[queue] > 2 && (m_doubled || m_visits > mostVisits)) {
            return;
        }
        m_passed.emplace_back(queue, node);
        for (const ApplySpec& apply : m_topology.applies) {
            if (apply.queueName() == queue && apply.node != m_capture.node) {
                m_found.push_back({m_capture.name, m_propagations, apply.name});
                m_doubled = m_doubled || m_arrivals[queue] > 1;
            }
        }
        const bool goesOn = node->forward == Forward::Queue || node->name == m_capture.node;
        for (const PropagationSpec& propagation : m_topology.propagations) {
            if (propagation.from == queue && (goesOn || m_topology.nodeNameOfQueue(propagation.to) == node->name)) {
                m_propagations.push_back(propagation.name);
                visit(propagation.to);
                m_propagations.pop_back();
            }
        }
        m_passed.pop_back();
    }

private:
    [[nodiscard]] bool returnsTo(const std::string& queue, const NodeSpec* node) const {
        return std::any_of(m_passed.begin(), m_passed.end(), [&](const auto& passed) {
            return passed.first == queue || (passed.second == node && m_passed.back().second != node);
        });
    }

    const Topology& m_topology;
    const CaptureSpec& m_capture;
    std::vector<Route>& m_found;
    std::vector<std::pair<std::string, const NodeSpec*>> m_passed;
    std::vector<std::string> m_propagations;
    std::map<std::string, int> m_arrivals;
    int m_visits = 0;
    bool m_doubled = false;
};

} // namespace

std::vector<Route> routesOf(const Topology& topology) {
    std::vector<Route> routes;
    for (const CaptureSpec& capture : topology.captures) {
        RouteSearch(topology, capture, routes).visit(capture.queueName());
    }
    return routes;
}

std::vector<std::string> nodesOn(const Topology& topology, const Route& route) {
    const CaptureSpec* capture = named(topology.captures, route.capture);
    std::vector<std::string> nodes{capture != nullptr ? capture->node : topology.nodeOfQueue(route.capture)->name};
    for (const std::string& propagation : route.propagations) {
        const std::string& next = topology.nodeOfQueue(named(topology.propagations, propagation)->to)->name;
        if (next != nodes.back()) {
            nodes.push_back(next);
        }
    }
    return nodes;
}

std::set<std::string> nodesFedBy(const Topology& topology, const std::vector<Route>& routes, const std::string& node) {
    std::set<std::string> fed;
    for (std::vector<std::string> senders{node}; !senders.empty();) {
        const std::string sender = std::move(senders.back());
        senders.pop_back();
        const std::vector<std::string> captures =
            mapEach(allWhere(topology.captures, [&](const CaptureSpec& capture) { return capture.node == sender; }),
                    &CaptureSpec::name);
        for (const Route& route : routes) {
            const NodeSpec* target = contains(captures, route.capture)
                                         ? named(topology.nodes, named(topology.applies, route.apply)->node)
                                         : nullptr;
            if (target != nullptr && target->name != node && fed.insert(target->name).second &&
                target->forward == Forward::Apply) {
                senders.push_back(target->name);
            }
        }
    }
    return fed;
}

} // namespace redoweave
