#pragma once

#include "engine/inspect/trace/RuleVerdict.h"
#include "engine/rules/Expression.h"
#include "engine/runtime/trace/Witnesses.h"
#include "engine/topology/StoredNames.h"

namespace redoweave {

/// Follows changes of one capture down each of its routes, as far as they have come.
class RouteFollower {
public:
    /// The topology and the witnesses must outlive it.
    RouteFollower(const Topology& topology, const CaptureSpec& capture, StreamId stream, Witnesses& witnesses);

    /// A change or a copy that the archive has.
    TracedChange follow(const Mention& kept);
    /// What the source's row has become since, where the capture has discarded that, or else has yet to mine it.
    TracedChange followUncaptured(const Mention& change);
    /// Whether none of these was sent down one of the routes, as copies for other applies are not.
    [[nodiscard]] bool leaveOutARoute(const std::vector<Mention>& kept) const;
    /// What the present rules would do with an insert, on the routes that nothing kept was sent down.
    TracedChange suppose(const Mention& insert, const std::vector<Mention>& kept);
    /// What the capture's present rules make of a change.
    RuleVerdict captured(const Mention& change);

private:
    const ElementRules& rulesAt(const std::string& element, const Witnesses::Standing* target, Scn scn);
    [[nodiscard]] bool hasReached(const Witnesses::Standing& standing, const Mention& mention) const;
    void followRoute(const Route& route, const Mention& kept, TracedChange& traced);
    /// Has an element's rules decide on `mention`, which becomes what they leave.
    void decide(TraceStep& step, const ElementRules& rules, const std::string& node, Mention& mention);
    void await(TraceStep& step, const Mention& mention, const Witnesses::Standing& standing);
    /// Holds a row that the rules admit at the first element which does not run, or else at the apply.
    void awaitCopy(TraceStep& step, const ApplySpec& apply);
    void settle(TraceStep& step, const ElementRules& rules, const TracedChange& traced);

    const Topology& m_topology;
    const CaptureSpec& m_capture;
    StreamId m_stream;
    Witnesses& m_witnesses;
    std::vector<Route> m_routes;
    std::map<std::string, ElementRules> m_rules; ///< As they are now.
    StoredNames m_names;                         ///< Paths and earlier rules have the stored ones.
    Evaluator m_evaluator;
    /// For the change in hand, so that routes which begin alike share the work.
    std::map<std::pair<const ElementRules*, ChunkPtr>, RuleVerdict> m_verdicts;
};

} // namespace redoweave
