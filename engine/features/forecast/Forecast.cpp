#include "engine/features/forecast/Forecast.h"

#include "engine/features/forecast/BacklogCurve.h"
#include "engine/topology/MessageRoutes.h"

#include <algorithm>
#include <cmath>

namespace redoweave {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// One stream at one propagation or apply.
struct StreamInput {
    std::optional<Rate> rate;
    bool fed = true; ///< Every stage upstream is running.
};

struct Subscriber {
    State state = State::Stopped;
    Backlog backlog;
    std::optional<Pace> pace;
    const PropagationStatus* propagation = nullptr;
    const PropagationSpec* spec = nullptr;
    const std::string* queue = nullptr;
    std::map<std::string_view, StreamInput> inputs;
    std::vector<std::pair<const Route*, std::size_t>> places;

    [[nodiscard]] double inflow() const {
        double sum = 0;
        for (const auto& [stream, input] : inputs) {
            sum += input.rate.value_or(Rate()).messages;
        }
        return sum;
    }
};

const std::string& elementAt(const Route& route, std::size_t place) {
    return place < route.propagations.size() ? route.propagations[place] : route.apply;
}

/// Computes the forecasts of one snapshot.
class ForecastBuilder {
public:
    ForecastBuilder(const Topology& topology, const std::vector<Route>& routes, const Snapshot& snapshot)
        : m_topology(topology), m_snapshot(snapshot) {
        for (const PropagationSpec& spec : topology.propagations) {
            if (const auto found = snapshot.propagations.find(spec.name); found != snapshot.propagations.end()) {
                const PropagationStatus& status = found->second;
                m_subscribers[spec.name] = {
                    status.condition.state, status.backlog, status.pace, &status, &spec, &spec.from};
            }
        }
        for (const ApplySpec& spec : topology.applies) {
            if (const auto found = snapshot.applies.find(spec.name); found != snapshot.applies.end()) {
                const ApplyStatus& status = found->second;
                m_subscribers[spec.name] = {status.condition.state, status.backlog, status.pace, nullptr, nullptr,
                                            &spec.queueName()};
            }
        }
        for (const Route& route : routes) {
            addRoute(route);
        }
    }

    [[nodiscard]] std::map<std::string, Forecast> forecasts() const {
        std::map<std::string, Forecast> all;
        for (const auto& [name, subscriber] : m_subscribers) {
            if (std::optional<Forecast> forecast = forecastOf(subscriber)) {
                all.emplace(name, std::move(*forecast));
            }
        }
        return all;
    }

private:
    /// A stream has its origin's rate, less what the rules on its way discard. That holds while they are paused too.
    void addRoute(const Route& route) {
        StreamInput input;
        if (const auto capture = m_snapshot.captures.find(route.capture); capture != m_snapshot.captures.end()) {
            input.rate = capture->second.enabled ? capture->second.rate : Rate();
            input.fed = capture->second.condition.state == State::Running || !capture->second.enabled;
        } else if (const auto queue = m_snapshot.queues.find(route.capture); queue != m_snapshot.queues.end()) {
            input.rate = queue->second.rate;
        }
        const bool idle = input.rate && input.rate->messages <= 0;
        for (std::size_t place = 0; place <= route.propagations.size(); ++place) {
            const auto found = m_subscribers.find(elementAt(route, place));
            if (found == m_subscribers.end()) {
                return;
            }
            Subscriber& subscriber = found->second;
            subscriber.inputs[route.capture] = input;
            if (!idle || m_snapshot.captures.contains(route.capture)) {
                subscriber.places.emplace_back(&route, place);
            }
            if (input.rate && subscriber.pace) {
                input.rate->messages *= subscriber.pace->share.messages;
                input.rate->bytes *= subscriber.pace->share.bytes;
            }
            input.fed = idle || (input.fed && subscriber.state == State::Running);
        }
    }

    [[nodiscard]] const Subscriber* at(const Route& route, std::size_t place) const {
        const auto found = m_subscribers.find(elementAt(route, place));
        return found != m_subscribers.end() ? &found->second : nullptr;
    }

    /// The queue whose limit a route's messages count against: the share of the next split propagation, if any.
    [[nodiscard]] std::string holderOn(const Route& route, std::size_t place) const {
        const std::string& queue = *at(route, place)->queue;
        for (; place < route.propagations.size(); ++place) {
            if (std::string share = splitQueueName(queue, route.propagations[place]);
                m_snapshot.queues.contains(share)) {
                return share;
            }
        }
        return queue;
    }

    /// Every queue from the origin to the subscriber's own keeps what the subscriber has not taken.
    [[nodiscard]] std::optional<Forecast::Limit> limitOf(const Subscriber& subscriber) const {
        std::map<std::string, std::map<std::string_view, double>> holders;
        std::map<std::string, std::map<std::pair<std::string_view, std::string_view>, double>> sites;
        for (const auto& [route, end] : subscriber.places) {
            for (std::size_t place = 0; place <= end; ++place) {
                const Subscriber& reader = *at(*route, place);
                const double bytes = reader.inputs.at(route->capture).rate.value_or(Rate()).bytes;
                holders[holderOn(*route, place)][route->capture] = bytes;
                sites[m_topology.nodeOfQueue(*reader.queue)->site][{*reader.queue, route->capture}] = bytes;
            }
        }
        std::optional<Forecast::Limit> first;
        const auto offer = [&](std::string_view queue, bool disk, std::uint64_t room, const auto& rates) {
            double sum = 0;
            for (const auto& rate : rates) {
                sum += rate.second;
            }
            if (const double time = static_cast<double>(room) / sum; sum > 0 && (!first || time < first->seconds)) {
                first = {std::string(queue), disk, time};
            }
        };
        for (const auto& [name, rates] : holders) {
            if (const QueueStatus queue = entryOrDefault(m_snapshot.queues, name); queue.maxSize > 0) {
                offer(name, false, queue.maxSize - std::min(queue.maxSize, queue.bytes), rates);
            }
        }
        for (const auto& [site, rates] : sites) {
            for (const auto& [lane, rate] : rates) {
                if (const auto room = entryOrDefault(m_snapshot.queues, std::string(lane.first)).diskFree) {
                    offer(lane.first, true, *room, rates);
                }
            }
        }
        return first;
    }

    /// The stages downstream work in parallel, so the slowest decides. `backlog` is the subscriber's once it runs.
    [[nodiscard]] std::optional<Forecast::CatchUp> catchUpOf(const Subscriber& subscriber, double backlog) const {
        // For each running stage downstream: the share of the subscriber's messages that reaches it.
        std::map<std::string, std::pair<const Subscriber*, double>> behind;
        for (const auto& [route, start] : subscriber.places) {
            double share = 1;
            for (std::size_t place = start; place <= route->propagations.size(); ++place) {
                const Subscriber* stage = at(*route, place);
                if (stage == nullptr || (place > start && stage->state != State::Running)) {
                    break;
                }
                behind[elementAt(*route, place)] = {stage, share};
                share *= stage->pace ? stage->pace->share.messages : 1;
            }
        }
        std::optional<Forecast::CatchUp> slowest;
        for (const auto& [name, entry] : behind) {
            const auto& [stage, share] = entry;
            if (share <= 0) {
                continue;
            }
            const double spare = stage->pace ? stage->pace->messages - stage->inflow() : 0;
            if (!stage->pace || (spare <= 0 && !stage->pace->firm)) {
                return std::nullopt;
            }
            const double work =
                backlog * share + (stage == &subscriber ? 0 : static_cast<double>(stage->backlog.messages));
            const Forecast::CatchUp own{spare > 0 ? work / spare : never,
                                        spare > 0 ? 3600 * subscriber.inflow() * share / spare : never,
                                        stage->pace->firm, name};
            const double longest = std::max(own.seconds, slowest ? slowest->seconds : 0);
            if (!slowest || std::pair(own.perHour, own.seconds) > std::pair(slowest->perHour, slowest->seconds)) {
                slowest = own;
            }
            slowest->seconds = longest;
        }
        return slowest;
    }

    [[nodiscard]] BacklogModel modelOf(const Subscriber& subscriber) const {
        BacklogModel model{static_cast<double>(subscriber.backlog.messages),
                           subscriber.inflow(),
                           subscriber.pace ? subscriber.pace->messages : 0,
                           0,
                           never,
                           never};
        if (subscriber.propagation == nullptr) {
            return model;
        }
        const Schedule& schedule = m_topology.scheduleOf(*subscriber.spec);
        if (const std::optional<ScheduleWindow>& window = subscriber.propagation->window) {
            model.opens = seconds(window->opens - m_snapshot.time);
            model.closes = window->closes ? seconds(*window->closes - m_snapshot.time) : never;
            model.every = schedule.every && *schedule.every > Duration(0) ? seconds(*schedule.every) : never;
        } else if (schedule.duration) {
            model.opens = never;
        }
        return model;
    }

    [[nodiscard]] std::optional<Forecast> forecastOf(const Subscriber& subscriber) const {
        Forecast forecast;
        bool fed = true;
        for (const auto& [stream, input] : subscriber.inputs) {
            if (!input.rate && m_snapshot.captures.contains(std::string(stream))) {
                return std::nullopt;
            }
            forecast.inflow.messages += input.rate.value_or(Rate()).messages;
            forecast.inflow.bytes += input.rate.value_or(Rate()).bytes;
            fed = fed && input.fed;
        }
        if (subscriber.state == State::Copying || (forecast.inflow.messages <= 0 && subscriber.backlog.messages == 0)) {
            return std::nullopt;
        }
        const BacklogModel model = modelOf(subscriber);
        const double opens = std::max(model.opens, 0.0);
        forecast.held = (subscriber.state != State::Running && subscriber.state != State::Waiting) || std::isinf(opens);
        forecast.limit = limitOf(subscriber);
        const double level =
            forecast.limit && model.inflow > 0 ? model.backlog + model.inflow * forecast.limit->seconds : never;

        // Without a firm pace, the curve is known only until the window opens.
        const bool firm = subscriber.pace && subscriber.pace->firm;
        std::vector<Forecast::Point> curve = curveOf(model);
        if (!std::isinf(opens)) {
            forecast.catchUp = catchUpOf(subscriber, model.backlog + model.inflow * opens);
        }
        if (forecast.catchUp) {
            const double empty = timeToEmpty(curve, opens).value_or(never);
            forecast.catchUp->seconds = std::max(opens + forecast.catchUp->seconds, empty);
            if (std::isinf(empty) && !firm) {
                forecast.catchUp.reset();
            }
        }
        if (forecast.held) {
            curve = curveOf({model.backlog, model.inflow, 0, never, never, never});
        } else if (!firm) {
            std::erase_if(curve, [&](const Forecast::Point& point) { return point.seconds > opens; });
        }
        if (forecast.limit && !forecast.held && (opens > 0 || forecast.limit->seconds > 0)) {
            forecast.limit->whileRunning = timeToRise(curve, level);
        }
        if (fed && curve.size() > 1) {
            forecast.curve = cappedAt(std::move(curve), level);
        }
        return forecast.limit || forecast.catchUp ? std::optional(forecast) : std::nullopt;
    }

    const Topology& m_topology;
    const Snapshot& m_snapshot;
    std::map<std::string, Subscriber> m_subscribers;
};

} // namespace

Forecaster::Forecaster(const Topology& topology) : m_topology(expanded(topology)), m_routes(routesOf(m_topology)) {
    for (const QueueSpec& queue : m_topology.allQueues()) {
        appendAll(m_routes, MessageRoutes(m_topology, queue.name).routes);
    }
}

std::map<std::string, Forecast> Forecaster::forecasts(const Snapshot& snapshot) const {
    return snapshot.running ? ForecastBuilder(m_topology, m_routes, snapshot).forecasts()
                            : std::map<std::string, Forecast>();
}

std::map<std::string, Forecast> soonestOfEach(const Groups& groups, const std::map<std::string, Forecast>& forecasts) {
    const auto urgency = [](const Forecast& one) {
        return std::pair(!one.held, one.limit ? one.limit->seconds : never);
    };
    std::map<std::string, Forecast> soonest;
    for (const auto& [name, forecast] : forecasts) {
        Forecast& shown = soonest.try_emplace(writtenName(groups, name), forecast).first->second;
        if (urgency(forecast) < urgency(shown)) {
            shown = forecast;
        }
    }
    return soonest;
}

} // namespace redoweave
