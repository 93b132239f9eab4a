#include "engine/queue/Stage.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Replication.h"

namespace redoweave {

Stage::Stage(std::string name, bool enabled, EventLog& events, Thread thread)
    : m_name(std::move(name)), m_events(events), m_enabled(enabled), m_runsOn(thread) {}

void Stage::start() {
    m_started = true;
    setCondition(m_enabled ? readiness() : Condition{State::Disabled});
    if (m_runsOn == Thread::Own) {
        m_thread = std::thread([this] { run(); });
    } else {
        m_wake->forwardTo(m_task.emplace([this] { return m_stopping ? idle : turn(); }).waker());
        m_wake->raise();
    }
}

void Stage::requestStop() {
    m_stopping = true;
    m_wake->raise();
}

void Stage::stop() {
    requestStop();
    if (m_thread.joinable()) {
        m_thread.join();
    } else if (m_task) {
        m_task.reset();
        const std::scoped_lock lock(m_stepMutex);
        release();
    }
}

void Stage::setEnabled(bool enabled) {
    if (m_enabled.exchange(enabled) == enabled || !m_started) {
        return;
    }
    betweenSteps([&] {
        if (!enabled) {
            release();
        }
        setCondition(enabled ? readiness() : Condition{State::Disabled});
    });
}

void Stage::noteStall(Notice notice) {
    const std::scoped_lock lock(m_conditionMutex);
    m_stall = std::move(notice);
    m_stall.element = m_name;
    m_stalledUntil = Steady::now() + 500ms;
}

std::optional<Notice> Stage::stall() const {
    const std::scoped_lock lock(m_conditionMutex);
    return m_enabled && Steady::now() < m_stalledUntil ? std::optional(m_stall) : std::nullopt;
}

Condition Stage::condition() const {
    if (std::optional<Notice> notice = stall()) {
        return {State::Waiting, std::move(notice)};
    }
    const std::scoped_lock lock(m_conditionMutex);
    return m_started || m_enabled ? m_condition : Condition{State::Disabled};
}

Duration Stage::timeInState() const {
    const std::scoped_lock lock(m_conditionMutex);
    return std::chrono::duration_cast<Duration>(Steady::now() - m_since);
}

void Stage::betweenSteps(const std::function<void()>& command, const std::function<void()>& whileWaiting) {
    // A stall may be a statement that is only slow, so a command gives it some time.
    const Steady::time_point patienceEnds = Steady::now() + 10s;
    const auto take = [&](std::timed_mutex& mutex) {
        std::unique_lock lock(mutex, std::defer_lock);
        // The thread sanitizer does not know the call behind a wait on the steady clock.
        while (!lock.try_lock_until(std::chrono::system_clock::now() + 50ms)) {
            if (std::optional<Notice> notice = stall(); notice && Steady::now() > patienceEnds) {
                throw Error(std::move(*notice));
            }
            if (whileWaiting) {
                whileWaiting();
            }
        }
        return lock;
    };
    const std::unique_lock turn = take(m_turnstile);
    const std::unique_lock lock = take(m_stepMutex);
    m_backOff.hurry();
    m_wake->raise();
    try {
        command();
    } catch (...) {
        releaseAfterCommand();
        throw;
    }
}

void Stage::checkInterrupt() const {
    if (m_stopping || !m_enabled) {
        throw Error(notices::interrupted());
    }
}

void Stage::setCondition(Condition condition) {
    if (condition.notice) {
        condition.notice->element = m_name;
    }
    const std::scoped_lock lock(m_conditionMutex);
    if (m_condition.state != condition.state) {
        m_since = Steady::now();
    }
    if (m_condition.state != condition.state || m_condition.notice != condition.notice) {
        m_events.add(m_name, condition.state, condition.notice);
    }
    m_condition = std::move(condition);
}

void Stage::remark(Notice notice) {
    notice.element = m_name;
    m_events.add(m_name, std::nullopt, std::move(notice));
}

void Stage::run() {
    while (!m_stopping) {
        if (const Duration pause = turn(); pause > again) {
            m_wake->wait(pause);
        }
    }
    const std::scoped_lock lock(m_stepMutex);
    release();
}

/// Takes a step, and returns how long to rest. Idle stages wake together, so that one step downstream takes all their
/// heartbeats.
Duration Stage::turn() {
    const Duration pause = attempt();
    return pause == idle ? idle - std::chrono::duration_cast<Duration>(Steady::now().time_since_epoch()) % idle : pause;
}

Duration Stage::attempt() {
    std::unique_lock turn(m_turnstile);
    const std::scoped_lock lock(m_stepMutex);
    turn.unlock();
    if (const Duration left = m_backOff.left(); left > 0s) {
        return left;
    }
    try {
        Duration pause = idle;
        if (m_enabled) {
            pause = step();
        } else {
            rest();
        }
        m_backOff.succeeded();
        return pause;
    } catch (const std::exception& exception) {
        release();
        const Notice notice = noticeOf(exception);
        if (notices::interrupted.matches(notice)) {
            return again;
        }
        if (const Condition& failure = m_backOff.failed(notice, now()); m_enabled) {
            setCondition(failure);
        }
        return m_backOff.left();
    }
}

} // namespace redoweave
