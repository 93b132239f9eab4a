#pragma once

#include "engine/features/FeatureContext.h"
#include "engine/features/compare/Verifier.h"
#include "engine/runtime/commands/Barriers.h"
#include "engine/runtime/status/Alerts.h"
#include "engine/runtime/status/ForecastSampler.h"
#include "engine/runtime/wiring/LaneMaintenance.h"
#include "engine/runtime/wiring/SlotManager.h"
#include "engine/runtime/wiring/StateCleanup.h"
#include "engine/topology/StateFolder.h"

#include <shared_mutex>
#include <thread>

namespace redoweave {

/// The parts of an Engine, as the handlers of the core commands see them. Hold `graphMutex` to use them: exclusively to
/// rewire, and shared otherwise. Engine holds it shared around each handler whose route does not rewire.
struct EngineCore {
    EngineCore(const Topology& first, bool startStages, const Clock& clock, std::string ownSite);
    ~EngineCore();

    /// Locks `graphMutex` itself.
    Snapshot snapshot();
    /// Adopts `next`, deletes the old topology's leftovers, and returns the names of the elements that changed.
    /// Releases `lock` before it waits for a bus.
    std::set<std::string> adoptAndCleanUp(const Topology& next, Sweep sweep, std::unique_lock<std::shared_mutex>& lock);

    bool running;
    std::filesystem::path file;
    std::string site;
    Topology written;
    Topology topology; ///< In stored names.
    AlertLog alertLog;
    EventLog events;
    MetricsHistory history{stateFolderOf(file)};
    std::shared_mutex graphMutex;
    std::mutex switchMutex;
    Switches switches{stateFolderOf(file)};
    SlotManager slotManager{events, running};
    StageGraph graph;
    Barriers barriers{graph};
    ForecastSampler sampler;
    LogBrowser logBrowser;
    /// Paused before the graph is locked exclusively, since its thread may be waiting for another site.
    Verifier verifier{topology, graph.applies, events};
    CompareService comparisons{topology, graph.captures, verifier, events.clock()};
    FeatureContext features;
    std::jthread busCleanup; ///< Deletes unused bus streams, so that a start does not wait for the bus.
    LaneMaintenance maintenance{graph, graphMutex, events};

private:
    std::set<std::string> adopt(const Topology& next);
    [[nodiscard]] std::optional<Topology> fileWithout(const std::string& node) const;
    std::vector<Undelivered> drainNode(const std::string& node);
    std::vector<Undelivered> releaseNode(const std::string& node);
    void addMailboxes(const std::string& queue, QueueBrowser& browser);
    void peekAtTargets();
    void addToHistory(Snapshot snapshot); ///< Requires graphMutex.
    void record();
};

} // namespace redoweave
