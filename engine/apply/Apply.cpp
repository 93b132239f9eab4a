#include "engine/apply/Apply.h"

#include "engine/apply/outbox/OutboxRelay.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Replication.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace redoweave {
namespace {

/// After this long without work, an apply closes a SQLite target. That leaves the main file whole, or lets the
/// application's own last connection do so.
constexpr Duration linger = std::chrono::milliseconds(400);
/// Under a trickle of changes the target is still closed this often, at the first idle moment.
constexpr Duration longestConnection = std::chrono::seconds(2);
/// A step gives a turn to this many streams that have no news, so that its cost does not grow with their number.
constexpr std::size_t idleTurnsPerStep = 32;
/// After this long a step leaves the other streams to the next, so that commands and status do not wait for them all.
constexpr Duration longestStep = std::chrono::milliseconds(500);

/// Whether another origin's changes may fix the error. If that origin shares rows with this one, any row may be late. A
/// user's message may also come before the copy that makes its table.
bool mayBeLate(const ErrorEntry& entry, bool sharesRows) {
    const Notice& notice = entry.conflict.notice;
    const bool lacksTable = notices::tableMissing.matches(notice) || notices::columnMissing.matches(notice);
    return notices::rowMissing.matches(notice) ||
           (entry.stream.messages && (lacksTable || notices::handlerFailed.matches(notice))) ||
           (sharesRows && (lacksTable || notices::rowDiffers.matches(notice) || notices::rowDuplicate.matches(notice)));
}

} // namespace

Apply::Apply(ApplyPlan plan, bool enabled, Dependencies dependencies, EventLog& events)
    : Stage(plan.spec.name, enabled, events), m_plan(std::move(plan)), m_factory(std::move(dependencies.target)),
      m_lanes(dependencies.queue.lanesOf(name())), m_context{m_plan,
                                                             m_appliers,
                                                             std::move(dependencies.ownLanes),
                                                             clock(),
                                                             std::move(dependencies.tablesOf),
                                                             [this] { checkInterrupt(); },
                                                             [this](Notice notice) { remark(std::move(notice)); },
                                                             m_look,
                                                             [this]() -> TargetSession& { return target(); },
                                                             [this] { return m_target != nullptr; }},
      m_enqueuers(std::move(dependencies.enqueuers)), m_isFull(std::move(dependencies.isFull)),
      m_history(std::move(dependencies.historyFile)) {
    for (Lane* lane : m_lanes) {
        m_indexes[lane->config().stream.capture] = m_appliers.size();
        m_appliers.emplace_back(*lane, m_context, wake());
    }
    for (const auto& [capture, origin] : m_plan.origins) {
        for (const std::string& held : origin.holds) {
            m_targetContext.followers[m_plan.origins.at(held).node].insert(origin.node);
        }
        for (OriginLane* lane : origin.cyclic ? m_context.ownLanes : std::vector<OriginLane*>()) {
            lane->keepArchiveFor(name(), true);
        }
    }
    m_targetContext.hasSeveralOrigins = m_plan.hasSeveralOrigins();
    // A command also works on an apply that is switched off.
    m_targetContext.checkInterrupt = [this] {
        if (!m_inCommand) {
            checkInterrupt();
        }
    };
    m_targetContext.noteStall = [this](const Notice& notice) { noteStall(notice); };
    if (!m_context.ownLanes.empty()) {
        m_targetContext.capturedMark = [this] {
            std::uint64_t least = INT64_MAX;
            for (const OriginLane* lane : m_context.ownLanes) {
                least = std::min(least, lane->totals().sourceMark);
            }
            return least;
        };
    }
}

Apply::~Apply() {
    for (OriginLane* lane : m_context.ownLanes) {
        lane->keepArchiveFor(name(), false);
    }
}

void Apply::prepare() {
    try {
        if (!m_context.ownLanes.empty()) {
            m_factory.open(m_targetContext);
        }
    } catch (const Error&) {
        return;
    }
}

void Apply::release() {
    m_target.reset();
    m_replacedWhileClosed = nullptr;
}

TargetSession& Apply::target() {
    if (!m_target) {
        m_target = std::make_unique<TargetSession>(m_factory, m_plan.spec, m_targetContext, m_context.remark);
        m_replacedWhileClosed = nullptr;
        m_openedAt = m_lastWork = Steady::now();
        const std::vector<Progress> stored = m_target->applyState().progress;
        for (const Progress& known : m_state.progress) {
            const auto isSame = [&](const Progress& progress) {
                return progress.stream.id == known.stream.id && progress.position == known.position;
            };
            if (concerns(known.stream) && std::ranges::none_of(stored, isSame)) {
                throw Error(notices::targetWentBack(m_plan.spec.node));
            }
        }
    }
    return *m_target;
}

bool Apply::settle(Steady::time_point time) const {
    if (m_settled.load() >= time) {
        return true;
    }
    m_settleWanted = true;
    wake()->raise();
    return false;
}

void Apply::closeIfIdle() {
    if (Steady::now() - m_lastWork >= linger || Steady::now() - m_openedAt >= longestConnection) {
        close();
    }
}

/// A client's mailbox stays open, since no application uses that file.
void Apply::close() {
    if (m_target && !m_plan.client) {
        m_replacedWhileClosed = m_target->database().watchWhileClosed();
        if (m_replacedWhileClosed) {
            m_target.reset();
        }
    }
}

void Apply::open() {
    if (m_target ? m_target->database().replaced() : m_replacedWhileClosed && m_replacedWhileClosed()) {
        release();
    }
    if (!m_target && !m_replacedWhileClosed) {
        m_target = std::make_unique<TargetSession>(m_factory, m_plan.spec, m_targetContext, m_context.remark);
        m_openedAt = m_lastWork = Steady::now();
        m_state = m_target->applyState();
        m_stateKnown = true;
        if (const std::scoped_lock lock(m_viewMutex); !m_view.messagesAtStart) {
            m_view.messagesAtStart = m_view.messages = messagesApplied();
        }
        m_behind.reset();
        m_history.follow(m_state, false);
        for (StreamApplier& applier : m_appliers) {
            applier.reconsider();
            applier.adoptRules(*m_target, m_state);
            m_advanced.insert(&applier);
        }
        m_history.follow(m_state, false);
        m_obstacle = m_plan.client ? std::nullopt : emptyOutboxes(*m_target, name(), m_enqueuers);
        publishErrors();
    }
}

void Apply::peek() {
    m_state = m_factory.peek();
    m_stateKnown = true;
    publishErrors();
    publish(true);
}

void Apply::rest() {
    release();
    if (!m_stateKnown) {
        peek();
    }
}

void Apply::forwardOutboxes() {
    if (m_isFull) {
        m_obstacle = m_isFull() ? std::optional(Condition{State::Paused, notices::queueFull(m_plan.spec.queueName())})
                                : std::nullopt;
    } else if (!m_enqueuers.empty() && (m_target || !awaitsRoom())) {
        m_obstacle = emptyOutboxes(target(), name(), m_enqueuers);
    }
}

/// Whether m_obstacle is sure to persist, so that a closed target need not be opened to try again.
bool Apply::awaitsRoom() const {
    return m_obstacle &&
           (m_obstacle->state == State::Failed || std::ranges::any_of(m_enqueuers, [&](const auto& enqueuer) {
                return m_obstacle->notice == notices::queueFull(enqueuer.first) && enqueuer.second->lane().full();
            }));
}

bool Apply::advanceStreams() {
    bool worked = false;
    if (m_obstacle || m_isFull) {
        forwardOutboxes();
    }
    const std::size_t count = m_appliers.size();
    const std::uint64_t look = m_look;
    const bool looks = std::exchange(m_lookPassedOn, look) != look;
    for (std::size_t left = looks ? count : std::min(count, idleTurnsPerStep); left > 0; --left) {
        m_appliers[m_nextIdle++ % count].makeDue();
    }
    const Steady::time_point end = Steady::now() + longestStep;
    for (std::size_t left = count; left > 0 && !(worked && Steady::now() > end); --left) {
        const std::size_t index = m_nextTurn++ % count;
        StreamApplier& applier = m_appliers[index];
        if (!applier.isDue()) {
            continue;
        }
        m_visited.push_back(index);
        // The full queue may hold messages that only this stream can consume, so such a stream goes on.
        const bool free = !m_obstacle || (m_obstacle->state == State::Paused && applier.executor().origin().feedsBack);
        if (free && applier.advance(m_state)) {
            worked = true;
            m_advanced.insert(&applier);
        }
    }
    return worked;
}

/// Advances the streams. Only a step that has applied changes, with no copy pending, is measured for throughput.
bool Apply::advanceMeasured() {
    const auto tally = [this] {
        std::pair<std::uint64_t, bool> messagesAndCopy;
        for (const Progress& progress : m_state.progress) {
            messagesAndCopy = {messagesAndCopy.first + progress.messages, messagesAndCopy.second || progress.copy};
        }
        return messagesAndCopy;
    };
    const auto [before, copying] = tally();
    m_meter.begin();
    const bool worked = advanceStreams();
    if (worked || !m_behind) {
        const Rate behind = statusOf(name(), m_lanes, now()).behind;
        if (m_behind && !copying && tally().first > before) {
            m_meter.count({behind.messages - m_behind->messages, behind.bytes - m_behind->bytes});
            m_meter.end();
        }
        m_behind = behind;
        m_history.follow(m_state, true);
    }
    return worked;
}

Duration Apply::step() {
    if (m_held) {
        closeIfIdle();
        return idle;
    }
    m_inCommand = false;
    const Steady::time_point start = Steady::now();
    const bool settles = m_settleWanted.exchange(false);
    open();
    const std::size_t errorsBefore = m_state.errors.size();
    const bool mayRewrite =
        std::ranges::any_of(m_state.progress, [](const Progress& each) { return each.copy.has_value(); });
    const bool worked = advanceMeasured();
    const bool retried = retryLateRows();
    if (worked || retried) {
        forwardOutboxes();
        m_lastWork = Steady::now();
    }
    if (m_state.errors.size() != errorsBefore || retried || (worked && mayRewrite)) {
        publishErrors();
    }
    m_state.conflicts = m_target ? m_target->conflictCount() : m_state.conflicts;
    setCondition(publish(retried));
    m_stepped = true;
    if (settles) {
        close();
        m_settled = start;
    }
    if (worked || retried) {
        return again;
    }
    closeIfIdle();
    const bool polls = std::ranges::any_of(m_appliers, &StreamApplier::polls);
    return polls || !m_advanced.empty() ? 10ms : m_obstacle ? 50ms : idle;
}

/// Retries the errors that another origin's progress may have mended, spending a tenth of the time on it at most.
/// Returns whether it tried any.
bool Apply::retryLateRows() {
    const Steady::time_point start = Steady::now();
    if (!m_state.errors.empty() && start < m_nextRetry) {
        return false;
    }
    const std::set<const StreamApplier*> advanced = std::exchange(m_advanced, {});
    bool tried = false;
    for (const ErrorEntry& entry : advanced.empty() ? std::vector<ErrorEntry>() : m_state.errors) {
        StreamApplier* applier = applierOf(entry.stream);
        const auto mayMend = [&](const StreamApplier* other) {
            return other != applier && mayBeLate(entry, applier->sharesRowsWith(*other));
        };
        if (applier != nullptr && std::ranges::any_of(advanced, mayMend) && !queued(entry).isCopy()) {
            checkInterrupt();
            tried = true;
            if (queued(entry).retry({})) {
                m_advanced.insert(applier);
                applier->makeDue();
            }
        }
    }
    m_nextRetry = tried ? Steady::now() + 9 * (Steady::now() - start) : start;
    return tried;
}

QueuedTransaction Apply::queued(const ErrorEntry& entry) {
    return {target(), m_state, applierOf(entry.stream)->executor(), entry.number};
}

std::optional<std::size_t> Apply::indexOf(const StreamInfo& stream) const {
    if (const auto known = m_indexes.find(stream.capture); known != m_indexes.end()) {
        return known->second;
    }
    const auto heir = std::ranges::find_if(m_appliers, [&](const auto& applier) { return applier.concerns(stream); });
    return heir != m_appliers.end() ? std::optional<std::size_t>(heir - m_appliers.begin()) : std::nullopt;
}

StreamApplier* Apply::applierOf(const StreamInfo& stream) {
    const std::optional<std::size_t> index = indexOf(stream);
    return index ? &m_appliers[*index] : nullptr;
}

/// The tickets of each run begin at random, since a heartbeat may still answer one of the run before.
std::uint64_t Apply::askOriginsToLook() {
    std::uint64_t unused = 0;
    m_look.compare_exchange_strong(unused, randomId());
    const std::uint64_t ticket = ++m_look;
    wake()->raise();
    return ticket;
}

bool Apply::isAnswered(std::uint64_t ticket, const Heartbeat& heartbeat) const {
    const auto answer = heartbeat.looks.find(name());
    return answer != heartbeat.looks.end() && answer->second >= ticket && answer->second <= m_look;
}

} // namespace redoweave
