#pragma once

#include "engine/features/trace/RuleVerdict.h"
#include "engine/features/trace/TraceQueries.h"
#include "engine/rules/Expression.h"
#include "engine/topology/StoredNames.h"

namespace redoweave {

/// Traces changes of one capture down each of its routes, as far as they have come, by running each element's rules
/// again. Blocks while it queries the elements. One thread at a time.
class RouteFollower {
public:
    /// The topology, the capture and the queries must outlive this object.
    RouteFollower(const Topology& topology, const CaptureSpec& capture, StreamId stream, TraceQueries& queries);

    /// Traces a change or a copied row that the capture's archive has.
    TracedChange follow(const RowEvent& kept);
    /// Traces a change that only the source's present row shows: the capture has discarded it, or has yet to mine it.
    TracedChange followUncaptured(const RowEvent& change);
    /// Whether some route was sent none of `kept`, as when all are copies for other applies.
    [[nodiscard]] bool leaveOutARoute(const std::vector<RowEvent>& kept) const;
    /// Traces a hypothetical insert under the present rules, on the routes that were sent none of `kept`.
    TracedChange suppose(const RowEvent& insert, const std::vector<RowEvent>& kept);
    /// What the capture's present rules make of a change.
    RuleVerdict captured(const RowEvent& change);

private:
    const ElementRules& rulesAt(const std::string& element, const TraceQueries::QueriedStanding* target, Scn scn);
    [[nodiscard]] bool hasReached(const TraceQueries::QueriedStanding& standing, const RowEvent& rowEvent) const;
    void followRoute(const Route& route, const RowEvent& kept, TracedChange& traced);
    /// Runs an element's rules on a change, which is replaced by their output.
    void decide(TraceStep& step, const ElementRules& rules, const std::string& node, RowEvent& rowEvent);
    void await(TraceStep& step, const RowEvent& rowEvent, const TraceQueries::QueriedStanding& standing);
    /// Shows an admitted row as waiting for its copy: at the first element that is not running, or else at the apply.
    void awaitCopy(TraceStep& step, const ApplySpec& apply);
    void settle(TraceStep& step, const ElementRules& rules, const TracedChange& traced);

    const Topology& m_topology;
    const CaptureSpec& m_capture;
    StreamId m_stream;
    TraceQueries& m_queries;
    std::vector<Route> m_routes;
    std::map<std::string, ElementRules> m_rules; ///< The present rules, by element.
    StoredNames m_names;                         ///< Paths and earlier rules use stored names.
    Evaluator m_evaluator;
    /// Cached for the change being traced, so that routes which begin alike share the work.
    std::map<std::pair<const ElementRules*, ChunkPtr>, RuleVerdict> m_verdicts;
};

} // namespace redoweave
