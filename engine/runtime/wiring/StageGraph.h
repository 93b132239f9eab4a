#pragma once

#include "engine/apply/Apply.h"
#include "engine/runtime/wiring/Switches.h"
#include "engine/runtime/wiring/Wiring.h"
#include "engine/spi/Mailbox.h"

namespace redoweave {

/// Owns the live queues and stages that a Wiring describes. Any thread may read it, but none while rewire() runs.
struct StageGraph {
    struct SharedSchedule {
        std::shared_ptr<std::atomic<bool>> enabled = std::make_shared<std::atomic<bool>>();
        Time firstStart;
    };

    StageGraph() = default;
    ~StageGraph();
    StageGraph(const StageGraph&) = delete;
    StageGraph& operator=(const StageGraph&) = delete;

    /// Stops the stages whose plans `topology` changes or removes, and builds the missing ones without starting them.
    /// Returns the names of the elements that changed. Writes only to lanes that have run.
    std::set<std::string> rewire(const Topology& topology, const std::string& site, const Switches& switches,
                                 EventLog& events);
    void stopStages() const;
    /// Tells each lane which of its applies lie behind a split propagation.
    void split(const Switches& switches, EventLog& events);
    /// The first lane of a stream. `stream` names a capture, or a queue for the messages enqueued on it.
    [[nodiscard]] OriginLane& originLane(const std::string& stream) const;

    Wiring wiring;
    std::map<std::string, Queue> queues;
    std::map<std::string, Enqueuer> enqueuers;                 ///< By queue.
    std::map<std::string, std::unique_ptr<Mailbox>> mailboxes; ///< By client.
    std::map<std::string, SharedSchedule> schedules;
    std::map<std::string, Capture> captures;
    std::map<std::string, Propagation> propagations;
    std::map<std::string, Apply> applies;                   ///< Includes the clients.
    std::map<std::string, std::unique_ptr<Stage>> arrivals; ///< The receiving ends of links from other sites.
    std::map<std::string, Stage*> stages;                   ///< Points into the four maps above.

private:
    void removeStages(const std::set<std::string>& names);
    void removeLanes(const Wiring& next, Time now);
    void addLanes(const Clock& clock);
    void setHolds(const Topology& topology, EventLog& events) const;
    std::unique_ptr<Link> linkOf(const PropagationPlan& plan, const Clock& clock);
    void addStages(const Topology& topology, const Switches& switches, EventLog& events);
    Apply::Dependencies dependenciesOf(const Wired<ApplyPlan>& wired, const std::shared_ptr<const Topology>& topology);
};

} // namespace redoweave
