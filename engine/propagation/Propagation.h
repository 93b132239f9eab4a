#pragma once

#include "engine/queue/Meter.h"
#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"
#include "engine/rules/RuleFilter.h"
#include "engine/transport/Link.h"

#include <deque>

namespace redoweave {

/// All that a propagation needs to know of the topology.
struct PropagationPlan {
    std::string name;
    std::string from;
    std::string to;
    std::string toNode;
    ElementRules rules;
    Schedule schedule;
    std::string sharedSchedule;                           ///< Its name, if the schedule is not the propagation's own.
    std::map<std::string, std::set<std::string>> applies; ///< Those that each capture's stream reaches through it.
    PayloadType payload = PayloadType::Any;               ///< That its destination takes.

    bool operator==(const PropagationPlan&) const = default;
};

/// What the state keeps of a schedule.
struct ScheduleState {
    Time firstStart;
    std::shared_ptr<const std::atomic<bool>> enabled; ///< Null for a propagation's own.
};

/// Copies each lane of one queue to a link, from where the far end says that it stands. It keeps no position that
/// matters: after any loss on either side the feedback sets it right.
///
/// The way back stays open while it is switched off or its window is closed, so that what was already sent can be
/// released.
class Propagation final : public Stage {
public:
    Propagation(PropagationPlan plan, bool enabled, ScheduleState schedule, const Queue& source,
                std::unique_ptr<Link> link, EventLog& events);

    [[nodiscard]] PropagationStatus status() const;
    [[nodiscard]] const std::string& sharedSchedule() const { return m_plan.sharedSchedule; }
    /// Only for its status: a split is the lanes' business.
    void showSplit(bool split) { m_split = split; }
    /// Has a flip of its shared schedule's switch take effect before it returns.
    void followSchedule();
    /// How long its schedule will keep its window closed. Nothing for ever.
    [[nodiscard]] std::optional<Duration> timeToWindow() const;
    /// Whether it has failed for other streams alone.
    [[nodiscard]] bool spares(const std::string& capture) const;

private:
    enum class Outcome { Idle, Sent, Full };
    /// One lane on its way.
    struct Course {
        Course(Lane& from, const ElementRules& rules) : lane(from), filter(rules, from.config().stream.origin) {}

        Lane& lane;
        RuleFilter filter;
        Heartbeat lastHeartbeat;
        Position released; ///< What lies before it has waited out the latency.
        BackOff backOff;
        std::atomic<bool> failing = false;
    };

    Duration step() override;
    void rest() override;
    [[nodiscard]] Condition readiness() const override;
    [[nodiscard]] bool hasWindows() const { return m_plan.schedule.start || m_plan.schedule.duration; }
    Outcome forward(Course& course, Duration& pause);
    bool isDue(Course& course, const Feedback& feedback, Duration& pause);
    Feedback listen(Lane& lane);

    PropagationPlan m_plan;
    ScheduleState m_schedule;
    std::vector<Lane*> m_lanes;
    std::deque<Course> m_courses;
    std::unique_ptr<Link> m_link;
    BackOff m_listening; ///< For a link that fails while nothing is to be sent.
    std::atomic<bool> m_split = false;
    Meter m_meter;
};

} // namespace redoweave
