#include "engine/queue/Lane.h"

#include "engine/base/notices/Storage.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

/// A process keeps the files of at most this many transit lanes open. A centre has such a lane for each origin.
constexpr int mostOpenStores = 64;
/// When all those places are taken, a store gives up its own after this long without use.
constexpr Duration storeLinger = 2s;
/// A lane without a place opens its file this seldom, unless memory is short. A kill then forgets more of the counts.
constexpr Duration crowdedPeriod = 30s;

std::atomic<int>& openTransitStores() {
    static std::atomic<int> count = 0;
    return count;
}

/// The memory that an entry takes. The overhead matters for small chunks.
std::uint64_t footprint(const LaneEntry& entry) {
    return entry.chunk->bytes().size() + sizeof(Chunk) + sizeof(LaneEntry);
}

} // namespace

bool meansDamage(const Notice& notice) {
    return notice.nature() == Nature::Lasting && !notices::formatTooNew.matches(notice);
}

Lane::Lane(LaneConfig config, QueueBudget& budget, bool synced)
    : m_budget(budget), m_config(std::move(config)), m_synced(synced) {
    m_state.heartbeat.stream = m_config.stream;
    m_state.rules = m_config.rules;
    for (const auto& [subscriber, applies] : m_config.subscribers) {
        m_state.subscriptions[subscriber];
    }
}

Lane::~Lane() {
    closeStore();
    while (!m_memory.empty()) {
        dropOldestFromMemory();
    }
    m_budget.held -= m_held;
    m_budget.archived -= m_archived;
    m_budget.split -= m_split;
}

template <typename Action>
void Lane::guarded(const Action& action) {
    const std::scoped_lock lock(m_mutex);
    try {
        action();
    } catch (const Error& error) {
        if (!meansDamage(error.notice())) {
            throw;
        }
        if (!recover()) {
            throw Error(notices::dataDamaged(m_config.file));
        }
    }
    yieldStore();
}

LaneStore& Lane::store() {
    if (!m_store) {
        m_store.emplace(m_config.file, m_synced);
        openTransitStores() += m_synced ? 0 : 1;
    }
    m_storeUsedAt = Steady::now();
    return *m_store;
}

void Lane::closeStore() {
    openTransitStores() -= m_store && !m_synced ? 1 : 0;
    m_store.reset();
}

void Lane::yieldStore() {
    if (m_store && !m_synced &&
        openTransitStores() > (Steady::now() - m_storeUsedAt > storeLinger ? mostOpenStores - 1 : mostOpenStores)) {
        closeStore();
    }
}

void Lane::load() {
    std::optional<LaneState> stored = std::filesystem::exists(m_config.file) ? store().load() : std::nullopt;
    if (!stored) {
        return;
    }
    m_state = std::move(*stored);
    m_state.heartbeat.stream.messages = m_config.stream.messages;
    m_storedTo = m_state.head.position;
    m_staleFrom = m_storedTo;
    fitToSubscribers();
    updateBudget();
}

void Lane::fitToSubscribers() {
    std::erase_if(m_state.subscriptions,
                  [&](const auto& entry) { return !m_config.subscribers.contains(entry.first); });
    std::set<std::string> reached;
    for (const auto& [subscriber, applies] : m_config.subscribers) {
        m_state.subscriptions.try_emplace(subscriber, Subscription{m_state.head, m_state.head.position});
        reached.insert(applies.begin(), applies.end());
    }
    std::erase_if(m_state.deliveries, [&](const auto& entry) { return !reached.contains(entry.first); });
}

void Lane::rewire(Subscribers subscribers) {
    const std::scoped_lock lock(m_mutex);
    if (subscribers == m_config.subscribers) {
        return;
    }
    m_config.subscribers = std::move(subscribers);
    fitToSubscribers();
    std::erase_if(m_subscribers, [&](const auto& entry) { return !m_config.subscribers.contains(entry.first); });
    m_dirty = true;
    onRewired();
}

void Lane::split(const Subscribers& shares) {
    guarded([&] {
        m_shares.clear();
        for (const auto& [propagation, applies] : shares) {
            m_shares[propagation].applies = applies;
        }
        updateShareFloors();
        wakeProducer();
    });
}

bool Lane::isSplit(const std::string& apply) const {
    return std::ranges::any_of(m_shares, [&](const auto& share) { return share.second.applies.contains(apply); });
}

std::optional<Scn> Lane::needed(Scn earliest, const std::function<bool(const std::string&)>& counts) const {
    std::optional<Scn> least;
    for (const auto& [apply, delivery] : m_state.deliveries) {
        if (delivery.synced >= earliest && (!counts || counts(apply))) {
            least = std::min(least.value_or(delivery.synced), delivery.synced);
        }
    }
    return least;
}

void Lane::updateShareFloors() {
    const auto floorOf = [&](const std::function<bool(const std::string&)>& counts) {
        const std::optional<Scn> scn = needed(m_state.floor.position.scn, counts);
        return scn ? std::optional(locationOf({*scn, 0}, m_state.floor).offset) : std::nullopt;
    };
    for (auto& entry : m_shares) {
        entry.second.floor = floorOf([&](const std::string& apply) { return entry.second.applies.contains(apply); });
    }
    m_sharedFloor =
        m_shares.empty() ? std::nullopt : floorOf([&](const std::string& apply) { return !isSplit(apply); });
    updateBudget();
}

LaneOffset Lane::heldFrom(const std::optional<LaneOffset>& floor) const {
    const LaneOffset& from = !floor ? m_state.head : floor->bytes < m_state.floor.bytes ? m_state.floor : *floor;
    return {{}, m_state.head.messages - from.messages, m_state.head.bytes - from.bytes};
}

void Lane::watchAsSubscriber(const std::string& subscriber, SignalPtr signal) {
    const std::scoped_lock lock(m_mutex);
    m_subscribers[subscriber] = std::move(signal);
}

void Lane::watchAsProducer(SignalPtr signal) {
    const std::scoped_lock lock(m_mutex);
    m_producer = std::move(signal);
}

Heartbeat Lane::heartbeat() const {
    const std::scoped_lock lock(m_mutex);
    Heartbeat heartbeat = bareHeartbeat();
    for (const auto& [subscriber, applies] : m_config.subscribers) {
        std::ranges::for_each(applies, [&](const std::string& apply) { addToHeartbeat(apply, heartbeat); });
    }
    return heartbeat;
}

Heartbeat Lane::heartbeatFor(const std::string& subscriber) const {
    const std::scoped_lock lock(m_mutex);
    Heartbeat heartbeat = bareHeartbeat();
    for (const std::string& apply : m_config.subscribers.at(subscriber)) {
        addToHeartbeat(apply, heartbeat);
    }
    return heartbeat;
}

StreamId Lane::streamId() const {
    const std::scoped_lock lock(m_mutex);
    return m_state.heartbeat.stream.id;
}

Position Lane::head() const {
    const std::scoped_lock lock(m_mutex);
    return m_state.head.position;
}

std::deque<LaneEntry>::const_iterator Lane::inMemory(Position position) const {
    const auto after =
        std::upper_bound(m_memory.begin(), m_memory.end(), position,
                         [](Position left, const LaneEntry& right) { return left < right.start.position; });
    return after == m_memory.begin() ? m_memory.end() : std::prev(after);
}

ChunkLocation Lane::locationOf(Position position, const LaneOffset& lowest) {
    position = std::max(position, lowest.position);
    if (position >= m_state.head.position) {
        return {m_state.head, std::nullopt};
    }
    const auto entry = inMemory(position);
    return entry != m_memory.end() ? ChunkLocation{entry->start, entry->chunk->header().time} : store().find(position);
}

std::vector<ChunkPtr> Lane::read(StreamId stream, Position from, std::size_t maxBytes) {
    std::vector<ChunkPtr> chunks;
    guarded([&] {
        if (stream != m_state.heartbeat.stream.id || from < m_state.floor.position || from >= m_state.head.position) {
            return;
        }
        auto entry = inMemory(from);
        if (entry == m_memory.end()) {
            const Position to = m_memory.empty() ? m_state.head.position : m_memory.front().start.position;
            chunks = store().read(store().find(from).offset.position, to, maxBytes);
        }
        for (std::size_t bytes = 0; entry != m_memory.end() && (chunks.empty() || bytes < maxBytes); ++entry) {
            chunks.push_back(entry->chunk);
            bytes += entry->chunk->bytes().size();
        }
    });
    return chunks;
}

void Lane::countSent(const std::string& subscriber, const ChunkHeader& sent) {
    const std::scoped_lock lock(m_mutex);
    if (Subscription& subscription = m_state.subscriptions.at(subscriber); sent.end() > subscription.furthest) {
        subscription.taken += sent.messages;
        subscription.furthest = sent.end();
        m_dirty = true;
    }
}

void Lane::moveTo(const std::string& subscriber, Position position, Position needsFrom) {
    guarded([&] {
        Subscription& subscription = m_state.subscriptions.at(subscriber);
        // Acknowledgements move the floor between transactions. `needsFrom` moves it only inside a copy.
        if (std::exchange(subscription.needsFrom, needsFrom) != needsFrom &&
            (needsFrom.part > 0 || m_state.floor.position.part > 0)) {
            updateFloor();
            updateShareFloors();
            onAcknowledged();
        }
        if (subscription.placed && subscription.at.position == position) {
            return;
        }
        const ChunkLocation location = locationOf(position, m_state.floor);

        m_dirty = m_dirty || !subscription.placed || subscription.at != location.offset;

        subscription.at = location.offset;
        subscription.oldest = location.time;
        subscription.placed = true;
    });
}

void Lane::acknowledge(StreamId stream, const std::map<std::string, Acknowledgement>& applies) {
    guarded([&] {
        bool news = false;
        for (const auto& [apply, acknowledgement] : applies) {
            const auto delivery = m_state.deliveries.find(apply);
            if (stream == m_state.heartbeat.stream.id && delivery != m_state.deliveries.end() &&
                acknowledgement.epoch == m_state.heartbeat.epoch && delivery->second.heard != acknowledgement) {
                delivery->second.heard = acknowledgement;
                delivery->second.synced = acknowledgement.synced;
                news = true;
            }
        }
        if (news) {
            m_dirty = true;
            updateFloor();
            updateShareFloors();
            onAcknowledged();
        }
    });
}

std::optional<Acknowledgement> Lane::heardFrom(const std::string& apply) const {
    const std::scoped_lock lock(m_mutex);
    return entryOrDefault(m_state.deliveries, apply).heard;
}

void Lane::append(LaneEntry entry) {
    for (auto& [name, subscription] : m_state.subscriptions) {
        subscription.oldest = subscription.oldest.value_or(entry.chunk->header().time);
    }
    m_state.head = entry.end();
    m_state.noteChunk(entry.start, entry.end(), entry.chunk->header());
    if (entry.chunk->header().last) {
        m_state.headRun = entry.chunk->header().run;
    }
    m_budget.inMemory += footprint(entry);
    m_memory.push_back(std::move(entry));
}

void Lane::dropOldestFromMemory() {
    m_budget.inMemory -= footprint(m_memory.front());
    m_memory.pop_front();
}

void Lane::evict(std::uint64_t limit) {
    while (!m_memory.empty() && m_budget.inMemory > limit && m_memory.front().start.position < m_storedTo) {
        dropOldestFromMemory();
    }
}

void Lane::setFloor(const LaneOffset& floor) {
    if (floor.position < m_state.floor.position) {
        m_trimmedTo.reset();
        wakeSubscribers();
    }
    m_dirty = m_dirty || floor != m_state.floor;
    m_state.floor = floor;
    while (!m_memory.empty() &&
           (m_memory.front().start.position < floor.position || floor.position == m_state.head.position)) {
        dropOldestFromMemory();
    }
    updateBudget();
}

void Lane::updateBudget() {
    // Unsigned arithmetic wraps, so adding the difference also subtracts.
    const std::uint64_t held = heldFrom(sharedFloor()).bytes;
    const std::uint64_t split = heldFrom(m_state.floor).bytes - held;
    const std::uint64_t archived = m_state.floor.bytes - m_state.base.bytes;
    m_budget.held += held - std::exchange(m_held, held);
    m_budget.archived += archived - std::exchange(m_archived, archived);
    m_budget.split += split - std::exchange(m_split, split);
}

bool Lane::isFull() const {
    // A transaction that has begun, and a stream with nothing queued, must get through, or nothing could drain.
    return m_state.head.position.part == 0 && ((m_budget.held >= m_budget.sizeLimit && m_held > 0) ||
                                               (m_budget.split >= m_budget.splitLimit && m_split > 0));
}

bool Lane::full() const {
    const std::scoped_lock lock(m_mutex);
    return isFull();
}

SubscriberStatus Lane::statusOf(const std::string& subscriber, Time now) const {
    const std::scoped_lock lock(m_mutex);
    const Subscription& subscription = m_state.subscriptions.at(subscriber);
    const LaneOffset& from = subscription.at.position < m_state.floor.position ? m_state.floor : subscription.at;
    Backlog backlog{m_state.head.messages - from.messages, m_state.head.bytes - from.bytes};
    std::optional<Time> oldest = subscription.oldest;
    std::uint64_t front = from.bytes;
    const std::set<std::string>& behind = m_config.subscribers.at(subscriber);
    for (const CopySpan& copy : m_state.copies) {
        const LaneOffset& start = copy.start.bytes > from.bytes ? copy.start : from;
        const LaneOffset& end = copy.end.bytes < m_state.head.bytes ? copy.end : m_state.head;
        if (start.bytes < end.bytes &&
            std::ranges::none_of(copy.applies, [&](const std::string& apply) { return behind.contains(apply); })) {
            backlog.messages -= end.messages - start.messages;
            backlog.bytes -= end.bytes - start.bytes;
            oldest = start.bytes == front ? copy.next : oldest;
            front = start.bytes == front ? end.bytes : front;
        }
    }
    if (backlog.messages > 0 && oldest) {
        backlog.lagSeconds = std::max(0.0, seconds(now - m_state.heartbeat.skew - *oldest));
    }
    return {backlog, subscription.taken, {static_cast<double>(from.messages), static_cast<double>(from.bytes)}};
}

void Lane::addTo(QueueStatus& status, std::map<std::string, QueueStatus>& splits) const {
    const std::scoped_lock lock(m_mutex);
    const std::uint64_t inMemory = m_memory.empty() ? 0 : heldFrom(m_memory.front().start).messages;
    const auto add = [&](QueueStatus& to, const std::optional<LaneOffset>& floor, const auto& counts) {
        const LaneOffset held = heldFrom(floor);
        to.messages += held.messages;
        to.bytes += held.bytes;
        to.spilled += held.messages - std::min(held.messages, inMemory);
        const auto holds = [&](const std::string& apply) {
            const auto delivery = m_state.deliveries.find(apply);
            return delivery != m_state.deliveries.end() && delivery->second.synced >= m_state.floor.position.scn &&
                   Position{delivery->second.synced, 0} < m_state.head.position && counts(apply);
        };
        for (const auto& [subscriber, applies] : m_config.subscribers) {
            if (held.bytes > 0 && std::ranges::any_of(applies, holds)) {
                appendOnce(to.heldBy, subscriber);
            }
        }
    };
    add(status, sharedFloor(), [&](const std::string& apply) { return !isSplit(apply); });
    for (const auto& entry : m_shares) {
        add(splits[entry.first], entry.second.floor,
            [&](const std::string& apply) { return entry.second.applies.contains(apply); });
    }
}

std::pair<Position, std::map<std::string, Scn>> Lane::holdings() const {
    const std::scoped_lock lock(m_mutex);
    std::map<std::string, Scn> holders;
    for (const auto& entry : m_config.subscribers) {
        if (const std::optional<Scn> scn = needed(
                m_state.floor.position.scn, [&](const std::string& apply) { return entry.second.contains(apply); })) {
            holders[entry.first] = *scn;
        }
    }
    return {m_state.floor.position, std::move(holders)};
}

std::pair<Scn, std::uint64_t> Lane::owedTo(const std::string& apply, Scn applied) {
    std::pair<Scn, std::uint64_t> owed;
    guarded([&] {
        const std::optional<Scn> from =
            apply.empty()
                ? m_state.floor.position.scn
                : needed(m_state.floor.position.scn, [&](const std::string& other) { return other == apply; });
        owed.first = std::max(from.value_or(m_state.head.position.scn), applied);
        owed.second = heldFrom(locationOf({owed.first, 0}, m_state.floor).offset).messages;
    });
    return owed;
}

void Lane::persist() {
    const auto first = std::partition_point(m_memory.begin(), m_memory.end(),
                                            [&](const LaneEntry& entry) { return entry.start.position < m_storedTo; });
    const std::vector<LaneEntry> entries(first, m_memory.end());
    store().write(m_staleFrom, entries, &m_state);
    m_staleFrom.reset();
    m_storedTo = m_state.head.position;
    m_dirty = false;
}

/// Stores the state without the chunks, which are about to be acknowledged. After a crash the origin sends them again.
void Lane::persistAsEmpty() {
    LaneState empty = m_state;
    empty.head = empty.base = empty.floor;
    empty.headRun = 0;
    for (auto& [name, subscription] : empty.subscriptions) {
        subscription.at = empty.floor;
        subscription.oldest.reset();
    }
    store().write(m_staleFrom, {}, &empty);
    m_staleFrom.reset();
    m_dirty = true;
}

bool Lane::maintain(Time now, bool last) {
    bool more = false;
    guarded([&] {
        if (m_state.heartbeat.stream.id == 0) {
            return;
        }
        tidy(now);
        updateShareFloors();
        const bool flows = std::exchange(m_lastFloor, m_state.floor.position) < m_state.floor.position || drains();
        const bool memoryIsShort = !m_memory.empty() && m_budget.inMemory > m_budget.memoryLimit / 4 * 3;
        if (!m_synced && !m_store && openTransitStores() >= mostOpenStores && !last &&
            Steady::now() - m_storeUsedAt < crowdedPeriod && !(memoryIsShort && !flows)) {
            return;
        }
        if (flows && !m_synced && m_storedTo <= m_state.floor.position && m_state.floor != m_state.head) {
            persistAsEmpty();
        } else if (m_dirty) {
            persist();
        }
        // Leaves room, so that a lane which only waits does not make the busy ones spill.
        evict(m_budget.memoryLimit / 4 * 3);
        if (m_trimmedTo != m_state.base.position) {
            more = store().trim(m_state.base.position);
            m_trimmedTo = more ? std::nullopt : std::optional(m_state.base.position);
        }
    });
    return more;
}

void Lane::wakeSubscribers() {
    for (const auto& [subscriber, signal] : m_subscribers) {
        signal->raise();
    }
}

void Lane::wakeProducer() {
    if (m_producer) {
        m_producer->raise();
    }
}

} // namespace redoweave
