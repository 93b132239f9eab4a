#include "engine/apply/Apply.h"

#include "engine/apply/ErrorQueue.h"

#include <algorithm>

namespace redoweave {
namespace {

bool worse(const Condition& left, const Condition& right) {
    return left.state > right.state;
}

} // namespace

Apply::Apply(ApplySpec spec, bool enabled, TargetFactory target, const Queue& queue, EventLog& events)
    : Stage(spec.name, enabled, events), m_spec(std::move(spec)), m_factory(std::move(target)),
      m_lanes(queue.lanesOf(name())) {
    std::set<std::string> captures;
    for (const Lane* lane : m_lanes) {
        captures.insert(lane->config().stream.capture);
    }
    for (Lane* lane : m_lanes) {
        lane->watchAsSubscriber(wake());
        m_feeds.emplace_back(*lane, m_spec, captures);
    }
}

void Apply::open() {
    if (m_target && m_target->replaced()) {
        m_target.reset();
    }
    if (!m_target) {
        m_target = m_factory.open();
        m_ledger = m_target->ledger();
        m_ledgerKnown = true;
        for (Feed& feed : m_feeds) {
            feed.reconsider();
        }
        publishErrors();
    }
}

void Apply::peek() {
    m_ledger = m_factory.peek();
    m_ledgerKnown = true;
    publishErrors();
    publish();
}

void Apply::rest() {
    release();
    if (!m_ledgerKnown) {
        peek();
    }
}

Duration Apply::step() {
    open();
    const std::size_t errorsBefore = m_ledger.errors.size();
    bool worked = false;
    for (Feed& feed : m_feeds) {
        worked = feed.advance(*m_target, m_ledger, [this] { checkInterrupt(); }) || worked;
    }
    if (m_ledger.errors.size() != errorsBefore) {
        publishErrors();
    }
    const Condition worst = publish();
    setCondition(worst.state, worst.notice);
    return worked ? again : idle;
}

Condition Apply::publish() {
    View view;
    Condition worst{State::Running};
    for (Feed& feed : m_feeds) {
        feed.review(m_ledger);
        view.reaches[feed.source().capture] = feed.reach();
        const auto [origin, first] = view.origins.try_emplace(feed.source().origin);
        if (first || worse(feed.condition(), origin->second.condition)) {
            origin->second = {feed.condition(), feed.reach().scn, feed.currentAsOf()};
        }
        worst = worse(feed.condition(), worst) ? feed.condition() : worst;
        view.passed += feed.passedInChunk();
        if (feed.copy() && (!view.copy || feed.copy()->messages > view.copy->messages)) {
            view.copy = feed.copy();
        }
    }
    for (const Progress& progress : m_ledger.progress) {
        view.messages += concerns(progress.stream) ? progress.messages : 0;
    }
    const std::scoped_lock lock(m_viewMutex);
    m_view = std::move(view);
    return worst;
}

bool Apply::concerns(const StreamInfo& stream) const {
    return std::any_of(m_feeds.begin(), m_feeds.end(), [&](const Feed& feed) { return feed.concerns(stream); });
}

std::string Apply::idOf(const ErrorEntry& entry) const {
    return name() + ":" + std::to_string(entry.number);
}

void Apply::publishErrors() {
    std::vector<QueuedError> errors;
    for (const ErrorEntry& entry : m_ledger.errors) {
        if (concerns(entry.stream)) {
            errors.push_back(
                {idOf(entry), name(), entry.stream.origin, entry.scn, entry.conflict.table, entry.conflict.notice});
            errors.back().notice.element = name();
        }
    }
    const std::scoped_lock lock(m_viewMutex);
    m_errors = std::move(errors);
}

ApplyStatus Apply::status() const {
    ApplyStatus status{condition(), enabled(), statusOf(name(), m_lanes, now()).backlog};
    const State state = status.condition.state;
    const bool working = state == State::Running || state == State::Copying || someOriginStuck();
    const std::scoped_lock lock(m_viewMutex);
    status.backlog.messages -= std::min(status.backlog.messages, m_view.passed);
    status.messages = m_view.messages;
    status.errors = m_errors.size();
    status.copy = started() && enabled() ? m_view.copy : std::nullopt;
    for (const auto& [origin, view] : m_view.origins) {
        OriginStatus& shown = status.origins[origin];
        shown = {working ? view.condition : status.condition, view.scn};
        if (view.currentAsOf) {
            shown.stalenessSeconds = std::max(0.0, seconds(now() - *view.currentAsOf));
        }
    }
    return status;
}

Reach Apply::reach(const std::string& capture) const {
    const std::scoped_lock lock(m_viewMutex);
    const auto found = m_view.reaches.find(capture);
    return found != m_view.reaches.end() ? found->second : Reach();
}

bool Apply::someOriginStuck() const {
    const Condition own = condition();
    const std::scoped_lock lock(m_viewMutex);
    return own.state == State::Failed &&
           std::any_of(m_view.origins.begin(), m_view.origins.end(), [&](const auto& origin) {
               const std::optional<Notice>& notice = origin.second.condition.notice;
               return notice && notice->code == own.notice->code;
           });
}

std::vector<QueuedError> Apply::errors() const {
    const std::scoped_lock lock(m_viewMutex);
    return m_errors;
}

void Apply::command(const std::function<void()>& action) {
    betweenSteps([&] {
        open();
        action();
        publishErrors();
        const Condition worst = publish();
        if (started() && enabled()) {
            setCondition(worst.state, worst.notice);
        } else {
            release();
        }
    });
}

std::vector<QueuedError> Apply::settleErrors(const std::optional<std::string>& id, bool retry) {
    std::vector<QueuedError> failed;
    command([&] {
        std::set<std::string> tried;
        for (const ErrorEntry& entry : std::vector(m_ledger.errors)) {
            if (concerns(entry.stream) && id.value_or(idOf(entry)) == idOf(entry)) {
                tried.insert(idOf(entry));
                (retry ? retryError : deleteError)(*m_target, m_ledger, entry.number);
            }
        }
        publishErrors();
        failed = errors();
        std::erase_if(failed, [&](const QueuedError& error) { return !tried.contains(error.id); });
    });
    return failed;
}

void Apply::requestCopy(const std::vector<std::string>& tables) {
    command([&] {
        for (Progress& progress : m_ledger.progress) {
            if (!concerns(progress.stream)) {
                continue;
            }
            CopyRequest request{randomId(), tables};
            if (progress.copy && (progress.copy->tables.empty() || tables.empty())) {
                request.tables.clear();
            } else if (progress.copy) {
                request.tables.insert(request.tables.end(), progress.copy->tables.begin(), progress.copy->tables.end());
            }
            // What an unfinished copy has brought must follow the changes until the new one comes.
            progress.instantiated = progress.instantiated || progress.position.part > 0;
            progress.position.part = 0;
            progress.copy = std::move(request);
            m_target->begin(progress.stream);
            m_target->saveProgress(progress);
            m_target->commit();
        }
        if (m_spec.instantiate == Instantiate::Replace && tables.empty()) { // Nothing that they would change survives.
            for (const ErrorEntry& entry : std::vector(m_ledger.errors)) {
                if (concerns(entry.stream)) {
                    deleteError(*m_target, m_ledger, entry.number);
                }
            }
        }
    });
}

} // namespace redoweave
