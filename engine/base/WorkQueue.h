#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace redoweave {

/// Runs jobs that may block, on threads that it starts as it needs them. Thread-safe. The destructor drops the jobs
/// that have not begun, and waits for the others.
class WorkQueue {
public:
    explicit WorkQueue(std::size_t mostThreads) : m_mostThreads(mostThreads) {}

    /// `job` must not throw.
    void post(std::function<void()> job) {
        const std::scoped_lock lock(m_mutex);
        m_jobs.push_back(std::move(job));
        if (m_jobs.size() > m_idle && m_threads.size() < m_mostThreads) {
            m_threads.emplace_back(std::bind_front(&WorkQueue::run, this));
        }
        m_posted.notify_one();
    }

private:
    void run(const std::stop_token& stop) {
        for (std::unique_lock lock(m_mutex);; lock.lock()) {
            ++m_idle;
            m_posted.wait(lock, stop, [this] { return !m_jobs.empty(); });
            --m_idle;
            if (stop.stop_requested()) {
                return;
            }
            const std::function<void()> job = std::move(m_jobs.front());
            m_jobs.pop_front();
            lock.unlock();
            job();
        }
    }

    std::size_t m_mostThreads;
    std::mutex m_mutex;
    std::condition_variable_any m_posted;
    std::deque<std::function<void()>> m_jobs;
    std::size_t m_idle = 0;
    std::vector<std::jthread> m_threads;
};

} // namespace redoweave
