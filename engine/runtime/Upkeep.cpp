#include "engine/runtime/Upkeep.h"

#include "engine/support/Error.h"

namespace redoweave {
namespace {

using namespace std::chrono_literals;

/// A kill forgets at most this much of the counts.
constexpr Duration roundPeriod = 250ms;

} // namespace

Upkeep::~Upkeep() {
    m_stopping = true;
    m_wake.raise();
    if (m_thread.joinable()) {
        m_thread.join();
    }
}

void Upkeep::start(Chores chores) {
    m_chores = std::move(chores);
    m_thread = std::thread([this] { run(); });
}

void Upkeep::run() {
    auto nextSecond = std::chrono::steady_clock::now() + 1s;
    while (!m_stopping) {
        const bool more = maintainLanes();
        if (const auto now = std::chrono::steady_clock::now(); now >= nextSecond) {
            m_chores.eachSecond();
            nextSecond = now + 1s;
        }
        m_wake.wait(more ? Duration(5ms) : roundPeriod);
    }
    // A lane on the way stores its chunks only once it has stood still for a round.
    maintainLanes();
    maintainLanes();
}

bool Upkeep::maintainLanes() {
    const std::shared_lock lock(m_networkMutex);
    m_chores.eachRound();
    for (auto& [queue, inlet] : m_network.inlets) {
        try {
            if (m_network.wiring.announced.contains(queue)) {
                inlet.announce();
            }
        } catch (const std::exception& exception) {
            report(inlet.lane(), exception);
        }
    }
    bool more = false;
    for (const auto& [name, queue] : m_network.queues) {
        for (const auto& lane : queue.lanes()) {
            more = maintain(*lane) || more;
        }
    }
    return more;
}

/// Nothing is lost by a failure here, so it is reported once and tried again.
bool Upkeep::maintain(Lane& lane) {
    try {
        const bool more = lane.maintain(m_events.clock().now());
        m_troubles.erase(&lane);
        return more;
    } catch (const std::exception& exception) {
        report(lane, exception);
        return false;
    }
}

void Upkeep::report(const Lane& lane, const std::exception& exception) {
    if (m_troubles.insert(&lane).second) {
        m_events.add(lane.queueName(), std::nullopt, noticeOf(exception));
    }
}

} // namespace redoweave
