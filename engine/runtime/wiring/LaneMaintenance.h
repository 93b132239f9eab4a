#pragma once

#include "engine/runtime/wiring/StageGraph.h"

#include <functional>
#include <shared_mutex>
#include <thread>

namespace redoweave {

/// The engine's background thread: four times a second it has each lane store its positions and free its space. A kill
/// loses only the counts since the last round. The graph, its mutex and the event log must outlive this object.
class LaneMaintenance {
public:
    /// Other work that runs on the same thread.
    struct PeriodicTasks {
        std::function<void()> eachRound;  ///< Runs with the graph's mutex held shared.
        std::function<void()> eachSecond; ///< Runs with nothing locked.
    };

    /// Whoever rewires `graph` must hold `graphMutex` exclusively.
    LaneMaintenance(StageGraph& graph, std::shared_mutex& graphMutex, EventLog& events)
        : m_graph(graph), m_graphMutex(graphMutex), m_events(events) {}

    /// The thread runs until destruction, and then has the lanes store what is left: a clean stop forgets no count.
    void start(PeriodicTasks tasks);
    /// Returns whether the lane has more to do. Other threads may call this only before start().
    bool maintain(Lane& lane, bool last);
    /// Has lasting failures reported again. Call with the graph's mutex held exclusively.
    void forgetFailures() { m_failing.clear(); }

private:
    void run(const std::stop_token& stop);
    bool maintainLanes(bool last);
    void report(const Lane& lane, const std::exception& exception);

    StageGraph& m_graph;
    std::shared_mutex& m_graphMutex;
    EventLog& m_events;
    PeriodicTasks m_tasks;
    std::set<const Lane*> m_failing;
    Signal m_wake;
    std::jthread m_thread;
};

} // namespace redoweave
