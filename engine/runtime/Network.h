#pragma once

#include "engine/apply/Apply.h"
#include "engine/database/sqlite/target/Mailbox.h"
#include "engine/runtime/Switches.h"
#include "engine/runtime/Wiring.h"
#include "engine/transport/nats/Arrival.h"

namespace redoweave {

/// A topology's queues and stages. Any thread may read it, but none while rewire() runs.
struct Network {
    /// A shared schedule.
    struct Timetable {
        std::shared_ptr<std::atomic<bool>> enabled = std::make_shared<std::atomic<bool>>();
        Time firstStart;
    };

    Network() = default;
    ~Network();
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    /// Stops the stages that `topology` does not have as they are, and builds those that are then missing, but does not
    /// start them. Returns the elements that changed. It writes only to lanes that have run.
    std::set<std::string> rewire(const Topology& topology, const std::string& site, const Switches& switches,
                                 EventLog& events);
    void stopStages() const;
    /// Tells each lane which of its applies lie behind a split propagation.
    void split(const Switches& switches, EventLog& events);
    /// Where a capture's stream begins, or that of the messages which are enqueued on a queue.
    [[nodiscard]] OriginLane& originLane(const std::string& stream) const;

    Wiring wiring;
    std::map<std::string, Queue> queues;
    std::map<std::string, Inlet> inlets;              ///< By queue.
    std::map<std::string, sqlite::Mailbox> mailboxes; ///< By client.
    std::map<std::string, Timetable> schedules;
    std::map<std::string, Capture> captures;
    std::map<std::string, Propagation> propagations;
    std::map<std::string, Apply> applies; ///< And the clients.
    std::map<std::string, nats::Arrival> arrivals;
    std::map<std::string, Stage*> stages;

private:
    void removeStages(const std::set<std::string>& names);
    void removeLanes(const Wiring& next, Time now);
    void addLanes(const Clock& clock);
    void setHolds(const Topology& topology, EventLog& events) const;
    std::unique_ptr<Link> linkOf(const PropagationPlan& plan, const Clock& clock);
    void addStages(const Topology& topology, const Switches& switches, EventLog& events);
    Apply::Surroundings surroundingsOf(const Wired<ApplyPlan>& wired, const std::shared_ptr<const Topology>& topology);
};

} // namespace redoweave
