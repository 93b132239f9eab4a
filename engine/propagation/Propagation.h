#pragma once

#include "engine/queue/Queue.h"
#include "engine/queue/Stage.h"
#include "engine/queue/ThroughputMeter.h"
#include "engine/rules/RuleFilter.h"
#include "engine/spi/Link.h"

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
    std::string sharedSchedule;                           ///< The schedule's name, if it is not the propagation's own.
    std::map<std::string, std::set<std::string>> applies; ///< By capture, the applies reached through this one.
    PayloadType payload = PayloadType::Any;               ///< What the destination queue accepts.
    std::optional<std::uint64_t> maxRate;

    bool operator==(const PropagationPlan&) const = default;
};

/// The stored state of a schedule: when it first ran, and the switch of a shared one.
struct ScheduleState {
    Time firstStart;
    std::shared_ptr<const std::atomic<bool>> enabled; ///< Null for a propagation's own.
};

/// The stage that sends each lane of one queue over a Link, through its rules and on its schedule. It keeps no position
/// that matters: it sends from where the destination's feedback says, which mends any loss on either side.
///
/// While it is disabled or its window is closed, it still passes acknowledgements upstream, so that chunks already sent
/// can be released. The public functions are thread-safe. The source queue's lanes must outlive it.
class Propagation final : public Stage {
public:
    Propagation(PropagationPlan plan, bool enabled, ScheduleState schedule, const Queue& source,
                std::unique_ptr<Link> link, EventLog& events);

    [[nodiscard]] PropagationStatus status() const;
    [[nodiscard]] const std::string& sharedSchedule() const { return m_plan.sharedSchedule; }
    /// Sets only what status() reports. The lanes do the splitting.
    void showSplit(bool split) { m_split = split; }
    /// Call it after the shared schedule's switch has changed. The change is in effect on return.
    void followSchedule();
    /// How long until the schedule's window opens: 0 if it is open, absent if it never will.
    [[nodiscard]] std::optional<Duration> timeToWindow() const;
    /// Whether some streams are failing, but not this capture's.
    [[nodiscard]] bool failsOnlyForOthers(const std::string& capture) const;

private:
    enum class Outcome { Idle, Sent, Full };
    /// The sending state of one lane.
    struct LaneSender {
        LaneSender(Lane& from, const ElementRules& rules) : lane(from), filter(rules, from.config().stream.origin) {}

        Lane& lane;
        RuleFilter filter;
        Heartbeat lastHeartbeat;
        Position released; ///< The chunks before this have waited out the schedule's latency.
        BackOff backOff;
        std::atomic<bool> failing = false;
    };

    Duration step() override;
    void rest() override;
    [[nodiscard]] Condition readiness() const override;
    [[nodiscard]] bool hasWindows() const { return m_plan.schedule.start || m_plan.schedule.duration; }
    Outcome forward(LaneSender& sender, Duration& pause);
    bool isDue(LaneSender& sender, const Feedback& feedback, Duration& pause);
    Feedback takeFeedback(Lane& lane);

    PropagationPlan m_plan;
    ScheduleState m_schedule;
    std::vector<Lane*> m_lanes;
    std::deque<LaneSender> m_senders;
    std::unique_ptr<Link> m_link;
    std::size_t m_firstSender = 0; ///< Takes turns, so that a link with little room starves no stream.
    BackOff m_listening;           ///< For a link that fails while nothing is to be sent.
    std::atomic<bool> m_split = false;
    ThroughputMeter m_meter;
};

} // namespace redoweave
