#pragma once

#include "engine/topology/Topology.h"

namespace redoweave::check {

/// A route, with its elements looked up.
struct Leg {
    const CaptureSpec* capture = nullptr;
    std::vector<const PropagationSpec*> propagations;
    const ApplySpec* apply = nullptr;
    std::vector<const NodeSpec*> nodes; ///< The capture's first, and the apply's last.

    /// The rule sets of its elements, in order, with each element's name.
    [[nodiscard]] std::vector<std::pair<const std::string*, const RuleSets*>> ruleSets() const;
};

/// One leg, or several that apply forwarding joins. It passes no node twice.
struct Way {
    std::vector<const Leg*> legs;

    [[nodiscard]] const CaptureSpec& capture() const { return *legs.front()->capture; }
    [[nodiscard]] const ApplySpec& apply() const { return *legs.back()->apply; }
    [[nodiscard]] bool hasRules() const;
};

/// All the ways that changes take in a topology, which must outlive it.
class Network {
public:
    using Ends = std::pair<std::string, std::string>;

    explicit Network(const Topology& topology);
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    [[nodiscard]] const Topology& topology() const { return m_topology; }
    [[nodiscard]] const std::vector<Leg>& legs() const { return m_legs; }
    /// By the nodes at their ends. Of many between one capture and one apply, at least the two shortest.
    [[nodiscard]] const std::map<Ends, std::vector<Way>>& ways() const { return m_ways; }
    [[nodiscard]] bool leads(const std::string& from, const std::string& to) const {
        return m_ways.contains({from, to});
    }

private:
    void addWaysOf(const CaptureSpec& capture);

    const Topology& m_topology;
    std::vector<Leg> m_legs;
    std::map<std::string, std::vector<const Leg*>> m_legsFrom; ///< By node.
    std::map<Ends, std::vector<Way>> m_ways;
};

} // namespace redoweave::check
