#pragma once

#include "engine/runtime/commands/BarrierCommands.h"
#include "engine/runtime/wiring/StageGraph.h"

namespace redoweave {

/// Tracks barriers: whether all that was committed before a moment has been applied on every route. Barriers live in
/// memory, and only the latest 1,000 are kept. Thread-safe, but not while the graph is being rewired.
class Barriers {
public:
    explicit Barriers(StageGraph& graph) : m_graph(graph) {}

    /// Returns the barrier's number. With `onward`, marks only the streams that local applies forward or enqueue to.
    std::uint64_t place(bool onward = false);
    /// Advances a barrier without blocking, and returns its state. Throws Error for an unknown number.
    BarrierState check(std::uint64_t number);

private:
    /// A barrier's position in one stream. For a capture, `place` is known once it has polled its log for `ticket`.
    struct StreamMark {
        std::uint64_t ticket = 0;
        std::optional<Heartbeat> place;
        Steady::time_point placed = Steady::now();
        std::map<std::string, Steady::time_point> passed; ///< When each apply was first seen past the mark.
    };
    /// The first round marks all streams. Each later round marks those that forward what the round before applied.
    struct BarrierRound {
        std::map<std::string, StreamMark> marks;
        /// By stream and apply, for the streams that come from another site.
        std::map<std::pair<std::string, std::string>, StreamMark> remoteMarks;
        std::vector<std::string> waitingFor; ///< The obstacles that this round had when the next was begun.
    };
    using Barrier = std::vector<BarrierRound>;
    struct RoundResult;

    BarrierRound newRound(bool forwardersOnly) const;
    RoundResult examine(BarrierRound& round) const;
    void follow(const Route& route, StreamMark& mark, RoundResult& findings) const;
    [[nodiscard]] bool crossesSites(const Route& route) const;
    /// The last lane of a route that is on this site, or null.
    [[nodiscard]] const Lane* lastLaneOf(const Route& route) const;
    void followAcross(const Route& route, const Lane& lane, StreamMark& mark, RoundResult& findings) const;

    StageGraph& m_graph;
    std::mutex m_mutex;
    std::deque<std::pair<std::uint64_t, Barrier>> m_barriers;
};

} // namespace redoweave
