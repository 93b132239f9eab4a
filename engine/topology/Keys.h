#pragma once

#include "engine/topology/Topology.h"

#include <array>

/// The file's vocabulary. The reader and the writer both walk these lists, so a new key is one line here (and, for a
/// new type of value, one overload in each of them).
namespace redoweave::keys {

inline constexpr int format = 1;

/// The words for an enumeration, in the order of its values.
constexpr auto wordsFor(SupplementalLogging /*unused*/) {
    return std::array{"all", "key"};
}
constexpr auto wordsFor(OnGap /*unused*/) {
    return std::array{"catch_up", "hold"};
}
constexpr auto wordsFor(Instantiate /*unused*/) {
    return std::array{"copy", "replace", "none"};
}
constexpr auto wordsFor(OnError /*unused*/) {
    return std::array{"stop", "continue"};
}

void each(QueueLimits& limits, auto&& key) {
    key("memory", limits.memory);
    key("max_size", limits.maxSize);
}

void each(NodeSpec& node, auto&& key) {
    key("sqlite", node.sqlite);
    key("queue", node.queue);
    key("position", node.position);
    key("note", node.note);
}

void each(QueueSpec& queue, auto&& key) {
    key("node", queue.node);
    each(queue.limits, key);
    key("note", queue.note);
}

void each(CaptureSpec& capture, auto&& key) {
    key("node", capture.node);
    key("queue", capture.queue);
    key("switch_to_wal", capture.switchToWal);
    key("supplemental_logging", capture.supplementalLogging);
    key("retention", capture.retention);
    key("on_gap", capture.onGap);
    key("note", capture.note);
}

void each(PropagationSpec& propagation, auto&& key) {
    key("from", propagation.from);
    key("to", propagation.to);
    key("enabled", propagation.enabled);
    key("note", propagation.note);
}

void each(ApplySpec& apply, auto&& key) {
    key("node", apply.node);
    key("queue", apply.queue);
    key("instantiate", apply.instantiate);
    key("on_error", apply.onError);
    key("allow_duplicate_rows", apply.allowDuplicateRows);
    key("keys", apply.keys);
    key("note", apply.note);
}

void eachSection(Topology& topology, auto&& section) {
    section("node", topology.nodes);
    section("queue", topology.queues);
    section("capture", topology.captures);
    section("propagation", topology.propagations);
    section("apply", topology.applies);
}

/// Keys and sections of format 1 that this release cannot obey. It says so rather than call them mistyped.
inline constexpr std::array reserved{"postgres",
                                     "forward",
                                     "directories",
                                     "site",
                                     "payload",
                                     "owner",
                                     "enqueue",
                                     "include",
                                     "exclude",
                                     "schedule",
                                     "client",
                                     "bus",
                                     "rule_set",
                                     "function",
                                     "origin_column",
                                     "conflicts",
                                     "set_replica_identity"};

} // namespace redoweave::keys
