#include "engine/runtime/status/GroupStatus.h"

#include "engine/runtime/status/Deliveries.h"

#include <array>
#include <utility>

namespace redoweave {
namespace {

void add(Condition& sum, const Condition& one) {
    const bool worse = one.state != State::Disabled && mostPressing(sum.state, one.state) != sum.state;
    if (worse || sum.state == State::Disabled || (one.state == sum.state && !sum.notice)) {
        sum = one;
    }
}

void add(Backlog& sum, const Backlog& one) {
    sum = {sum.messages + one.messages, sum.bytes + one.bytes, std::max(sum.lagSeconds, one.lagSeconds)};
}

/// Adds the figures that stages have in common.
template <typename Status>
void addStage(Status& sum, const Status& one) {
    add(sum.condition, one.condition);
    sum.enabled = sum.enabled || one.enabled;
    sum.messages += one.messages;
    if constexpr (requires { sum.backlog; }) {
        add(sum.backlog, one.backlog);
    }
    if constexpr (requires { sum.delivery; }) {
        addTo(sum.delivery, one.delivery);
    }
    if constexpr (requires { sum.errors; }) {
        sum.errors += one.errors;
    }
    if constexpr (requires { sum.copy; }) {
        sum.copy = one.copy && (!sum.copy || one.copy->fraction < sum.copy->fraction) ? one.copy : sum.copy;
    }
}

void add(CaptureStatus& sum, const CaptureStatus& one) {
    addStage(sum, one);
    sum.scn = 0;
    sum.transactions += one.transactions;
    sum.heldLogBytes = std::max(sum.heldLogBytes, one.heldLogBytes);
    appendAllOnce(sum.alerts, one.alerts);
}

void add(QueueStatus& sum, const QueueStatus& one) {
    sum.messages += one.messages;
    sum.bytes += one.bytes;
    sum.spilled += one.spilled;
    sum.maxSize += one.maxSize;
    sum.memory += one.memory;
    appendAllOnce(sum.heldBy, one.heldBy);
}

void add(PropagationStatus& sum, const PropagationStatus& one) {
    addStage(sum, one);
    sum.split = sum.split || one.split;
    sum.window = sum.window ? sum.window : one.window;
}

void add(OriginStatus& sum, const OriginStatus& one) {
    add(sum.condition, one.condition);
    sum.scn = sum.scn == one.scn ? sum.scn : 0;
    sum.stalenessSeconds = std::max(sum.stalenessSeconds, one.stalenessSeconds);
    sum.errors += one.errors;
    sum.differs = sum.differs || one.differs;
    add(sum.backlog, one.backlog);
    addTo(sum.delivery, one.delivery);
    appendAllOnce(sum.lacking, one.lacking);
    appendAllOnce(sum.excess, one.excess);
    appendAllOnce(sum.alerts, one.alerts);
}

/// A group is as well verified as its worst member, and as long ago as its oldest.
void add(Verification& sum, const Verification& one) {
    if (one.result > sum.result) {
        sum.result = one.result;
        sum.faults = one.faults;
        sum.omissions = one.omissions;
    }
    sum.ended = std::min(sum.ended, one.ended);
    sum.next = std::min(sum.next, one.next);
    sum.tables += one.tables;
    sum.counts += one.counts;
    sum.obstacle = sum.obstacle ? sum.obstacle : one.obstacle;
}

void add(ApplyStatus& sum, const ApplyStatus& one) {
    addStage(sum, one);
    sum.conflicts += one.conflicts;
    sum.messagesAtStart = sum.messagesAtStart && one.messagesAtStart
                              ? std::optional(*sum.messagesAtStart + *one.messagesAtStart)
                              : std::nullopt;
    if (sum.verification && one.verification) {
        add(*sum.verification, *one.verification);
    }
    for (const auto& [node, origin] : one.origins) {
        if (const auto [known, isNew] = sum.origins.try_emplace(node, origin); !isNew) {
            add(known->second, origin);
        }
    }
}

void add(ClientStatus& sum, const ClientStatus& one) {
    addStage(sum, one);
}

template <typename Status>
void collapse(std::map<std::string, Status>& statuses, const Groups& groups, bool onlyWhole = true) {
    for (const auto& [element, members] : groups) {
        const std::vector<std::string> names = instancesOf(groups, element);
        if (onlyWhole && !std::ranges::all_of(names, [&](const auto& n) { return statuses.contains(n); })) {
            continue;
        }
        for (const std::string& name : names) {
            if (const auto member = statuses.extract(name)) {
                if (const auto [sum, isNew] = statuses.try_emplace(element, member.mapped()); !isNew) {
                    add(sum->second, member.mapped());
                }
            }
        }
    }
}

} // namespace

State mostPressing(State first, State second) {
    constexpr std::array order{State::Failed,  State::Retrying, State::Paused,  State::Disabled,
                               State::Copying, State::Waiting,  State::Running, State::Stopped};
    return std::ranges::find(order, first) < std::ranges::find(order, second) ? first : second;
}

Snapshot collapsed(Snapshot snapshot, const Groups& groups) {
    if (groups.empty()) {
        return snapshot;
    }
    for (auto& [name, queue] : snapshot.queues) {
        for (const std::string& holder : std::exchange(queue.heldBy, {})) {
            appendOnce(queue.heldBy, writtenName(groups, holder));
        }
    }
    for (auto& [name, apply] : snapshot.applies) {
        collapse(apply.origins, groups, false);
    }
    collapse(snapshot.captures, groups);
    collapse(snapshot.queues, groups);
    collapse(snapshot.propagations, groups);
    collapse(snapshot.applies, groups);
    collapse(snapshot.clients, groups);
    return snapshot;
}

} // namespace redoweave
