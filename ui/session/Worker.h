#pragma once

#include "engine/base/Error.h"

#include <QObject>
#include <QThreadPool>

#include <optional>

namespace redoweave::ui {

/// The default of an optional callback.
inline void doNothing() {}

/// What a job returned, or why it failed.
template <typename T>
struct JobResult {
    T value{};
    std::optional<Notice> failure;
};

/// Runs blocking jobs in order on one background thread. Create and destroy it on the GUI thread. The destructor waits
/// for the running job, and drops queued jobs and undelivered results, so declare it after the members that jobs use.
class Worker {
public:
    Worker() {
        m_pool.setMaxThreadCount(1);
        m_pool.setExpiryTimeout(-1);
    }
    ~Worker() {
        m_pool.clear();
        m_pool.waitForDone();
    }

    /// Runs `job` on the worker's thread, then calls `done` on the GUI thread with its JobResult.
    template <typename Job, typename Done>
    void post(Job job, Done done) {
        m_pool.start([this, job = std::move(job), done = std::move(done)] {
            JobResult<decltype(job())> outcome;
            try {
                outcome.value = job();
            } catch (const std::exception& exception) {
                outcome.failure = noticeOf(exception);
            }
            QMetaObject::invokeMethod(
                &m_receiver, [done, outcome = std::move(outcome)] { done(outcome); }, Qt::QueuedConnection);
        });
    }

private:
    QObject m_receiver;
    QThreadPool m_pool;
};

} // namespace redoweave::ui
