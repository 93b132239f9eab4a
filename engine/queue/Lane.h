#pragma once

#include "engine/api/Snapshot.h"
#include "engine/base/Signal.h"
#include "engine/queue/LaneStore.h"
#include "engine/topology/Topology.h"

#include <atomic>
#include <deque>
#include <functional>
#include <set>

namespace redoweave {

/// A queue's limits and usage in bytes, shared by its lanes.
struct QueueBudget {
    std::string queue;
    std::atomic<std::uint64_t> memoryLimit;
    std::atomic<std::uint64_t> sizeLimit;
    std::atomic<std::uint64_t> splitLimit = UINT64_MAX;
    std::atomic<std::uint64_t> inMemory = 0;
    std::atomic<std::uint64_t> held = 0;
    std::atomic<std::uint64_t> archived = 0;
    std::atomic<std::uint64_t> split = 0; ///< Held for split propagations alone, and not counted in `held`.
};

/// Each subscriber, and the applies that the stream reaches through it.
using Subscribers = std::map<std::string, std::set<std::string>>;

struct LaneConfig {
    std::filesystem::path file;
    StreamInfo stream; ///< Gives the origin and capture; the id is in the stored state.
    Subscribers subscribers;
    std::uint64_t rules = 0; ///< A hash of the rules of the propagations that fill the lane.
};

struct SubscriberStatus {
    Backlog backlog;
    std::uint64_t taken = 0;
    Rate behind; ///< The lane's running totals at the subscriber's position.
};

/// One stream's chunks in one queue, as subscribers see them. OriginLane and TransitLane add the two ways to fill one.
/// Thread-safe; a call may block on the lane's file. The QueueBudget must outlive the lane.
///
/// The chunks from the *floor* to the *head* are held until every apply downstream has acknowledged them. The newest
/// are in memory, without a hole up to the head; the rest are on disk. A crash restores the stored LaneState.
class Lane {
public:
    virtual ~Lane();

    /// Constant, except that rewire() replaces the subscribers.
    [[nodiscard]] const LaneConfig& config() const { return m_config; }
    void rewire(Subscribers subscribers);
    /// Accounts the chunks that only the applies behind these propagations need against the split limit, in one share
    /// for each propagation. No chunk moves, and nothing is stored.
    void split(const Subscribers& shares);
    [[nodiscard]] const std::string& queueName() const { return m_budget.queue; }
    /// Has `signal` raised when there is a new chunk or heartbeat.
    void watchAsSubscriber(const std::string& subscriber, SignalPtr signal);
    /// Has `signal` raised when the producer has something to react to: an acknowledgement, a request, or room.
    void watchAsProducer(SignalPtr signal);

    [[nodiscard]] Heartbeat heartbeat() const;
    /// The same, but naming only the applies behind one subscriber.
    [[nodiscard]] Heartbeat heartbeatFor(const std::string& subscriber) const;
    [[nodiscard]] StreamId streamId() const;
    [[nodiscard]] Position head() const;
    /// The chunks from the one that contains `from`: at least one, then up to `maxBytes`. Empty if `from` is not held.
    std::vector<ChunkPtr> read(StreamId stream, Position from, std::size_t maxBytes);
    /// Records a subscriber's position, and the earliest position that it may still ask for.
    void moveTo(const std::string& subscriber, Position position, Position needsFrom);
    /// Adds a chunk's messages to the subscriber's total. A chunk that is sent again is not counted again.
    void countSent(const std::string& subscriber, const ChunkHeader& sent);
    void acknowledge(StreamId stream, const std::map<std::string, Acknowledgement>& applies);

    /// An apply's last acknowledgement of the present stream since this process started.
    [[nodiscard]] std::optional<Acknowledgement> heardFrom(const std::string& apply) const;

    /// Whether the producer must wait before it begins another transaction.
    [[nodiscard]] bool full() const;
    [[nodiscard]] SubscriberStatus statusOf(const std::string& subscriber, Time now) const;
    /// Adds the figures of the split shares to `splits`, by propagation, and all others to `status`.
    void addTo(QueueStatus& status, std::map<std::string, QueueStatus>& splits) const;
    /// The floor, and for each subscriber the SCN after which messages are held for the applies behind it.
    [[nodiscard]] std::pair<Position, std::map<std::string, Scn>> holdings() const;
    /// The SCN after which messages are held for an apply that has reached at least `applied`, and their number. With
    /// an empty `apply`, all that the lane holds.
    std::pair<Scn, std::uint64_t> owedTo(const std::string& apply, Scn applied);

    /// Stores what has changed and deletes some unneeded chunks. Call it regularly. Returns whether more is left to do.
    /// A transit lane that finds no place among the process's open files puts that off, unless it is the `last` call.
    bool maintain(Time now, bool last = false);

protected:
    Lane(LaneConfig config, QueueBudget& budget, bool synced);

    // The rest is called with m_mutex held.

    virtual void updateFloor() = 0; ///< Moves the floor to the position of the slowest apply.
    virtual void onRewired() {}
    virtual void tidy(Time /*now*/) {} ///< Called at the start of each maintain().
    /// Whether the held chunks are being consumed, even if the floor has not moved since the last maintain().
    [[nodiscard]] virtual bool drains() const { return false; }
    /// Called when the store turns out to be damaged. Returns whether the lane has recovered.
    virtual bool recover() { return false; }
    /// The heartbeat, apart from what it says of each apply.
    [[nodiscard]] virtual Heartbeat bareHeartbeat() const = 0;
    virtual void addToHeartbeat(const std::string& apply, Heartbeat& heartbeat) const = 0;
    virtual void onAcknowledged() = 0;

    void load(); ///< Reads the stored state, if there is one, and fits it to the subscribers.
    LaneStore& store();
    void closeStore();
    /// Closes a transit lane's store if the process has too many open. Call it after the last use of store().
    void yieldStore();
    void persist();               ///< Writes the state, and the chunks that are only in memory.
    void append(LaneEntry entry); ///< Adds a chunk in memory and advances the head.
    /// Drops stored chunks from memory until the queue has at most `limit` bytes there, or this lane has none to drop.
    void evict(std::uint64_t limit);
    void setFloor(const LaneOffset& floor);
    /// The start of the chunk that contains `position`, after clamping that between `lowest` and the head.
    ChunkLocation locationOf(Position position, const LaneOffset& lowest);
    /// The lowest SCN that any apply has synced, ignoring those that are behind `earliest` or that `counts` refuses.
    [[nodiscard]] std::optional<Scn> needed(Scn earliest,
                                            const std::function<bool(const std::string&)>& counts = {}) const;
    void updateShareFloors(); ///< Call it after updateFloor().
    [[nodiscard]] bool isFull() const;
    void updateBudget();
    void wakeSubscribers();
    void wakeProducer();

    mutable std::mutex m_mutex;
    QueueBudget& m_budget;
    LaneState m_state;
    bool m_dirty = false;
    Position m_storedTo;                 ///< The chunks from here to the head are only in memory.
    std::optional<Position> m_staleFrom; ///< The next write must delete the stored chunks from here on.

private:
    struct Share {
        std::set<std::string> applies;
        std::optional<LaneOffset> floor; ///< Absent if nothing is held for these applies.
    };

    [[nodiscard]] bool isSplit(const std::string& apply) const;
    /// The totals from `floor` to the head.
    [[nodiscard]] LaneOffset heldFrom(const std::optional<LaneOffset>& floor) const;
    [[nodiscard]] std::optional<LaneOffset> sharedFloor() const {
        return m_shares.empty() ? m_state.floor : m_sharedFloor;
    }
    [[nodiscard]] std::deque<LaneEntry>::const_iterator inMemory(Position position) const;
    void fitToSubscribers();
    void persistAsEmpty();
    void dropOldestFromMemory();
    template <typename Action>
    void guarded(const Action& action);

    LaneConfig m_config;
    bool m_synced;
    std::optional<LaneStore> m_store;
    Steady::time_point m_storeUsedAt;
    std::deque<LaneEntry> m_memory; ///< Ends at the head.
    std::optional<Position> m_trimmedTo;
    Position m_lastFloor; ///< The floor at the last maintain().
    std::uint64_t m_held = 0;
    std::uint64_t m_archived = 0;
    std::uint64_t m_split = 0;
    std::map<std::string, Share> m_shares;
    std::optional<LaneOffset> m_sharedFloor; ///< The floor of the applies that are in no share.
    std::map<std::string, SignalPtr> m_subscribers;
    SignalPtr m_producer;
};

/// Whether a notice says that a store's content is bad, as against its disk being full or away.
bool meansDamage(const Notice& notice);

} // namespace redoweave
