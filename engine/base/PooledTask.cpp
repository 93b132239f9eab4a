#include "engine/base/PooledTask.h"

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace redoweave {

/// All but `work` is guarded by the pool's mutex.
struct PooledTask::State {
    std::function<Duration()> work;
    Steady::time_point due;
    bool running = false;
    bool woken = false; ///< While it was running.
    bool removed = false;
};

class PooledTask::Pool {
public:
    /// The pool is never destroyed, since its threads outlive every static object.
    static Pool& instance() {
        static Pool* const pool = new Pool; // NOLINT(cppcoreguidelines-owning-memory)
        return *pool;
    }

    void wake(State& task) {
        const std::scoped_lock lock(m_mutex);
        if (task.running) {
            task.woken = true;
        } else if (const auto now = Steady::now(); !task.removed && task.due > now) {
            m_queue.erase({task.due, &task});
            schedule(task, now);
            m_work.notify_one();
        }
    }

    void remove(State& task) {
        std::unique_lock lock(m_mutex);
        task.removed = true;
        m_queue.erase({task.due, &task});
        m_finished.wait(lock, [&] { return !task.running; });
    }

private:
    Pool() {
        constexpr int threads = 4;
        for (int i = 0; i < threads; ++i) {
            std::thread([this] { run(); }).detach();
        }
    }

    void schedule(State& task, Steady::time_point due) {
        task.due = due;
        m_queue.emplace(due, &task);
    }

    [[noreturn]] void run() {
        for (std::unique_lock lock(m_mutex);;) {
            const auto due = m_queue.empty() ? Steady::now() + 1h : m_queue.begin()->first;
            if (due > Steady::now()) {
                m_work.wait_until(lock, due);
                continue;
            }
            State& task = *m_queue.extract(m_queue.begin()).value().second;
            task.running = true;
            task.woken = false;
            lock.unlock();
            const Duration rest = task.work();
            lock.lock();
            task.running = false;
            if (task.removed) {
                m_finished.notify_all();
            } else {
                schedule(task, Steady::now() + (task.woken ? Duration(0) : rest));
            }
        }
    }

    std::mutex m_mutex;
    std::condition_variable m_work;
    std::condition_variable m_finished;
    std::set<std::pair<Steady::time_point, State*>> m_queue; ///< The tasks that are not running, by when they are due.
};

PooledTask::PooledTask(std::function<Duration()> work)
    : m_state(std::make_shared<State>(State{std::move(work), Steady::time_point::max()})) {
    Pool::instance().wake(*m_state);
}

PooledTask::~PooledTask() {
    Pool::instance().remove(*m_state);
}

std::function<void()> PooledTask::waker() const {
    return [state = m_state] { Pool::instance().wake(*state); };
}

} // namespace redoweave
