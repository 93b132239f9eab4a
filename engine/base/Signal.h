#pragma once

#include "engine/base/Clock.h"

#include <condition_variable>
#include <memory>
#include <mutex>

namespace redoweave {

/// An auto-reset event that wakes one waiting thread. A raise() that comes before the wait() is not lost. Thread-safe.
class Signal {
public:
    void raise() {
        {
            const std::scoped_lock lock(m_mutex);
            m_raised = true;
        }
        m_changed.notify_one();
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
};

using SignalPtr = std::shared_ptr<Signal>;

} // namespace redoweave
