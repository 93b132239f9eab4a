// The part of Apply that publishes its status for other threads.
#include "engine/apply/Apply.h"

#include <numeric>

namespace redoweave {
namespace {

bool worse(const Condition& left, const Condition& right) {
    return std::pair(left.state, left.notice.has_value()) > std::pair(right.state, right.notice.has_value());
}

} // namespace

Condition Apply::publish(bool all) {
    std::vector<std::size_t> visited = std::exchange(m_visited, {});
    bool moved = all || m_view.streams.empty();
    if (moved) {
        visited.resize(m_appliers.size());
        std::iota(visited.begin(), visited.end(), 0);
    }
    for (const std::size_t index : visited) {
        m_appliers[index].review(m_state);
    }
    std::unique_lock lock(m_viewMutex);
    m_view.streams.resize(m_appliers.size());
    for (const std::size_t index : visited) {
        const StreamApplier& applier = m_appliers[index];
        const StreamView& old = m_view.streams[index];
        moved = moved || old.copy || applier.copy() || old.origin.scn != applier.originStatus().scn;
        m_view.streams[index] = {applier.streamStatus(), applier.originStatus(), applier.currentAsOf(),
                                 applier.passedInChunk(), applier.copy()};
    }
    m_view.messages = moved ? messagesApplied() : m_view.messages;
    m_view.conflicts = m_state.conflicts;
    m_view.awaitsRetry = !m_advanced.empty();
    m_view.awaitsEnqueue = m_obstacle && !m_plan.client;
    lock.unlock();

    Condition worst = m_obstacle.value_or(Condition{State::Running});
    bool awaitsCopy = false;
    for (StreamApplier& applier : m_appliers) {
        if (worse(applier.condition(), worst)) {
            worst = applier.condition();
        }
        if (applier.executor().origin().cyclic) {
            const StreamStatus shown = streamStatus(applier.source().capture);
            awaitsCopy = awaitsCopy || shown.awaitsCopy || shown.stream == 0;
        }
    }
    for (OriginLane* lane : m_context.ownLanes) {
        lane->keepArchiveFor(name(), awaitsCopy);
    }
    return worst;
}

/// Requires m_viewMutex. An origin's figures are its capture's, if it has one. Its messages can only worsen its state.
std::map<std::string, OriginStatus> Apply::originsInView() const {
    std::map<std::string, OriginStatus> origins;
    const Time time = now();
    for (std::size_t i = 0; i < m_view.streams.size(); ++i) {
        if (const StreamInfo& source = m_appliers[i].source(); !source.messages) {
            const StreamView& view = m_view.streams[i];
            const auto [origin, first] = origins.try_emplace(source.origin);
            OriginStatus& shown = origin->second;
            if (first || worse(view.origin.condition, shown.condition)) {
                const auto staleness =
                    view.currentAsOf ? std::optional(std::max(0.0, seconds(time - *view.currentAsOf))) : std::nullopt;
                shown = {view.origin.condition, view.origin.scn, staleness,
                         view.origin.lacking,   shown.excess,    shown.alerts};
            }
            appendAll(shown.excess, view.origin.excess);
            appendAll(shown.alerts, view.origin.alerts);
        }
    }
    for (std::size_t i = 0; i < m_view.streams.size(); ++i) {
        if (const StreamView& view = m_view.streams[i];
            m_appliers[i].source().messages && (view.stream.scn > 0 || view.stream.stuck)) {
            const OriginStatus own{view.origin.condition, view.stream.scn};
            Condition& shown = origins.try_emplace(m_appliers[i].source().origin, own).first->second.condition;
            shown = worse(own.condition, shown) ? own.condition : shown;
        }
    }
    return origins;
}

std::vector<QueuedError> Apply::errorsIn(const ApplyState& state) const {
    std::vector<QueuedError> errors;
    for (const ErrorEntry& entry : state.errors) {
        if (concerns(entry.stream)) {
            errors.push_back(queuedErrorOf(name(), entry));
        }
    }
    return errors;
}

std::uint64_t Apply::messagesApplied() const {
    std::uint64_t messages = 0;
    for (const Progress& progress : m_state.progress) {
        messages += concerns(progress.stream) ? progress.messages : 0;
    }
    return messages;
}

void Apply::publishErrors() {
    std::vector<QueuedError> errors = errorsIn(m_state);
    const std::scoped_lock lock(m_viewMutex);
    m_errors = std::move(errors);
    m_errorsPublished = true;
}

ApplyStatus Apply::status() const {
    ApplyStatus status{condition(), enabled(), statusOf(name(), m_lanes, now()).backlog};
    const State state = status.condition.state;
    const bool working =
        state == State::Running || state == State::Waiting || state == State::Copying || someOriginStuck();
    const std::vector<Backlog> backlogs =
        mapEach(m_lanes, [this](const Lane* lane) { return lane->statusOf(name(), now()).backlog; });
    const std::scoped_lock lock(m_viewMutex);
    for (const StreamView& view : m_view.streams) {
        status.backlog.messages -= std::min(status.backlog.messages, view.passed);
        if (view.copy && started() && enabled() && (!status.copy || view.copy->messages > status.copy->messages)) {
            status.copy = view.copy;
        }
    }
    status.messages = m_view.messages;
    status.messagesAtStart = m_view.messagesAtStart;
    status.pace = m_meter.pace();
    status.errors = m_errors.size();
    status.conflicts = m_view.conflicts;
    status.origins = originsInView();
    for (std::size_t i = 0; i < m_view.streams.size(); ++i) {
        if (const auto origin = status.origins.find(m_appliers[i].source().origin); origin != status.origins.end()) {
            Backlog& sum = origin->second.backlog;
            sum = {sum.messages + backlogs[i].messages - std::min(backlogs[i].messages, m_view.streams[i].passed),
                   sum.bytes + backlogs[i].bytes, std::max(sum.lagSeconds, backlogs[i].lagSeconds)};
        }
    }
    for (auto& [origin, shown] : status.origins) {
        shown.condition = working ? shown.condition : status.condition;
    }
    for (const QueuedError& error : m_errors) {
        if (const auto origin = status.origins.find(error.origin); origin != status.origins.end()) {
            ++origin->second.errors;
        }
    }
    return status;
}

/// Reports no position while an error awaits its automatic retry, or applied messages have yet to be enqueued.
StreamStatus Apply::streamStatus(const std::string& capture) const {
    const std::scoped_lock lock(m_viewMutex);
    const auto index = m_indexes.find(capture);
    if (index == m_indexes.end() || m_view.streams.empty() || m_view.awaitsEnqueue) {
        return {};
    }
    const StreamStatus& status = m_view.streams[index->second].stream;
    return status.stuck && m_view.awaitsRetry ? StreamStatus() : status;
}

bool Apply::someOriginStuck() const {
    const Condition own = condition();
    const std::scoped_lock lock(m_viewMutex);
    return own.state == State::Failed && std::ranges::any_of(m_view.streams, [&](const StreamView& view) {
               const std::optional<Notice>& notice = view.origin.condition.notice;
               return notice && notice->code == own.notice->code;
           });
}

std::vector<QueuedError> Apply::errors() const {
    // If the target cannot be read, the apply's own condition says so.
    if (started() && !m_errorsPublished && !condition().notice) {
        try {
            return errorsIn(storedState());
        } catch (const Error&) {
            return {};
        }
    }
    const std::scoped_lock lock(m_viewMutex);
    return m_errors;
}

} // namespace redoweave
