#include "engine/runtime/status/Deliveries.h"

#include "engine/runtime/status/GroupStatus.h"

namespace redoweave {
namespace {

/// Even between sites, heartbeats keep a flowing route fresher than this. Beyond it, changes may wait where no queue
/// counts them.
constexpr double freshSeconds = 60;

Delivery heldBy(const std::string& element, const Condition& condition, const Backlog& backlog = {}) {
    const bool flows = condition.state == State::Running || condition.state == State::Stopped;
    return {backlog, flows ? State::Running : condition.state, flows ? std::string() : element};
}

/// Sums what waits on routes that may share their first elements.
class Tally {
public:
    explicit Tally(const Snapshot& snapshot) : m_snapshot(&snapshot) {}

    /// Adds the route's capture, and its first `wires` propagations.
    void addWay(const Route& route, std::size_t wires) {
        if (const auto capture = m_snapshot->captures.find(route.capture); capture != m_snapshot->captures.end()) {
            // A capture that copies for another target goes on mining.
            add(route.capture, capture->second.copy ? Condition() : capture->second.condition);
        }
        for (std::size_t i = 0; i < wires; ++i) {
            if (const auto wire = m_snapshot->propagations.find(route.propagations[i]);
                wire != m_snapshot->propagations.end()) {
                add(wire->first, wire->second.condition, wire->second.backlog);
            }
        }
    }

    void add(const std::string& element, const Condition& condition, const Backlog& backlog = {}) {
        if (m_counted.insert(element).second) {
            addTo(sum, heldBy(element, condition, backlog));
        }
    }

    Delivery sum;

private:
    const Snapshot* m_snapshot;
    std::set<std::string> m_counted;
};

/// The origin's staleness where the queues cannot tell how far behind the target is, and otherwise 0.
double uncountedLag(const Snapshot& snapshot, const Route& route, const OriginStatus& origin) {
    const State capture = entryOrDefault(snapshot.captures, route.capture).condition.state;
    const auto isHeldOnPurpose = [&](const std::string& wire) {
        const auto found = snapshot.propagations.find(wire);
        const State state = found != snapshot.propagations.end() ? found->second.condition.state : State::Running;
        return state == State::Disabled || state == State::Waiting;
    };
    const bool mines =
        !snapshot.captures.contains(route.capture) || capture == State::Running || capture == State::Copying;
    // While the capture mines, all that a switch or a failure holds back is in a queue, or else in the error queue.
    const bool stoppedByError = origin.errors > 0 && origin.condition.state == State::Failed;
    const bool isHeld =
        origin.condition.state != State::Running || std::ranges::any_of(route.propagations, isHeldOnPurpose);
    const double staleness = origin.stalenessSeconds.value_or(0);
    return snapshot.running && (!mines || stoppedByError || (!isHeld && staleness > freshSeconds)) ? staleness : 0;
}

} // namespace

void addTo(Delivery& sum, const Delivery& other) {
    sum.backlog = {sum.backlog.messages + other.backlog.messages, sum.backlog.bytes + other.backlog.bytes,
                   std::max(sum.backlog.lagSeconds, other.backlog.lagSeconds)};
    if (mostPressing(other.state, sum.state) != sum.state) {
        sum.state = other.state;
        sum.holder = other.holder;
    }
}

void addDeliveries(const Topology& topology, const std::vector<Route>& routes, Snapshot& snapshot) {
    std::map<std::string, std::string> origins;
    for (const CaptureSpec& capture : topology.captures) {
        origins[capture.name] = capture.node;
    }
    std::map<std::string, Tally> tallies;
    const auto tallyOf = [&](const std::string& element) -> Tally& {
        return tallies.try_emplace(element, snapshot).first->second;
    };
    for (const Route& route : routes) {
        for (std::size_t i = 0; i < route.propagations.size(); ++i) {
            tallyOf(route.propagations[i]).addWay(route, i + 1);
        }
        const auto found = snapshot.applies.find(route.apply);
        if (found == snapshot.applies.end()) {
            continue;
        }
        ApplyStatus& apply = found->second;
        const auto known = apply.origins.find(origins[route.capture]);
        // An apply that has never reached its target knows no origin.
        OriginStatus unknown{.condition = apply.condition, .backlog = apply.backlog};
        OriginStatus& origin = known != apply.origins.end() ? known->second : unknown;
        const Delivery uncounted{{.messages = origin.errors, .lagSeconds = uncountedLag(snapshot, route, origin)}};
        Delivery last =
            heldBy(route.apply, origin.condition, apply.origins.size() == 1 ? apply.backlog : origin.backlog);
        addTo(last, uncounted);

        Tally alone(snapshot);
        alone.addWay(route, route.propagations.size());
        addTo(origin.delivery = alone.sum, last);
        tallyOf(route.apply).addWay(route, route.propagations.size());
        addTo(tallyOf(route.apply).sum, uncounted);
        if (!route.propagations.empty() && known != apply.origins.end()) {
            addTo(tallyOf(route.propagations.back()).sum, last);
        } else if (!route.propagations.empty()) {
            tallyOf(route.propagations.back()).add(route.apply, apply.condition, apply.backlog);
        }
    }
    const auto conclude = [&](auto& statuses) {
        for (auto& [name, status] : statuses) {
            tallyOf(name).add(name, status.condition, status.backlog);
            status.delivery = tallyOf(name).sum;
        }
    };
    conclude(snapshot.propagations);
    conclude(snapshot.applies);
}

} // namespace redoweave
