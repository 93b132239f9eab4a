#include "engine/queue/Stage.h"

#include "engine/support/Error.h"
#include "engine/support/notices/Replication.h"

#include <algorithm>

namespace redoweave {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

Stage::Stage(std::string name, bool enabled, EventLog& events)
    : m_name(std::move(name)), m_events(events), m_enabled(enabled) {}

void Stage::start() {
    m_started = true;
    setCondition(m_enabled ? State::Running : State::Disabled);
    m_thread = std::thread([this] { run(); });
}

void Stage::requestStop() {
    m_stopping = true;
    m_wake->raise();
}

void Stage::stop() {
    requestStop();
    if (m_thread.joinable()) {
        m_thread.join();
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
        setCondition(enabled ? State::Running : State::Disabled);
    });
}

Condition Stage::condition() const {
    const std::scoped_lock lock(m_conditionMutex);
    return m_started || m_enabled ? m_condition : Condition{State::Disabled};
}

Duration Stage::timeInState() const {
    const std::scoped_lock lock(m_conditionMutex);
    return std::chrono::duration_cast<Duration>(Steady::now() - m_since);
}

void Stage::betweenSteps(const std::function<void()>& command) {
    const std::scoped_lock turn(m_turnstile);
    const std::scoped_lock lock(m_stepMutex);
    m_nextTry = {};
    m_wake->raise();
    try {
        command();
    } catch (...) {
        release();
        throw;
    }
}

void Stage::checkInterrupt() const {
    if (m_stopping || !m_enabled) {
        throw Error(notices::interrupted());
    }
}

void Stage::setCondition(State state, std::optional<Notice> notice) {
    if (notice) {
        notice->element = m_name;
    }
    const std::scoped_lock lock(m_conditionMutex);
    if (m_condition.state == state && m_condition.notice == notice) {
        return;
    }
    if (m_condition.state != state) {
        m_since = Steady::now();
    }
    m_condition = {state, notice};
    m_events.add(m_name, state, std::move(notice));
}

void Stage::remark(Notice notice) {
    notice.element = m_name;
    m_events.add(m_name, std::nullopt, std::move(notice));
}

void Stage::run() {
    while (!m_stopping) {
        if (const Duration pause = attempt(); pause > again) {
            m_wake->wait(pause);
        }
    }
    const std::scoped_lock lock(m_stepMutex);
    release();
}

Duration Stage::attempt() {
    std::unique_lock turn(m_turnstile);
    const std::scoped_lock lock(m_stepMutex);
    turn.unlock();
    if (const auto left = m_nextTry - Steady::now(); left > 0s) {
        return std::chrono::ceil<Duration>(left);
    }
    try {
        Duration pause = idle;
        if (m_enabled) {
            pause = step();
        } else {
            rest();
        }
        m_backOff = {};
        return pause;
    } catch (const std::exception& exception) {
        release();
        const Notice notice = noticeOf(exception);
        if (notices::interrupted.matches(notice)) {
            return again;
        }
        const bool transient = notice.nature() == Nature::Transient;
        if (m_enabled) {
            setCondition(transient ? State::Retrying : State::Failed, notice);
        }
        m_backOff =
            transient ? std::clamp<Duration>(m_backOff * 2, 50ms, 2s) : std::clamp<Duration>(m_backOff * 2, 1s, 30s);
        m_nextTry = Steady::now() + m_backOff;
        return m_backOff;
    }
}

} // namespace redoweave
