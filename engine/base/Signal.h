#pragma once

#include "engine/base/Clock.h"

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

namespace redoweave {

/// An auto-reset event that wakes one waiting thread. A raise() that comes before the wait() is not lost. Thread-safe.
class Signal {
public:
    void raise() {
        {
            const std::scoped_lock lock(m_mutex);
            m_raised = true;
            if (m_forward) {
                m_forward();
            }
        }
        m_changed.notify_one();
    }

    /// Has each raise() call `wake` too, for a waiter that has no thread of its own.
    void forwardTo(std::function<void()> wake) {
        const std::scoped_lock lock(m_mutex);
        m_forward = std::move(wake);
    }

    /// Whether it has been raised since the last take() or wait().
    bool take() {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_raised, false);
    }

    void wait(Duration longest) {
        std::unique_lock lock(m_mutex);
        m_changed.wait_for(lock, longest, [this] { return m_raised; });
        m_raised = false;
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_changed;
    bool m_raised = false;
    std::function<void()> m_forward;
};

using SignalPtr = std::shared_ptr<Signal>;

} // namespace redoweave
