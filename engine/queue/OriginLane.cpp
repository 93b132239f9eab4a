#include "engine/queue/OriginLane.h"

#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Storage.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr std::uint64_t stagedInMemory = 8U << 20U;

} // namespace

OriginLane::OriginLane(LaneConfig config, QueueBudget& budget, Duration retention)
    : Lane(std::move(config), budget, true), m_retention(retention), m_newStream(randomId()), m_run(randomId()) {
    try {
        open();
    } catch (const std::exception&) {
        closeStore();
    }
}

void OriginLane::open() {
    if (m_opened) {
        return;
    }
    try {
        load();
    } catch (const Error& error) {
        throw meansDamage(error.notice()) ? Error(notices::dataDamaged(config().file)) : error;
    }
    enrolApplies();
    m_opened = true;
}

/// An apply that is new to the stream is owed what comes from now on. Since no copy can make up for users' messages, it
/// is also owed those that are still held.
void OriginLane::enrolApplies() {
    const Scn from = (config().stream.messages ? m_state.floor : m_state.head).position.scn;
    std::map<std::string, Scn> joinings;
    for (const auto& [subscriber, applies] : config().subscribers) {
        for (const std::string& apply : applies) {
            const auto [delivery, isNew] = m_state.deliveries.try_emplace(apply, DeliveryState{from});
            m_dirty = m_dirty || isNew;
            if (config().stream.messages) {
                const auto known = m_state.heartbeat.kept.find(joinPointKey(apply));
                joinings[joinPointKey(apply)] =
                    isNew || known == m_state.heartbeat.kept.end() ? delivery->second.synced : known->second;
            }
        }
    }
    m_state.heartbeat.kept = std::move(joinings);
}

std::string OriginLane::restart() {
    const std::scoped_lock lock(m_mutex);
    open();
    m_staged.clear();
    m_stagedTime.reset();
    m_staleFrom = m_state.head.position;
    if (m_commitInDoubt) { // The source is about to overwrite what the failed checkpoint points to.
        persist();
        m_commitInDoubt = false;
    }
    updateFloor();
    return m_state.checkpoint;
}

ChunkWriter::Start OriginLane::nextStart() const {
    const std::scoped_lock lock(m_mutex);
    const StreamId stream = m_state.heartbeat.stream.id;
    return {stream != 0 ? stream : m_newStream, m_state.head.position.scn, m_state.headRun, m_run};
}

void OriginLane::stage(ChunkPtr chunk) {
    const std::scoped_lock lock(m_mutex);
    m_stagedTime = m_stagedTime.value_or(chunk->header().time);
    m_staged.push_back({m_staged.empty() ? m_state.head : m_staged.back().end(), std::move(chunk)});
    m_state.noteChunk(m_staged.back().start, m_staged.back().end(), m_staged.back().chunk->header());
    // The newest stays, so that commit() always has the entry that ends the batch.
    if (m_staged.back().start.bytes - m_staged.front().start.bytes >= stagedInMemory) {
        store().write(m_staleFrom, std::span(m_staged).first(m_staged.size() - 1), nullptr);
        m_staleFrom.reset();
        m_staged.erase(m_staged.begin(), m_staged.end() - 1);
    }
}

void OriginLane::commit(const Commit& commit) {
    const std::scoped_lock lock(m_mutex);
    LaneState next = m_state;
    StreamInfo& stream = next.heartbeat.stream;
    stream = {stream.id != 0 ? stream.id : m_newStream, config().stream.origin, config().stream.capture,
              commit.encoding, config().stream.messages};
    next.checkpoint = commit.checkpoint;
    next.sourceMark = commit.sourceMark;
    next.transactions += commit.transactions;
    for (const auto& [apply, id] : commit.servedCopies) {
        next.deliveries.at(apply).servedCopy = id;
    }
    if (!m_staged.empty()) {
        next.head = m_staged.back().end();
        next.headRun = m_run;
        for (auto& [name, subscription] : next.subscriptions) {
            subscription.oldest = subscription.oldest ? subscription.oldest : m_stagedTime;
        }
    }
    m_commitInDoubt = true;
    store().write(m_staleFrom, m_staged, &next);
    m_commitInDoubt = false;
    m_staleFrom.reset();
    m_dirty = false;

    if (!m_staged.empty() && m_staged.front().start != m_state.head) {
        evict(0); // Memory must run up to the head without a hole.
    }
    m_state = std::move(next);
    for (LaneEntry& entry : m_staged) {
        append(std::move(entry));
    }
    m_storedTo = m_state.head.position;
    m_staged.clear();
    m_stagedTime.reset();
    updateFloor();
    evict(m_budget.memoryLimit);
    wakeSubscribers();
}

void OriginLane::onRewired() {
    if (m_opened) {
        enrolApplies();
        wakeSubscribers();
    }
}

std::uint64_t OriginLane::askToLook(bool urgent) {
    const std::scoped_lock lock(m_mutex);
    ++m_asked;
    if (urgent) {
        m_urgent = m_asked.load();
    }
    wakeProducer();
    return m_asked;
}

void OriginLane::setRetention(Duration retention) {
    const std::scoped_lock lock(m_mutex);
    m_retention = retention;
    m_nextExpiry = {};
}

void OriginLane::keepArchiveFor(const std::string& element, bool needed) {
    const std::scoped_lock lock(m_mutex);
    if (needed) {
        m_archiveUsers.insert(element);
    } else {
        m_archiveUsers.erase(element);
    }
}

void OriginLane::publishHeartbeat(Time time, std::uint64_t ticket) {
    const std::scoped_lock lock(m_mutex);
    m_answered = ticket;
    m_state.heartbeat.time = time;
    wakeSubscribers();
}

Heartbeat OriginLane::bareHeartbeat() const {
    Heartbeat heartbeat{m_state.heartbeat.stream, m_state.head.position.scn, m_state.headRun, m_state.heartbeat.time,
                        m_state.base.position.scn};
    heartbeat.epoch = m_state.heartbeat.epoch;
    return heartbeat;
}

void OriginLane::addToHeartbeat(const std::string& apply, Heartbeat& heartbeat) const {
    if (const auto joining = m_state.heartbeat.kept.find(joinPointKey(apply));
        joining != m_state.heartbeat.kept.end()) {
        heartbeat.kept.insert(*joining);
    }
    const auto found = m_state.deliveries.find(apply);
    if (found == m_state.deliveries.end()) {
        return;
    }
    const DeliveryState& delivery = found->second;
    heartbeat.kept[apply] = delivery.synced;
    if (delivery.look.first != 0 && (config().stream.messages || hasLooked(delivery.look.second))) {
        heartbeat.looks[apply] = delivery.look.first;
    }
    if (delivery.servedCopy == heartbeat.stream.id && delivery.synced == 0 && heartbeat.earliest == 0) {
        heartbeat.firstCopyFor.insert(apply);
    }
}

/// The floor can also move back into the archive, for a target that was restored from a backup.
void OriginLane::updateFloor() {
    // Users' messages wait for a first subscriber.
    const LaneOffset& unwanted = config().stream.messages && m_state.deliveries.empty() ? m_state.floor : m_state.head;
    const Position wanted{needed(m_state.base.position.scn).value_or(unwanted.position.scn), 0};
    setFloor(wanted == m_state.floor.position ? m_state.floor : locationOf(wanted, m_state.base).offset);
}

void OriginLane::onAcknowledged() {
    for (auto& [apply, delivery] : m_state.deliveries) {
        const bool looks = delivery.heard && delivery.heard->look != delivery.look.first;
        if (looks) {
            delivery.look = {delivery.heard->look, ++m_asked};
            wakeSubscribers();
        }
        if (looks || (delivery.heard && delivery.heard->copy)) {
            wakeProducer();
        }
    }
}

void OriginLane::setHolds(std::map<std::string, Duration> holds, std::function<void(const std::string& apply)> onEnd) {
    const std::scoped_lock lock(m_mutex);
    m_holds = std::move(holds);
    m_onHoldEnded = std::move(onEnd);
}

/// Moves the base past the overdue applies. An apply behind the base holds nothing, and finds out that it needs a copy.
void OriginLane::endHolds(Time now) {
    const Scn floor = m_state.floor.position.scn;
    const Time oldest = m_holds.empty() ? now : locationOf(m_state.floor.position, m_state.floor).time.value_or(now);
    std::vector<std::string> overdue;
    Scn next = m_state.head.position.scn;
    for (const auto& [apply, delivery] : m_state.deliveries) {
        const auto hold = m_holds.find(apply);
        if (delivery.synced < floor) {
            continue;
        }
        // An apply that has stopped at an error may stand inside the floor's chunk.
        if (hold != m_holds.end() && now - oldest > hold->second &&
            locationOf({delivery.synced, 0}, m_state.floor).offset == m_state.floor) {
            overdue.push_back(apply);
        } else {
            next = std::min(next, delivery.synced);
        }
    }
    if (const LaneOffset base = overdue.empty() ? m_state.floor : locationOf({next, 0}, m_state.floor).offset;
        base.position.scn > floor) {
        m_state.base = base;
        setFloor(base);
        std::for_each(overdue.begin(), overdue.end(), m_onHoldEnded);
        wakeSubscribers();
    }
}

void OriginLane::tidy(Time now) {
    updateFloor(); // An apply may have left.
    endHolds(now);
    const std::uint64_t used = m_budget.held + m_budget.archived;
    const std::uint64_t excess = used - std::min(used, m_budget.sizeLimit.load());
    if (m_state.base == m_state.floor || (excess == 0 && now < m_nextExpiry)) {
        return;
    }
    m_nextExpiry = now + std::min<Duration>(m_retention / 4, std::chrono::seconds(10));
    const LaneOffset base = store().firstToKeep(
        m_state.base, m_state.floor, m_archiveUsers.empty() ? now - m_retention : Time(), m_state.base.bytes + excess);
    m_dirty = m_dirty || base != m_state.base;
    m_state.base = base;
    updateBudget();
}

void OriginLane::rewind(Scn scn) {
    const std::scoped_lock lock(m_mutex);
    open();
    if (scn < m_state.base.position.scn || scn > m_state.head.position.scn) {
        throw Error(notices::rewindOutOfRange(config().stream.capture, scn, m_state.base.position.scn,
                                              m_state.head.position.scn));
    }
    m_state.heartbeat.epoch = randomId();
    for (auto& [apply, delivery] : m_state.deliveries) {
        delivery.synced = std::min(delivery.synced, scn);
        delivery.heard.reset();
    }
    updateFloor();
    updateShareFloors();
    if (m_state.heartbeat.stream.id != 0) {
        persist();
    }
    wakeSubscribers();
}

OriginLane::CopyRequests OriginLane::copyRequests() const {
    const std::scoped_lock lock(m_mutex);
    CopyRequests requests;
    for (const auto& [apply, delivery] : m_state.deliveries) {
        requests.everyoneHeard = requests.everyoneHeard && delivery.heard;
        if (delivery.heard && delivery.heard->copy && delivery.heard->copy->id != delivery.servedCopy) {
            requests.open[apply] = *delivery.heard->copy;
        }
    }
    return requests;
}

OriginLane::Totals OriginLane::totals() const {
    const std::scoped_lock lock(m_mutex);
    return {m_state.head.position.scn, m_state.headRun,    m_state.transactions,
            m_state.head.messages,     m_state.sourceMark, m_state.head.bytes};
}

std::vector<ChunkPtr> OriginLane::readArchive(Position from, std::size_t maxBytes) {
    const std::scoped_lock lock(m_mutex);
    open();
    const Position start = locationOf(from, m_state.base).offset.position;
    return start < m_state.head.position ? store().read(start, m_state.head.position, maxBytes)
                                         : std::vector<ChunkPtr>();
}

} // namespace redoweave
