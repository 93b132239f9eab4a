#pragma once

#include "engine/base/Clock.h"

#include <functional>
#include <memory>

namespace redoweave {

/// Recurring work on the process's few shared threads, for things of which there may be thousands. A task never runs
/// beside itself, and must not wait for the network or for another task. Thread-safe.
class PooledTask {
public:
    /// `work` first runs at once. It returns how long to rest unless woken, and must not throw.
    explicit PooledTask(std::function<Duration()> work);
    /// Waits for a run that is under way, so the work itself must not destroy its task.
    ~PooledTask();
    PooledTask(const PooledTask&) = delete;
    PooledTask& operator=(const PooledTask&) = delete;

    /// A function that ends the task's rest. It may outlive the task, and then does nothing.
    [[nodiscard]] std::function<void()> waker() const;

private:
    struct State;
    class Pool;

    std::shared_ptr<State> m_state;
};

} // namespace redoweave
