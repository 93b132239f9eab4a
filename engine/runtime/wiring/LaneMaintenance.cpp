#include "engine/runtime/wiring/LaneMaintenance.h"

#include "engine/base/Error.h"

#include <utility>

namespace redoweave {
namespace {

/// A kill forgets at most this much of the counts.
constexpr Duration roundPeriod = 250ms;

} // namespace

void LaneMaintenance::start(PeriodicTasks tasks) {
    // An exception would end the process. As for a lane, a failure is reported once and the task is tried again.
    const auto guarded = [this](std::function<void()> task) {
        return [this, work = std::move(task), failing = false]() mutable {
            try {
                work();
                failing = false;
            } catch (const std::exception& exception) {
                if (!std::exchange(failing, true)) {
                    m_events.add({}, std::nullopt, noticeOf(exception));
                }
            }
        };
    };
    m_tasks = {guarded(std::move(tasks.eachRound)), guarded(std::move(tasks.eachSecond))};
    m_thread = std::jthread(std::bind_front(&LaneMaintenance::run, this));
}

void LaneMaintenance::run(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { m_wake.raise(); });
    auto nextSecond = Steady::now() + 1s;
    while (!stop.stop_requested()) {
        const bool more = maintainLanes(false);
        if (const auto now = Steady::now(); now >= nextSecond) {
            m_tasks.eachSecond();
            nextSecond = now + 1s;
        }
        m_wake.wait(more ? Duration(5ms) : roundPeriod);
    }
    // Two rounds, since a transit lane stores its chunks only once it has been idle for one.
    maintainLanes(false);
    maintainLanes(true);
}

bool LaneMaintenance::maintainLanes(bool last) {
    const std::shared_lock lock(m_graphMutex);
    m_tasks.eachRound();
    for (auto& [queue, enqueuer] : m_graph.enqueuers) {
        try {
            if (m_graph.wiring.announced.contains(queue)) {
                enqueuer.announce();
            }
        } catch (const std::exception& exception) {
            report(enqueuer.lane(), exception);
        }
    }
    bool more = false;
    for (const auto& [name, queue] : m_graph.queues) {
        for (const auto& lane : queue.lanes()) {
            more = maintain(*lane, last) || more;
        }
    }
    return more;
}

/// Nothing is lost by a failure here, so it is reported once and tried again.
bool LaneMaintenance::maintain(Lane& lane, bool last) {
    try {
        const bool more = lane.maintain(m_events.clock().now(), last);
        m_failing.erase(&lane);
        return more;
    } catch (const std::exception& exception) {
        report(lane, exception);
        return false;
    }
}

void LaneMaintenance::report(const Lane& lane, const std::exception& exception) {
    if (m_failing.insert(&lane).second) {
        m_events.add(lane.queueName(), std::nullopt, noticeOf(exception));
    }
}

} // namespace redoweave
