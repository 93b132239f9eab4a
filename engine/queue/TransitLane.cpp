#include "engine/queue/TransitLane.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

/// How far a copy may run ahead of the foremost subscriber: more than an apply takes in one batch.
constexpr std::uint64_t copyLead = 32U << 20U;
/// A copy that nobody has consumed for this long is no longer throttled, and is stored like any backlog.
constexpr Duration copyPatience = std::chrono::seconds(3);

} // namespace

TransitLane::TransitLane(LaneConfig config, QueueBudget& budget) : Lane(std::move(config), budget, false) {
    try {
        loadUnderPresentRules();
        m_opened = true;
        yieldStore();
    } catch (const std::exception&) {
        closeStore(); // open() tries again, once there is a propagation to report the failure to.
    }
}

/// Drops the chunks that earlier rules let in, to have them sent again: no transaction may mix two sets of rules.
void TransitLane::loadUnderPresentRules() {
    load();
    if (std::exchange(m_state.rules, config().rules) != config().rules) {
        restartAt({m_state.floor.position.scn, 0});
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
    restartAt({m_state.floor.position.scn, 0});
    return true;
}

void TransitLane::restartAt(Position position) {
    m_state.head.position = position;
    m_state.headRun = 0;
    m_state.base = m_state.head;
    setFloor(m_state.head);
    for (auto& [name, subscription] : m_state.subscriptions) {
        subscription.at = m_state.head;
        subscription.oldest.reset();
    }
    m_foremost = m_state.head;
    m_copyEnd = {};
    m_storedTo = m_state.head.position;
    m_staleFrom = Position();
    m_dirty = true;
    wakeProducer();
}

void TransitLane::receiveHeartbeat(const Heartbeat& heartbeat) {
    const std::scoped_lock lock(m_mutex);
    if (!m_opened) {
        open();
    }
    if (heartbeat.stream.id != m_state.heartbeat.stream.id) {
        m_state.deliveries.clear();
        restartAt({heartbeat.earliest, 0});
        for (auto& [name, subscription] : m_state.subscriptions) {
            subscription.placed = false;
            subscription.furthest = {};
            subscription.needsFrom.reset();
        }
    } else if (heartbeat.scn < m_state.head.position.scn && heartbeat.time > m_state.heartbeat.time) {
        restartAt({heartbeat.scn, 0}); // The origin went back, so what is here is no longer its history.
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
                DeliveryState& delivery = m_state.deliveries[apply];
                delivery.synced = delivery.heard ? delivery.synced : kept->second;
            }
        }
    }
    try {
        updateFloor();
        updateShareFloors();
    } catch (const Error& error) {
        if (!meansDamage(error.notice()) || !recover()) {
            throw;
        }
    }
    yieldStore();
    wakeSubscribers();
}

Heartbeat TransitLane::bareHeartbeat() const {
    const Heartbeat& last = m_state.heartbeat;
    return {last.stream, last.scn, last.run, last.time, last.earliest, {}, {}, last.epoch, {}, last.skew};
}

void TransitLane::addToHeartbeat(const std::string& apply, Heartbeat& heartbeat) const {
    const auto copy = [](const auto& from, auto& to, const std::string& key) {
        if (const auto entry = from.find(key); entry != from.end()) {
            to.insert(*entry);
        }
    };
    copy(m_state.heartbeat.kept, heartbeat.kept, apply);
    copy(m_state.heartbeat.kept, heartbeat.kept, joinPointKey(apply));
    copy(m_state.heartbeat.firstCopyFor, heartbeat.firstCopyFor, apply);
    copy(m_state.heartbeat.looks, heartbeat.looks, apply);
}

/// How many chunks of the transaction after `scn` no subscriber needs. An unreported one counts as at the floor.
std::uint32_t TransitLane::partsPassed(Scn scn) const {
    const Position floor = std::max(m_state.floor.position, {scn, 0});
    Position least{scn + 1, 0};
    for (const auto& [name, subscription] : m_state.subscriptions) {
        least = std::min(least, subscription.needsFrom.value_or(floor));
    }
    least = least.scn > scn ? floor : least;
    return least.scn == scn ? least.part : 0;
}

void TransitLane::updateFloor() {
    const Scn earliest = m_state.heartbeat.earliest;
    const Scn scn =
        std::min(needed(earliest).value_or(std::max(earliest, m_state.head.position.scn)), m_state.heartbeat.scn);
    const Position wanted{scn, partsPassed(scn)};
    if (wanted < m_state.floor.position || wanted > m_state.head.position) {
        restartAt(wanted);
    } else if (wanted > m_state.floor.position) {
        m_state.base = locationOf(wanted, m_state.floor).offset;
        setFloor(m_state.base);
    }
    for (const auto& [name, subscription] : m_state.subscriptions) {
        if (m_state.floor.position < m_copyEnd && subscription.needsFrom > m_foremost.position) {
            const LaneOffset reached = locationOf(*subscription.needsFrom, m_state.floor).offset;
            m_moved = std::exchange(m_foremost, reached) != reached || m_moved;
        }
    }
}

void TransitLane::tidy(Time now) {
    m_movedAt = std::exchange(m_moved, false) ? now : m_movedAt;
    const bool moves = m_state.floor.position < m_copyEnd && now - m_movedAt < copyPatience;
    if (std::exchange(m_copyMoves, moves) && !moves) {
        wakeProducer();
    }
}

/// The foremost subscriber decides the throttling, so that a slow one holds up no other.
FlowControl TransitLane::flowControl() const {
    const std::scoped_lock lock(m_mutex);
    const std::uint64_t lead = m_state.head.bytes - std::max(m_foremost.bytes, m_state.floor.bytes);
    return {m_state.floor.position, m_copyMoves && m_state.head.position == m_copyEnd && lead >= copyLead};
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
        restartAt(empty ? header.start : Position{m_state.floor.position.scn, 0});
        if (!empty) {
            return false;
        }
    }
    if (m_budget.inMemory + chunk->bytes().size() > m_budget.memoryLimit) {
        evict(m_budget.memoryLimit / 4 * 3);
    }
    if (m_budget.inMemory + chunk->bytes().size() > m_budget.memoryLimit && m_storedTo < head) {
        persist(); // Before the chunk is taken, so that a full disk stops memory from growing.
        yieldStore();
        evict(m_budget.memoryLimit / 4 * 3);
    }
    if (header.copy) {
        const bool begins = m_copyEnd <= m_state.floor.position;
        m_moved = m_moved || begins;
        m_copyMoves = m_copyMoves || begins;
        m_copyEnd = header.end();
    }
    append({m_state.head, chunk});
    if (header.last && header.through > m_state.heartbeat.scn) {
        m_state.heartbeat.scn = header.through;
        m_state.heartbeat.run = header.run;
    }
    m_dirty = true;
    updateBudget();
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
