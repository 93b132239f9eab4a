#include "engine/queue/TransitLane.h"

#include <utility>

namespace redoweave {

TransitLane::TransitLane(LaneConfig config, QueueBudget& budget) : Lane(std::move(config), budget, false) {
    try {
        loadUnderPresentRules();
        m_opened = true;
    } catch (const std::exception&) {
        closeStore(); // open() deals with it, once there is a propagation to report to.
    }
}

/// What other rules let in is sent again, so that no transaction is made of two rules' parts.
void TransitLane::loadUnderPresentRules() {
    load();
    if (std::exchange(m_state.rules, config().rules) != config().rules) {
        restartAt(m_state.floor.position.scn);
    }
}

void TransitLane::open() {
    try {
        loadUnderPresentRules();
    } catch (const Error& error) {
        if (!meansDamage(error.notice())) {
            throw;
        }
        recover();
    }
    m_opened = true;
}

bool TransitLane::recover() {
    closeStore();
    LaneStore::remove(config().file);
    restartAt(m_state.floor.position.scn);
    return true;
}

void TransitLane::restartAt(Scn scn) {
    m_state.head.position = {scn, 0};
    m_state.headRun = 0;
    m_state.base = m_state.head;
    setFloor(m_state.head);
    for (auto& [name, subscription] : m_state.subscriptions) {
        subscription.at = m_state.head;
        subscription.oldest.reset();
    }
    m_storedTo = m_state.head.position;
    m_staleFrom = Position();
    m_dirty = true;
    wakeProducer();
}

void TransitLane::hear(const Heartbeat& heartbeat) {
    const std::scoped_lock lock(m_mutex);
    if (!m_opened) {
        open();
    }
    if (heartbeat.stream.id != m_state.heartbeat.stream.id) {
        m_state.deliveries.clear();
        restartAt(heartbeat.earliest);
        for (auto& [name, subscription] : m_state.subscriptions) {
            subscription.placed = false;
            subscription.furthest = {};
        }
    } else if (heartbeat.scn < m_state.head.position.scn && heartbeat.time > m_state.heartbeat.time) {
        restartAt(heartbeat.scn); // The origin went back, so what is here is no longer its history.
    }
    if (heartbeat.epoch != m_state.heartbeat.epoch) {
        for (auto& [apply, delivery] : m_state.deliveries) {
            delivery.heard.reset();
        }
    }
    m_state.heartbeat = heartbeat;
    for (const auto& [subscriber, applies] : config().subscribers) {
        for (const std::string& apply : applies) {
            if (const auto kept = heartbeat.kept.find(apply); kept != heartbeat.kept.end()) {
                Delivery& delivery = m_state.deliveries[apply];
                delivery.synced = delivery.heard ? delivery.synced : kept->second;
            }
        }
    }
    try {
        settle();
        apportion();
    } catch (const Error& error) {
        if (!meansDamage(error.notice()) || !recover()) {
            throw;
        }
    }
    wakeSubscribers();
}

void TransitLane::settle() {
    const Scn earliest = m_state.heartbeat.earliest;
    const Scn wanted =
        std::min(needed(earliest).value_or(std::max(earliest, m_state.head.position.scn)), m_state.heartbeat.scn);
    if (wanted < m_state.floor.position.scn || wanted > m_state.head.position.scn) {
        restartAt(wanted);
    } else if (wanted > m_state.floor.position.scn) {
        m_state.base = placeOf({wanted, 0}, m_state.floor).mark;
        setFloor(m_state.base);
    }
}

bool TransitLane::offer(const ChunkPtr& chunk) {
    const std::scoped_lock lock(m_mutex);
    const ChunkHeader& header = chunk->header();
    const Position head = m_state.head.position;
    if (header.stream != m_state.heartbeat.stream.id || header.start > head || header.end() <= head || isFull()) {
        return false;
    }
    // An empty lane may stand inside a chunk, where an apply stopped at an error.
    const bool empty = m_state.floor.position == head;
    const bool sameHistory = header.start == head && (m_state.headRun == 0 || m_state.headRun == header.previousRun);
    if (!sameHistory) {
        restartAt(empty ? header.start.scn : m_state.floor.position.scn);
        if (!empty) {
            return false;
        }
    }
    if (m_budget.inMemory + chunk->bytes().size() > m_budget.memoryLimit) {
        evict(m_budget.memoryLimit / 4 * 3);
    }
    if (m_budget.inMemory + chunk->bytes().size() > m_budget.memoryLimit && m_storedTo < head) {
        persist(); // Before the chunk is taken, so that a full disk stops memory from growing.
        evict(m_budget.memoryLimit / 4 * 3);
    }
    append({m_state.head, chunk});
    if (header.last && header.through > m_state.heartbeat.scn) {
        m_state.heartbeat.scn = header.through;
        m_state.heartbeat.run = header.run;
    }
    m_dirty = true;
    account();
    wakeSubscribers();
    return true;
}

Feedback TransitLane::feedback() const {
    const std::scoped_lock lock(m_mutex);
    Feedback feedback{m_state.heartbeat.stream.id, m_state.head.position, isFull()};
    for (const auto& [apply, delivery] : m_state.deliveries) {
        if (delivery.heard) {
            feedback.applies[apply] = *delivery.heard;
        }
    }
    return feedback;
}

} // namespace redoweave
