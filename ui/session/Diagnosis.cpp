#include "ui/session/Diagnosis.h"

#include "ui/features/compare/VerificationStatusText.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"

#include <QDateTime>

namespace redoweave::ui {
namespace {

constexpr double noticeableLag = 1;
constexpr double trendSeconds = 5;

template <typename Status>
bool isBehind(const Status& status) {
    const State state = status.condition.state;
    return status.backlog.messages > 0 && (status.backlog.lagSeconds >= noticeableLag || state != State::Running);
}

QString causeOfState(const Condition& condition) {
    if (condition.state == State::Disabled) {
        return Text::tr("It is switched off.");
    }
    if (condition.state == State::Copying) {
        return Text::tr("It is busy with a copy.");
    }
    if (condition.state == State::Running && !condition.notice) {
        return {};
    }
    return condition.notice ? causeText(*condition.notice) : markOf(condition.state).word;
}

QString causeOfWire(const Topology& topology, const Snapshot& snapshot, const std::string& name) {
    const PropagationStatus& wire = snapshot.propagations.at(name);
    const PropagationSpec* spec = named(topology.propagations, name);
    const State state = wire.condition.state;
    if (state == State::Disabled && wire.enabled) {
        return Text::tr("Its schedule is switched off.");
    }
    if (state == State::Waiting) {
        return wire.window ? Text::tr("It waits for its window, which opens at %1.").arg(clockText(wire.window->opens))
                           : Text::tr("Its schedule has no window left.");
    }
    if (state == State::Paused && spec != nullptr) {
        if (const auto holders = holdersOf(topology, snapshot, spec->to); !holders.empty()) {
            return Text::tr("Queue %1 is full, and %2 holds it.").arg(toQt(spec->to), toQt(holders.front()));
        }
    }
    if (state == State::Running && spec != nullptr) {
        const double latency = seconds(topology.scheduleOf(*spec).latency);
        if (latency > 0 && wire.backlog.lagSeconds <= latency + noticeableLag) {
            return Text::tr("Its schedule lets messages gather for %1.").arg(durationText(latency));
        }
    }
    return causeOfState(wire.condition);
}

QString causeOfPace(const std::string& name, const Snapshot& snapshot, const RecentHistory& history) {
    const double now = seconds(snapshot.time.time_since_epoch());
    const auto backlog = history.series({Metric::BacklogMessages, name}, {now - trendSeconds, now}, 0.1);
    const double rate = history.rateOf(name);
    if (rate == 0) {
        return Text::tr("It has passed nothing on for a moment, as with a large transaction or a slow disk.");
    }
    return (!backlog.empty() && backlog.back().value < backlog.front().value
                ? Text::tr("It is catching up, at %1 rows a second.")
                : Text::tr("Messages come faster than the %1 a second that it passes on."))
        .arg(shortCountText(rate));
}

/// Of the stages whose conditions `matter`, the one that has kept messages waiting longest.
std::optional<Holdup> worstWhere(const Snapshot& snapshot, const std::function<bool(const Condition&)>& matter) {
    std::optional<Holdup> worst;
    forEachStageKind(snapshot, [&]<typename Status>(const std::map<std::string, Status>& statuses) {
        for (const auto& [name, status] : statuses) {
            std::optional<double> lag;
            if constexpr (requires { &Status::delivery; }) {
                lag = status.delivery.backlog.lagSeconds >= noticeableLag
                          ? std::optional(status.delivery.backlog.lagSeconds)
                          : std::nullopt;
            }
            if (matter(status.condition) && (!worst || lag > worst->lagSeconds)) {
                worst = Holdup{name, lag, status.condition.state, causeOfState(status.condition)};
            }
        }
    });
    return worst;
}

/// A target that lacks what it should hold, or holds what it should not.
std::optional<Holdup> firstWrongTarget(const Snapshot& snapshot) {
    if (const auto errors = errorCountsIn(snapshot); !errors.empty()) {
        return Holdup{errors.begin()->first, std::nullopt, State::Running,
                      Text::tr("Transactions in its error queue: %1.").arg(countText(errors.begin()->second))};
    }
    for (const auto& [name, apply] : snapshot.applies) {
        if (const std::vector<Notice> alerts = verificationAlerts(apply); !alerts.empty()) {
            return Holdup{name, std::nullopt, State::Running, causeText(alerts.front())};
        }
    }
    const auto alerts = ruleAlertsIn(snapshot);
    return alerts.empty() ? std::nullopt
                          : std::optional(Holdup{alerts.begin()->first, std::nullopt, State::Running,
                                                 causeText(alerts.begin()->second.front())});
}

/// A client's lag depends on the program that dequeues, so it does not count.
std::optional<Holdup> slowest(const Topology& topology, const Snapshot& snapshot, const RecentHistory& history) {
    std::optional<Holdup> found;
    const auto weigh = [&](const auto& statuses) {
        for (const auto& entry : statuses) {
            const double lag = entry.second.backlog.lagSeconds;
            if (lag >= noticeableLag && (!found || lag > found->lagSeconds)) {
                found = {entry.first, lag, entry.second.condition.state};
            }
        }
    };
    weigh(snapshot.propagations);
    weigh(snapshot.applies);
    if (found) {
        const ApplyStatus* apply = statusIn(snapshot.applies, found->element);
        found->cause =
            apply != nullptr ? causeOfState(apply->condition) : causeOfWire(topology, snapshot, found->element);
        found->cause = found->cause.isEmpty() ? causeOfPace(found->element, snapshot, history) : found->cause;
        return found;
    }
    for (const auto& [name, apply] : snapshot.applies) {
        if (const double lag = apply.delivery.backlog.lagSeconds; lag >= noticeableLag) {
            return Holdup{name, lag, State::Running, Text::tr("Nothing newer has been heard from its source.")};
        }
    }
    return std::nullopt;
}

/// Whether `queue`, or a queue in the chain that feeds it, has several subscribers.
bool isSharedQueue(const Topology& topology, std::string queue) {
    for (Names seen; seen.insert(queue).second;) {
        auto readers = std::ranges::count(topology.clients, queue, &ClientSpec::queue) +
                       std::ranges::count(topology.applies, queue, &ApplySpec::queueName);
        std::string feeder = queue;
        for (const PropagationSpec& wire : topology.propagations) {
            readers += wire.from == queue ? 1 : 0;
            feeder = wire.to == queue && !seen.contains(wire.from) ? wire.from : feeder;
        }
        if (readers > 1) {
            return true;
        }
        queue = feeder;
    }
    return false;
}

} // namespace

std::optional<Holdup> worstHoldup(const Topology& topology, const Snapshot& snapshot, const RecentHistory& history) {
    if (!snapshot.running) {
        return std::nullopt;
    }
    for (const State state : {State::Failed, State::Retrying}) {
        if (auto worst = worstWhere(snapshot, [state](const Condition& each) { return each.state == state; })) {
            return worst;
        }
    }
    for (const auto& [name, capture] : snapshot.captures) {
        // One that a full queue has paused is not the cause.
        if (const State state = capture.condition.state;
            state != State::Running && state != State::Copying && state != State::Paused) {
            return Holdup{name, std::nullopt, state, causeOfState(capture.condition)};
        }
    }
    std::optional<Holdup> found = firstWrongTarget(snapshot);
    found = found ? found : slowest(topology, snapshot, history);
    found = found ? found : worstWhere(snapshot, [](const Condition& each) { return each.notice.has_value(); });
    found = found ? found : worstWhere(snapshot, [](const Condition& each) { return each.state == State::Disabled; });
    // A first copy shows no backlog until it has been requested, and the request needs an open wire.
    for (auto wire = snapshot.propagations.begin(); !found && wire != snapshot.propagations.end(); ++wire) {
        if (wire->second.messages == 0 && wire->second.condition.state == State::Waiting) {
            found = Holdup{wire->first, std::nullopt, State::Waiting};
        }
    }
    if (found && found->state != State::Running && snapshot.propagations.contains(found->element)) {
        found->cause = causeOfWire(topology, snapshot, found->element);
    }
    return found;
}

std::vector<std::string> holdersOf(const Topology& topology, const Snapshot& snapshot, const std::string& queue) {
    std::vector<std::string> holders;
    std::vector<std::string> queues{queue};
    // Downstream of a split queue, follow the same propagation's split of the next queue.
    const std::string share = topology.hasName(queue) ? std::string() : queue.substr(queue.rfind('/') + 1);
    const auto after = [&](const PropagationSpec& wire) {
        const std::string next = splitQueueName(wire.to, share);
        return snapshot.queues.contains(next) ? next : wire.to;
    };
    for (std::size_t i = 0; i < queues.size(); ++i) {
        const QueueStatus* status = statusIn(snapshot.queues, queues[i]);
        for (const std::string& name : status != nullptr ? status->heldBy : std::vector<std::string>()) {
            const PropagationStatus* wire = statusIn(snapshot.propagations, name);
            const ApplyStatus* apply = statusIn(snapshot.applies, name);
            if (wire != nullptr ? isBehind(*wire) : apply == nullptr || isBehind(*apply)) {
                holders.push_back(name);
            } else if (const PropagationSpec* spec = named(topology.propagations, name)) {
                appendOnce(queues, after(*spec));
            }
        }
    }
    return holders;
}

std::vector<std::string> holdersOf(const Workspace& workspace, const std::string& queue) {
    std::vector<std::string> holders;
    for (const std::string& each : workspace.instancesOf(queue)) {
        appendAllOnce(holders, holdersOf(workspace.monitor().topology(), workspace.snapshot(), each));
    }
    return holders;
}

std::optional<std::string> queueHeldOnlyBy(const Topology& topology, const Snapshot& snapshot,
                                           const std::string& propagation) {
    const PropagationSpec* wire = named(topology.propagations, propagation);
    const PropagationStatus* status = statusIn(snapshot.propagations, propagation);
    const bool holds = wire != nullptr && status != nullptr && !status->split &&
                       holdersOf(topology, snapshot, wire->from) == std::vector{propagation};
    return holds && isSharedQueue(topology, wire->from) ? std::optional(wire->from) : std::nullopt;
}

std::vector<std::string> splitQueuesOf(const Snapshot& snapshot, const std::string& queue) {
    std::vector<std::string> names;
    const std::string start = splitQueueName(queue, {});
    for (auto next = snapshot.queues.lower_bound(start);
         next != snapshot.queues.end() && next->first.starts_with(start); ++next) {
        names.push_back(next->first);
    }
    return names;
}

QString clockText(Time time) {
    const auto when = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds(time.time_since_epoch())));
    return when.toString(when.date() == QDate::currentDate() ? "HH:mm:ss" : "yyyy-MM-dd HH:mm:ss");
}

} // namespace redoweave::ui
