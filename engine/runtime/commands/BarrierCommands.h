#pragma once

#include "engine/api/Command.h"

/// The commands that wait for committed work to be applied. Barriers and CrossSiteBarriers do the work.
namespace redoweave {

/// How far the work that was committed before a barrier has come.
enum class BarrierOutcome {
    Pending, ///< Something is still moving.
    Reached, ///< All of it has been applied.
    Held,    ///< All that can move has; the rest waits behind a switch that is off.
    Blocked, ///< All that can move has; the rest waits behind a failure.
};

struct BarrierState {
    BarrierOutcome passage = BarrierOutcome::Pending;
    std::vector<std::string> waitingFor; ///< The elements that the rest is waiting for.

    void fields(auto& field) { field("passage", passage)("waiting_for", waitingFor, Holds::Name); }
};

namespace command {

/// Marks all that has been committed so far. Answers with a barrier number, valid only in this run of the engine.
struct PlaceBarrier {
    static constexpr CommandSpec spec{"PlaceBarrier",
                                      1,
                                      1,
                                      {.runsAt = RunsAt::Here,
                                       .effect = Effect::Reads,
                                       .timeout = std::chrono::seconds(10),
                                       .servesReplication = true}};
    static std::uint64_t run(EngineCore& engine);
};

struct CheckBarrier {
    std::uint64_t barrier = 0;

    static constexpr CommandSpec spec{"CheckBarrier",
                                      2,
                                      2,
                                      {.runsAt = RunsAt::Here,
                                       .effect = Effect::Reads,
                                       .boundToRun = true,
                                       .timeout = std::chrono::seconds(10),
                                       .servesReplication = true}};
    void fields(auto& field) { field("barrier", barrier); }
    BarrierState run(EngineCore& engine) const;
};

} // namespace command
} // namespace redoweave
