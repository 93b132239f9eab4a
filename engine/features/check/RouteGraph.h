#pragma once

#include "engine/topology/Topology.h"

namespace redoweave::check {

/// One route from a capture to an apply, with its elements resolved to their specs.
struct Leg {
    const CaptureSpec* capture = nullptr;
    std::vector<const PropagationSpec*> propagations;
    const ApplySpec* apply = nullptr;
    std::vector<const NodeSpec*> nodes; ///< From the capture's node to the apply's.

    /// The name and rule sets of each element, in order.
    [[nodiscard]] std::vector<std::pair<const std::string*, const RuleSets*>> ruleSets() const;
};

/// A path from an origin to a target: one leg, or several joined by apply forwarding. It passes no node twice.
struct DeliveryPath {
    std::vector<const Leg*> legs;

    [[nodiscard]] const CaptureSpec& capture() const { return *legs.front()->capture; }
    [[nodiscard]] const ApplySpec& apply() const { return *legs.back()->apply; }
    [[nodiscard]] bool hasRules() const;
};

/// All legs and delivery paths of a topology, for the checks. Immutable. The topology must outlive it.
class RouteGraph {
public:
    using Ends = std::pair<std::string, std::string>;

    explicit RouteGraph(const Topology& topology);
    RouteGraph(const RouteGraph&) = delete;
    RouteGraph& operator=(const RouteGraph&) = delete;

    [[nodiscard]] const Topology& topology() const { return m_topology; }
    [[nodiscard]] const std::vector<Leg>& legs() const { return m_legs; }
    /// By origin and target node. Of many paths between one capture and one apply, at least the two shortest are kept.
    [[nodiscard]] const std::map<Ends, std::vector<DeliveryPath>>& paths() const { return m_paths; }
    [[nodiscard]] bool leads(const std::string& from, const std::string& to) const {
        return m_paths.contains({from, to});
    }

private:
    void addPathsOf(const CaptureSpec& capture);

    const Topology& m_topology;
    std::vector<Leg> m_legs;
    std::map<std::string, std::vector<const Leg*>> m_legsFrom; ///< By the capture's node.
    std::map<Ends, std::vector<DeliveryPath>> m_paths;
};

} // namespace redoweave::check
