#pragma once

#include "engine/model/Snapshot.h"
#include "engine/queue/LaneStore.h"
#include "engine/support/Signal.h"
#include "engine/topology/Topology.h"

#include <atomic>
#include <deque>
#include <functional>
#include <set>

namespace redoweave {

/// What the lanes of one queue share.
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
    StreamInfo stream; ///< Its origin and capture.
    Subscribers subscribers;
    std::uint64_t rules = 0; ///< A hash of the rules of the propagations that fill it.
};

struct SubscriberStatus {
    Backlog backlog;
    std::uint64_t taken = 0;
    Rate behind; ///< The totals of all that lies before its position.
};

/// One stream's messages in one queue. The newest chunks are in memory; the rest are on disk. A chunk stays until
/// every apply downstream has acknowledged it. Thread-safe.
///
/// This is the side that subscribers see. OriginLane and TransitLane add the two ways of filling one.
class Lane {
public:
    virtual ~Lane();
    Lane(const Lane&) = delete;
    Lane& operator=(const Lane&) = delete;

    /// Only rewire() changes it, and only its subscribers.
    [[nodiscard]] const LaneConfig& config() const { return m_config; }
    void rewire(Subscribers subscribers);
    /// Keeps what the applies behind each of these propagations need in a share of its own. The chunks stay where they
    /// are: only which queue they count in, and so which limit they meet, changes. Nothing is stored for it.
    void split(const Subscribers& shares);
    [[nodiscard]] const std::string& queueName() const { return m_budget.queue; }
    /// Raised when there is a new chunk or heartbeat.
    void watchAsSubscriber(const std::string& subscriber, SignalPtr signal);
    /// Raised when the way back has news for the producer.
    void watchAsProducer(SignalPtr signal);

    [[nodiscard]] Heartbeat heartbeat() const;
    [[nodiscard]] Position head() const;
    /// The chunks from the one that holds `from`: one at least, then up to `maxBytes`. None if it does not have it.
    std::vector<ChunkPtr> read(StreamId stream, Position from, std::size_t maxBytes);
    /// Records how far a subscriber has come, and from where it may yet ask for chunks.
    void moveTo(const std::string& subscriber, Position position, Position needsFrom);
    /// Adds a chunk that a subscriber has passed on to its count, unless it has done so before.
    void countSent(const std::string& subscriber, const ChunkHeader& sent);
    void acknowledge(StreamId stream, const std::map<std::string, Acknowledgement>& applies);

    /// What an apply has said last in this run, of the present stream.
    [[nodiscard]] std::optional<Acknowledgement> heardFrom(const std::string& apply) const;

    /// Whether its producer must wait before it begins another transaction.
    [[nodiscard]] bool full() const;
    [[nodiscard]] SubscriberStatus statusOf(const std::string& subscriber, Time now) const;
    /// Adds its shares to `splits`, by propagation, and the rest to `status`.
    void addTo(QueueStatus& status, std::map<std::string, QueueStatus>& splits) const;
    /// Where the messages that it holds begin, and for each subscriber the SCN after which they stay for that.
    [[nodiscard]] std::pair<Position, std::map<std::string, Scn>> holdings() const;
    /// The SCN after which it keeps messages for an apply that has come at least to `applied`, and how many. Without an
    /// apply, all that it holds.
    std::pair<Scn, std::uint64_t> owedTo(const std::string& apply, Scn applied);

    /// Stores what has changed and deletes some of what is no longer needed. Returns whether there is more to do.
    bool maintain(Time now);

protected:
    Lane(LaneConfig config, QueueBudget& budget, bool synced);

    // The rest is called with m_mutex held.

    /// Moves the floor to where the applies have come.
    virtual void settle() = 0;
    virtual void onRewired() {}
    /// Called before each maintain().
    virtual void tidy(Time /*now*/) {}
    /// Whether what it holds is being taken, even if the floor has not moved since the last maintain().
    [[nodiscard]] virtual bool drains() const { return false; }
    /// Called when the store turns out to be damaged. Returns whether that has been dealt with.
    virtual bool recover() { return false; }
    [[nodiscard]] virtual Heartbeat currentHeartbeat() const = 0;
    virtual void onAcknowledged() = 0;

    /// Reads the stored state, if there is one, and fits it to the subscribers.
    void load();
    LaneStore& store();
    void closeStore() { m_store.reset(); }
    /// Writes the chunks that are only in memory, and the state.
    void persist();
    /// Moves the head over `entry`.
    void append(LaneEntry entry);
    /// Drops stored chunks from memory until the queue has `limit` bytes there, or this lane none.
    void evict(std::uint64_t limit);
    void setFloor(const Mark& floor);
    /// Where `position` is, kept between `lowest` and the head.
    Place placeOf(Position position, const Mark& lowest);
    /// The least SCN that an apply needs to go on from, leaving out those which are behind `earliest`.
    [[nodiscard]] std::optional<Scn> needed(Scn earliest) const;
    /// Finds where each share begins. Call it after settle().
    void apportion();
    [[nodiscard]] bool isFull() const;
    void account();
    void wakeSubscribers();
    void wakeProducer();

    mutable std::mutex m_mutex;
    QueueBudget& m_budget;
    LaneState m_state;
    bool m_dirty = false;
    Position m_storedTo;                 ///< The chunks from here to the head are only in memory.
    std::optional<Position> m_staleFrom; ///< Stored chunks from here on must go with the next write.

private:
    struct Share {
        std::set<std::string> applies;
        std::optional<Mark> floor; ///< Absent where nothing is held for them.
    };

    /// The least SCN that one of the applies which `counts` accepts needs to go on from, of those that it can serve.
    [[nodiscard]] std::optional<Scn> neededBy(const std::function<bool(const std::string&)>& counts) const;
    [[nodiscard]] bool isSplit(const std::string& apply) const;
    /// The totals from `floor` to the head.
    [[nodiscard]] Mark heldFrom(const std::optional<Mark>& floor) const;
    [[nodiscard]] std::optional<Mark> sharedFloor() const { return m_shares.empty() ? m_state.floor : m_sharedFloor; }
    [[nodiscard]] std::deque<LaneEntry>::const_iterator inMemory(Position position) const;
    void fitToSubscribers();
    void persistAsEmpty();
    void dropOldestFromMemory();
    template <typename Action>
    void guarded(const Action& action);

    LaneConfig m_config;
    bool m_synced;
    std::optional<LaneStore> m_store;
    std::deque<LaneEntry> m_memory; ///< Ends at the head.
    std::optional<Position> m_trimmedTo;
    Position m_lastFloor; ///< At the last maintain().
    std::uint64_t m_held = 0;
    std::uint64_t m_archived = 0;
    std::uint64_t m_split = 0;
    std::map<std::string, Share> m_shares;
    std::optional<Mark> m_sharedFloor; ///< Of the applies that are in no share.
    std::map<std::string, SignalPtr> m_subscribers;
    SignalPtr m_producer;
};

/// Whether a notice says that a store's content is bad, as against its disk being full or away.
bool meansDamage(const Notice& notice);

} // namespace redoweave
