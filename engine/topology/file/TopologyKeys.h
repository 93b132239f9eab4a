#pragma once

#include "engine/topology/Topology.h"

#include <algorithm>
#include <array>

/// The keys and enumeration words of the topology file. The reader and the writer both walk these lists, so a new key
/// is one line here (and, for a new type of value, one overload in each of them).
namespace redoweave::keys {

inline constexpr int format = 1;

/// The words for an enumeration, in the order of its values.
constexpr auto wordsFor(SupplementalLogging /*unused*/) {
    return std::array{"all", "key"};
}
constexpr auto wordsFor(OnGap /*unused*/) {
    return std::array{"auto", "catch_up", "hold"};
}
constexpr auto wordsFor(Instantiate /*unused*/) {
    return std::array{"copy", "replace", "none"};
}
constexpr auto wordsFor(OnError /*unused*/) {
    return std::array{"stop", "continue"};
}

constexpr auto wordsFor(Forward /*unused*/) {
    return std::array{"queue", "apply", "none"};
}
constexpr auto wordsFor(PayloadType /*unused*/) {
    return std::array{"any", "lcr", "json", "text", "bytes"};
}
constexpr auto wordsFor(RuleOperation /*unused*/) {
    return std::array{"insert", "update", "delete", "truncate", "ddl", "message"};
}
constexpr auto wordsFor(ConflictMethod /*unused*/) {
    return std::array{"overwrite", "discard", "maximum", "minimum", "additive"};
}
/// A step's kind is not a value but its first key.
constexpr auto wordsFor(TransformStep::Kind /*unused*/) {
    return std::array{"keep_columns", "drop_column",  "rename_column", "add_column",
                      "set_column",   "rename_table", "rename_schema", "function"};
}

constexpr const char* wordFor(auto choice) {
    return wordsFor(choice).at(static_cast<std::size_t>(choice));
}

/// An interval that is written "never" where it is absent.
struct OrNever {
    std::optional<Duration>& interval;
};

/// Marks a number of bytes a second, which would otherwise be read as a size.
struct ByteRate {
    std::optional<std::uint64_t>& bytes;
};

void each(Rule& rule, auto&& key) {
    key("schema", rule.schema);
    key("table", rule.table);
    key("operations", rule.operations);
    key("origin", rule.origin);
    key("tag", rule.tag);
    key("when", rule.when);
    key("subset", rule.subset);
    key("transform", rule.transform);
    key("handler", rule.handler);
    key("enqueue_to", rule.enqueueTo);
    key("execute", rule.execute);
    key("note", rule.note);
}

void each(RuleSets& sets, auto&& key) {
    key("include", sets.include);
    key("exclude", sets.exclude);
}

void each(ConflictHandler& handler, auto&& key) {
    key("table", handler.table);
    key("columns", handler.columns);
    key("method", handler.method);
    key("by", handler.by);
}

void each(Schedule& schedule, auto&& key) {
    key("start", schedule.start);
    key("duration", schedule.duration);
    key("every", schedule.every);
    key("latency", schedule.latency);
    key("time_zone", schedule.timeZone);
}

void each(QueueLimits& limits, auto&& key) {
    key("memory", limits.memory);
    key("max_size", limits.maxSize);
    key("split_max_size", limits.splitMaxSize);
    key("retention", limits.retention);
    key("payload", limits.payload);
    key("owner", limits.owner);
    key("enqueue", limits.enqueue);
}

/// Each back end has a key. Of several that are given, the last is the node's address and the others are surplus.
void eachAddress(NodeSpec& node, auto&& key) {
    const std::vector<Address> given = node.addresses();
    node.address = {};
    node.surplus.clear();
    for (const AddressKind& kind : addressKinds()) {
        const auto found = std::ranges::find(given, std::string(kind.key), &Address::kind);
        std::optional<std::string> text = found != given.end() ? std::optional(found->text) : std::nullopt;
        key(kind.key, text);
        if (text) {
            node.surplus = node.addresses();
            node.address = {kind.key, *text};
        }
    }
}

void each(NodeSpec& node, auto&& key) {
    key("members", node.members);
    eachAddress(node, key);
    key("site", node.site);
    key("forward", node.forward);
    key("directories", node.directories);
    key("queue", node.queue);
    key("position", node.position);
    key("stored_as", node.storedAs);
    key("note", node.note);
}

void each(QueueSpec& queue, auto&& key) {
    key("node", queue.node);
    each(queue.limits, key);
    key("stored_as", queue.storedAs);
    key("note", queue.note);
}

void each(CaptureSpec& capture, auto&& key) {
    key("node", capture.node);
    key("queue", capture.queue);
    key("switch_to_wal", capture.switchToWal);
    key("lock_free", capture.lockFree);
    key("set_replica_identity", capture.setReplicaIdentity);
    key("supplemental_logging", capture.supplementalLogging);
    key("retention", capture.retention);
    key("on_gap", capture.onGap);
    each(capture.rules, key);
    key("stored_as", capture.storedAs);
    key("note", capture.note);
}

void each(BusSpec& bus, auto&& key) {
    key("url", bus.url);
    key("credentials", bus.credentials);
    key("ca", bus.ca);
    key("certificate", bus.certificate);
    key("key", bus.key);
    key("name", bus.name);
    key("replicas", bus.replicas);
    key("buffer", bus.buffer);
    key("operators", bus.operators);
}

void each(PropagationSpec& propagation, auto&& key) {
    key("from", propagation.from);
    key("to", propagation.to);
    key("enabled", propagation.enabled);
    key("schedule", propagation.schedule);
    const ByteRate maxRate{propagation.maxRate};
    key("max_rate", maxRate);
    key("warn_lag", propagation.warnLag);
    key("warn_backlog", propagation.warnBacklog);
    key("bus", propagation.bus);
    each(propagation.rules, key);
    key("stored_as", propagation.storedAs);
    key("note", propagation.note);
}

void each(ApplySpec& apply, auto&& key) {
    key("node", apply.node);
    key("queue", apply.queue);
    key("instantiate", apply.instantiate);
    key("on_error", apply.onError);
    key("allow_duplicate_rows", apply.allowDuplicateRows);
    key("keys", apply.keys);
    key("origin_column", apply.originColumn);
    key("column_types", apply.columnTypes);
    key("conflicts", apply.conflicts);
    key("warn_staleness", apply.warnStaleness);
    key("warn_errors", apply.warnErrors);
    key("max_hold", apply.maxHold);
    const OrNever verifyEvery{apply.verifyEvery};
    key("verify_every", verifyEvery);
    each(apply.rules, key);
    key("stored_as", apply.storedAs);
    key("note", apply.note);
}

void each(ClientSpec& client, auto&& key) {
    key("queue", client.queue);
    each(client.rules, key);
    key("stored_as", client.storedAs);
    key("note", client.note);
}

void each(Ownership& ownership, auto&& key) {
    key("owner", ownership.owner);
    key("execute", ownership.execute);
}

void each(ScheduleSpec& shared, auto&& key) {
    each(shared.schedule, key);
    key("enabled", shared.enabled);
    key("stored_as", shared.storedAs);
    key("note", shared.note);
}

void each(RuleSetSpec& set, auto&& key) {
    key("rules", set.rules);
    each(set.ownership, key);
    key("note", set.note);
}

void each(FunctionSpec& function, auto&& key) {
    key("steps", function.steps);
    each(function.ownership, key);
    key("note", function.note);
}

void eachSection(auto& topology, auto&& section) {
    section("node", topology.nodes);
    section("queue", topology.queues);
    section("capture", topology.captures);
    section("propagation", topology.propagations);
    section("apply", topology.applies);
    section("client", topology.clients);
    section("schedule", topology.schedules);
    section("rule_set", topology.ruleSets);
    section("function", topology.functions);
}

} // namespace redoweave::keys
