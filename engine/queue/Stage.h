#pragma once

#include "engine/model/EventLog.h"
#include "engine/queue/BackOff.h"
#include "engine/support/Signal.h"

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

namespace redoweave {

/// What a capture, a propagation and an apply share: a thread that takes steps at a queue, a switch, and a condition.
/// A step that throws is tried again, with growing pauses. The public functions are thread-safe.
///
/// Call stop() before destroying one that was started.
class Stage {
public:
    Stage(std::string name, bool enabled, EventLog& events);
    virtual ~Stage() = default;
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;

    void start();
    /// Asks the thread to end, giving up a step that is under way. stop() also waits for it.
    void requestStop();
    void stop();

    /// In effect on return. Switching off gives up a step that is under way.
    void setEnabled(bool enabled);

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] bool enabled() const { return m_enabled; }
    [[nodiscard]] Condition condition() const;
    /// How long it has been in its present state.
    [[nodiscard]] Duration timeInState() const;

protected:
    static constexpr Duration again{0};
    static constexpr Duration idle = std::chrono::milliseconds(500);

    /// Does a bounded amount of work. Returns how long to rest unless woken.
    virtual Duration step() = 0;
    /// What it shows when it is switched on, before its first step.
    [[nodiscard]] virtual Condition readiness() const { return {State::Running}; }
    /// Takes the place of step() while the switch is off.
    virtual void rest() { release(); }
    /// Lets go of what a failed or interrupted step left in an unknown state. Must not throw.
    virtual void release() {}

    /// Called where a command has thrown. Must not throw.
    virtual void releaseAfterCommand() { release(); }

    /// Runs a command on the caller's thread, between two steps. While it waits for its turn it calls `whileWaiting`,
    /// which may throw, and it throws by itself if the step is stalled.
    void betweenSteps(const std::function<void()>& command, const std::function<void()>& whileWaiting = {});
    /// Says that the step is waiting for a server that has been silent for seconds. Call it often while that lasts: the
    /// stage shows as waiting, and commands fail rather than queue behind the step.
    void noteStall(Notice notice);
    /// Throws if the step should be given up. Long steps call it often.
    void checkInterrupt() const;
    void setCondition(State state, std::optional<Notice> notice = std::nullopt) {
        setCondition({state, std::move(notice)});
    }
    void setCondition(Condition condition);
    void remark(Notice notice);

    [[nodiscard]] const SignalPtr& wake() const { return m_wake; }
    [[nodiscard]] const Clock& clock() const { return m_events.clock(); }
    [[nodiscard]] Time now() const { return clock().now(); }
    [[nodiscard]] bool started() const { return m_started; }

private:
    void run();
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
    std::chrono::steady_clock::time_point m_since;
    Notice m_stall;
    std::chrono::steady_clock::time_point m_stalledUntil;
    std::thread m_thread;
};

} // namespace redoweave
