#pragma once

#include "engine/api/EventLog.h"
#include "engine/base/PooledTask.h"
#include "engine/base/Signal.h"
#include "engine/queue/BackOff.h"

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

namespace redoweave {

/// The base of a capture, a propagation and an apply: a thread that calls step(), an on/off switch, and a condition to
/// show. A step that throws is retried with back-off. Steps, release() and commands never overlap, so a subclass needs
/// no lock for state that only they use. The public functions are thread-safe.
///
/// Call stop() before destroying a stage that was started.
class Stage {
public:
    /// A pooled stage takes turns on the threads of PooledTask, so its steps must not wait for the network.
    enum class Thread { Own, Pooled };

    Stage(std::string name, bool enabled, EventLog& events, Thread thread = Thread::Own);
    virtual ~Stage() = default;

    void start();
    /// Asks the thread to end, giving up a step that is under way. stop() also waits for it.
    void requestStop();
    void stop();

    /// In effect on return. Switching off gives up a step that is under way.
    void setEnabled(bool enabled);

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] bool enabled() const { return m_enabled; }
    [[nodiscard]] Condition condition() const;
    /// How long the stage has been in its present State.
    [[nodiscard]] Duration timeInState() const;

protected:
    static constexpr Duration again{0};
    static constexpr Duration idle = std::chrono::milliseconds(500);

    /// Does a bounded amount of work. Returns how long to rest unless woken.
    virtual Duration step() = 0;
    /// The condition to show after the stage is switched on, until its first step.
    [[nodiscard]] virtual Condition readiness() const { return {State::Running}; }
    /// Takes the place of step() while the switch is off.
    virtual void rest() { release(); }
    /// Drops connections and whatever else a failed or interrupted step left in an unknown state. Must not throw.
    virtual void release() {}

    /// Called when a command has thrown. Must not throw.
    virtual void releaseAfterCommand() { release(); }

    /// Runs `command` on the caller's thread, between two steps. While waiting for its turn it calls `whileWaiting`,
    /// which may throw. Throws Error after 10 s behind a stalled step.
    void betweenSteps(const std::function<void()>& command, const std::function<void()>& whileWaiting = {});
    /// Says that the step is waiting for a server that has been silent for seconds. Call it often while the stall
    /// lasts: the stage shows as waiting, and commands fail rather than queue behind the step.
    void noteStall(Notice notice);
    /// Throws if the step should be given up. Long steps call it often.
    void checkInterrupt() const;
    void setCondition(State state, std::optional<Notice> notice = std::nullopt) {
        setCondition({state, std::move(notice)});
    }
    void setCondition(Condition condition);
    void remark(Notice notice); ///< Adds an event to the event log, without changing the condition.

    [[nodiscard]] const SignalPtr& wake() const { return m_wake; }
    [[nodiscard]] const Clock& clock() const { return m_events.clock(); }
    [[nodiscard]] Time now() const { return clock().now(); }
    [[nodiscard]] bool started() const { return m_started; }

private:
    void run();
    Duration turn();
    Duration attempt();
    [[nodiscard]] std::optional<Notice> stall() const;

    std::string m_name;
    EventLog& m_events;
    SignalPtr m_wake = std::make_shared<Signal>();
    std::atomic<bool> m_enabled;
    std::atomic<bool> m_started = false;
    std::atomic<bool> m_stopping = false;

    std::timed_mutex m_turnstile; ///< Taken before m_stepMutex, so that a busy thread cannot starve a command.
    std::timed_mutex m_stepMutex;
    BackOff m_backOff;

    mutable std::mutex m_conditionMutex;
    Condition m_condition;
    Steady::time_point m_since;
    Notice m_stall;
    Steady::time_point m_stalledUntil;
    Thread m_runsOn;
    std::thread m_thread;
    std::optional<PooledTask> m_task;
};

} // namespace redoweave
