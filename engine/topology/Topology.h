#pragma once

#include "engine/base/Clock.h"
#include "engine/base/Lists.h"
#include "engine/topology/Address.h"
#include "engine/topology/ConflictMethod.h"
#include "engine/topology/Rule.h"
#include "engine/topology/Schedule.h"

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace redoweave {

enum class PayloadType { Any, Lcrs, Json, Text, Bytes };

/// A queue's settings: its size limits and retention, the payload type that it accepts, and who may enqueue.
struct QueueLimits {
    std::uint64_t memory = std::uint64_t{64} << 20U;        ///< Bytes above which the queue spills to disk.
    std::uint64_t maxSize = std::uint64_t{10} << 30U;       ///< Bytes above which it pauses its producers.
    std::uint64_t splitMaxSize = std::uint64_t{100} << 30U; ///< As `maxSize`, for split propagations' backlog.
    Duration retention = std::chrono::hours(24);            ///< Of the delivered messages that were enqueued here.
    PayloadType payload = PayloadType::Any;
    std::string owner;
    std::vector<std::string> enqueue; ///< The owners, besides `owner`, whose propagations may send to this queue.

    bool operator==(const QueueLimits&) const = default;
};

struct CanvasPoint {
    double x = 0;
    double y = 0;

    bool operator==(const CanvasPoint&) const = default;
};

/// What becomes of captured changes that arrive from other nodes.
enum class Forward {
    Queue, ///< Outgoing propagations pass them on, with their origin.
    Apply, ///< They are applied, captured again, and go on with this node as their origin.
    None,  ///< They are applied, and go no further.
};

/// A database, or a relay that has only queues. Every node has a default queue with the node's name.
struct NodeSpec {
    std::string name;
    Address address;
    QueueLimits queue;
    std::optional<CanvasPoint> position;
    std::string note;
    Forward forward = Forward::Queue;
    std::map<std::string, std::string> directories; ///< The folders of file messages, by name, as typed.
    std::vector<Address> surplus; ///< Further addresses that the file gives by mistake. The check reports them.

    std::string site;                 ///< The machine that runs it.
    std::vector<std::string> members; ///< With any, it stands for a group of like nodes: see Groups.h.
    /// The stored name, if it differs from `name`; likewise in the other specs. See StoredNames.h.
    std::string storedAs;

    /// False for a relay.
    [[nodiscard]] bool hasDatabase() const { return !address.kind.empty(); }
    [[nodiscard]] std::vector<Address> addresses() const; ///< The surplus ones, then `address`.

    bool operator==(const NodeSpec&) const = default;
};

/// An additional queue on a node.
struct QueueSpec {
    std::string name;
    std::string node;
    QueueLimits limits;
    std::string note;
    std::string storedAs;

    bool operator==(const QueueSpec&) const = default;
};

enum class SupplementalLogging { All, Key };
/// What a SQLite capture does with a catch-up: the difference that it finds after commits have left the log unmined.
enum class OnGap {
    Auto,    ///< Holds a catch-up that could destroy what the targets should keep, and sends any other.
    CatchUp, ///< Sends every catch-up.
    Hold,    ///< As Auto, but also holds any catch-up that deletes rows.
};

struct CaptureSpec {
    std::string name;
    std::string node;
    std::string queue; ///< Empty for the node's own.
    bool switchToWal = false;
    SupplementalLogging supplementalLogging = SupplementalLogging::All;
    Duration retention = std::chrono::hours(24);
    OnGap onGap = OnGap::Auto;
    std::string note;
    RuleSets rules;
    bool setReplicaIdentity = false;
    std::string storedAs;
    bool lockFree = false;

    [[nodiscard]] const std::string& queueName() const { return queue.empty() ? node : queue; }
    bool operator==(const CaptureSpec&) const = default;
};

/// How to reach the bus's servers between sites. File paths are as typed; resolved() makes them absolute.
struct BusSpec {
    std::string url; ///< One or more, with commas between.
    std::string credentials;
    std::string ca;
    std::string certificate;
    std::string key;
    std::string name; ///< Keeps this topology apart from others on the bus. Empty for the file's name.
    std::int64_t replicas = 1;
    std::uint64_t buffer = std::uint64_t{32} << 20U; ///< The most that the bus holds for one propagation.
    std::vector<std::string> operators; ///< The sites that may command the others. Only the topology's bus has them.

    bool operator==(const BusSpec&) const = default;
};

struct PropagationSpec {
    std::string name;
    std::string from; ///< A queue's name, as is `to`.
    std::string to;
    bool enabled = true; ///< Only the initial setting; after the first start the state holds it.
    std::string note;
    RuleSets rules;
    ScheduleChoice schedule;
    std::optional<Duration> warnLag;         ///< The alert threshold for lag.
    std::optional<std::int64_t> warnBacklog; ///< The alert threshold for the backlog, in messages.
    std::optional<BusSpec> bus;              ///< Overrides the topology's bus.
    std::string storedAs;
    std::optional<std::uint64_t> maxRate; ///< In bytes a second.

    bool operator==(const PropagationSpec&) const = default;
};

enum class Instantiate { Copy, Replace, None };
enum class OnError { Stop, Continue };

struct ConflictHandler {
    std::string table;                ///< A name or a pattern.
    std::vector<std::string> columns; ///< Empty: the whole row, and its insert and delete conflicts too.
    ConflictMethod method = ConflictMethod::Overwrite;
    std::string by; ///< The column that Maximum and Minimum compare.

    /// Whether the handler decides by comparing the values of its `by` column.
    [[nodiscard]] bool ranks() const { return method == ConflictMethod::Maximum || method == ConflictMethod::Minimum; }
    bool operator==(const ConflictHandler&) const = default;
};

struct ApplySpec {
    std::string name;
    std::string node;
    std::string queue; ///< Empty for the node's own.
    Instantiate instantiate = Instantiate::Copy;
    OnError onError = OnError::Stop;
    bool allowDuplicateRows = false;
    std::map<std::string, std::vector<std::string>> keys; ///< Substitute keys, by table.
    std::string note;
    RuleSets rules;
    std::string originColumn;
    std::vector<ConflictHandler> conflicts;
    /// Overrides the default type mapping for the columns that the apply creates, by table and column.
    std::map<std::string, std::map<std::string, std::string>> columnTypes;
    std::optional<Duration> warnStaleness; ///< An alert threshold, as is `warnErrors`.
    std::optional<std::int64_t> warnErrors;
    std::optional<Duration> maxHold; ///< How long origins retain a change for this apply.
    std::string storedAs;
    /// How often the target is compared with its origins in the background. Absent for never.
    std::optional<Duration> verifyEvery = std::chrono::hours(24);

    [[nodiscard]] const std::string& queueName() const { return queue.empty() ? node : queue; }
    bool operator==(const ApplySpec&) const = default;
};

/// A subscriber that dequeues users' messages.
struct ClientSpec {
    std::string name;
    std::string queue;
    RuleSets rules;
    std::string note;
    std::string storedAs;

    bool operator==(const ClientSpec&) const = default;
};

/// A whole replication setup as a plain value. Elements are in the file's order, and names are unique across all kinds.
struct Topology {
    std::filesystem::path file; ///< Absolute. Empty until it is saved.
    std::vector<NodeSpec> nodes;
    std::vector<QueueSpec> queues;
    std::vector<CaptureSpec> captures;
    std::vector<PropagationSpec> propagations;
    std::vector<ApplySpec> applies;
    std::vector<ScheduleSpec> schedules;
    std::vector<RuleSetSpec> ruleSets;
    std::vector<FunctionSpec> functions;
    std::vector<ClientSpec> clients;
    std::optional<BusSpec> bus;
    /// Only in an expanded topology: the members of each grouped element, by the element's name in the file.
    std::map<std::string, std::vector<std::string>> groups;

    /// Every queue: the nodes' default queues, then the additional ones.
    [[nodiscard]] std::vector<QueueSpec> allQueues() const;
    /// Null where there is no such queue.
    [[nodiscard]] const QueueLimits* limitsOf(std::string_view queue) const;
    /// The name of the node that a queue is on. It searches only the additional queues, and does not check the name.
    [[nodiscard]] std::string_view nodeNameOfQueue(std::string_view queue) const;
    /// The node that a queue is on, or null.
    [[nodiscard]] const NodeSpec* nodeOfQueue(std::string_view queue) const;
    /// Where a node's SQLite database is. Empty where it has none.
    [[nodiscard]] std::filesystem::path databaseOf(const NodeSpec& node) const;
    /// What the node's back end opens: databaseOf() for a file, and otherwise the address as typed.
    [[nodiscard]] std::string locationOf(const NodeSpec& node) const;
    /// The shared schedule that a propagation names, or else its own.
    [[nodiscard]] const Schedule& scheduleOf(const PropagationSpec& propagation) const;
    /// Null unless the step calls a function that exists.
    [[nodiscard]] const FunctionSpec* functionCalledBy(const TransformStep& step) const;
    [[nodiscard]] bool hasName(std::string_view name) const;

    bool operator==(const Topology&) const = default;
};

/// The element of that name in one of a topology's lists, or null.
auto* named(auto& list, std::string_view name) {
    return firstWhere(list, [&](const auto& element) { return element.name == name; });
}

/// The first capture or apply in `stages` that stands on `node`, or null.
auto* stageOn(auto& stages, const std::string& node) {
    return firstWhere(stages, [&](const auto& stage) { return stage.node == node; });
}

/// Calls `visit(list, member)` for each member by which elements name their node or queue, a queue's own first.
void forEachAttachment(const Topology& topology, const auto& visit) {
    visit(topology.queues, &QueueSpec::node);
    visit(topology.captures, &CaptureSpec::node);
    visit(topology.applies, &ApplySpec::node);
    visit(topology.clients, &ClientSpec::queue);
    visit(topology.propagations, &PropagationSpec::from);
    visit(topology.propagations, &PropagationSpec::to);
}

} // namespace redoweave
