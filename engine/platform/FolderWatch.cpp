#include "engine/platform/FolderWatch.h"

#include "engine/platform/Poll.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

namespace redoweave {
namespace {

constexpr std::size_t mostEvents = 100'000;
/// After so long with events of other files alone, the thread lets these gather, which spares their writers.
constexpr Duration attentionSpan = 2s;
constexpr Duration gathering = 1ms;

FolderWatch::Kind kindOf(std::uint32_t mask) {
    using Kind = FolderWatch::Kind;
    if ((mask & (IN_MODIFY | IN_CLOSE_WRITE)) != 0) {
        return (mask & IN_MODIFY) != 0 ? Kind::Written : Kind::Closed;
    }
    return (mask & (IN_CREATE | IN_MOVED_TO)) != 0 ? Kind::Created : Kind::Removed;
}

} // namespace

class FolderWatch::Hub {
public:
    static Hub& instance() {
        static Hub hub;
        return hub;
    }

    ~Hub() {
        m_stop.raise();
        m_thread.join();
    }
    Hub(const Hub&) = delete;
    Hub& operator=(const Hub&) = delete;

    void add(FolderWatch& watch, const std::filesystem::path& folder) {
        constexpr std::uint32_t mask =
            IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_EXCL_UNLINK;
        const std::scoped_lock lock(m_mutex);
        distribute();
        watch.m_folder = ::inotify_add_watch(m_inotify.get(), folder.c_str(), mask);
        throwFileErrorIf(watch.m_folder < 0, folder);
        for (std::size_t file = 0; file < watch.m_names.size(); ++file) {
            m_folders[watch.m_folder].emplace(watch.m_names[file], std::pair(&watch, file));
        }
    }

    void start(FolderWatch& watch, std::function<void()> notify) {
        const std::scoped_lock lock(m_mutex);
        watch.m_notify = std::move(notify);
        schedule(watch);
        wakeIfDue();
    }

    void remove(FolderWatch& watch) {
        std::unique_lock lock(m_mutex);
        m_called.wait(lock, [&] { return m_calling != &watch; });
        std::erase(m_due, &watch);
        Files& files = m_folders[watch.m_folder];
        std::erase_if(files, [&](const auto& entry) { return entry.second.first == &watch; });
        if (files.empty()) {
            m_folders.erase(watch.m_folder);
            ::inotify_rm_watch(m_inotify.get(), watch.m_folder);
        }
    }

    std::vector<Event> eventsOf(FolderWatch& watch, bool taking) {
        const std::scoped_lock lock(m_mutex);
        distribute();
        std::vector<Event> events = taking ? std::exchange(watch.m_events, {}) : watch.m_events;
        if (taking) {
            std::erase(m_due, &watch);
        }
        wakeIfDue();
        return events;
    }

private:
    using Files = std::multimap<std::string, std::pair<FolderWatch*, std::size_t>, std::less<>>;

    Hub() : m_inotify(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)), m_kick(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
        throwFileErrorIf(!m_inotify || !m_kick, "inotify");
        m_thread = std::thread([this] { run(); });
    }

    void schedule(FolderWatch& watch) {
        if (watch.m_notify && !watch.m_events.empty() && std::ranges::count(m_due, &watch) == 0) {
            m_due.push_back(&watch);
        }
    }

    /// For events that another thread has read from under the sleeping one.
    void wakeIfDue() {
        if (!m_due.empty() && m_calling == nullptr) {
            ::eventfd_write(m_kick.get(), 1);
        }
    }

    void deliver(FolderWatch& watch, Event event) {
        if (watch.m_events.size() == mostEvents) {
            watch.m_events = {Event()};
        }
        if (watch.m_events.empty() || watch.m_events.back() != event) {
            watch.m_events.push_back(event);
        }
        m_lastWanted = Steady::now();
        schedule(watch);
    }

    void deliver(const inotify_event& event, std::string_view name) {
        for (auto& [folder, files] : m_folders) {
            if (folder != event.wd && (event.mask & IN_Q_OVERFLOW) == 0) {
                continue;
            }
            const auto [first, last] = name.empty() ? std::pair(files.begin(), files.end()) : files.equal_range(name);
            for (auto entry = first; entry != last; ++entry) {
                deliver(*entry->second.first, name.empty() ? Event() : Event{entry->second.second, kindOf(event.mask)});
            }
        }
    }

    void distribute() {
        constexpr std::size_t longestEvent = sizeof(inotify_event) + NAME_MAX + 1;
        for (std::size_t size = m_buffer.size(); size + longestEvent > m_buffer.size();) {
            size = static_cast<std::size_t>(
                std::max<ssize_t>(::read(m_inotify.get(), m_buffer.data(), m_buffer.size()), 0));
            for (std::size_t at = 0; at < size;) {
                inotify_event event{};
                std::memcpy(&event, &m_buffer[at], sizeof event);
                deliver(event, event.len > 0 ? &m_buffer[at + sizeof event] : "");
                at += sizeof event + event.len;
            }
        }
    }

    bool sleep() {
        std::array<pollfd, 3> wanted{
            {{m_stop.descriptor().get(), POLLIN, 0}, {m_kick.get(), POLLIN, 0}, {m_inotify.get(), POLLIN, 0}}};
        ::poll(wanted.data(), wanted.size(), -1);
        if (eventfd_t count = 0; wanted[1].revents != 0) {
            ::eventfd_read(m_kick.get(), &count);
        }
        return wanted[0].revents == 0;
    }

    void run() {
        while (sleep()) {
            std::unique_lock lock(m_mutex);
            for (distribute(); !m_due.empty();) {
                FolderWatch& watch = *m_due.front();
                m_due.pop_front();
                m_calling = &watch;
                lock.unlock();
                watch.m_notify();
                lock.lock();
                m_calling = nullptr;
                m_called.notify_all();
            }
            if (Steady::now() - m_lastWanted > attentionSpan) {
                lock.unlock();
                std::this_thread::sleep_for(gathering);
            }
        }
    }

    Descriptor m_inotify;
    Descriptor m_kick;
    CancelFlag m_stop;
    std::mutex m_mutex; ///< Guards the members below, and each watch's events.
    std::array<char, 1U << 16U> m_buffer{};
    std::map<int, Files> m_folders;
    std::deque<FolderWatch*> m_due;
    const FolderWatch* m_calling = nullptr;
    std::condition_variable m_called;
    Steady::time_point m_lastWanted;
    std::thread m_thread;
};

FolderWatch::FolderWatch(const std::filesystem::path& folder, std::vector<std::string> names)
    : m_names(std::move(names)) {
    Hub::instance().add(*this, folder);
}

FolderWatch::~FolderWatch() {
    Hub::instance().remove(*this);
}

void FolderWatch::start(std::function<void()> notify) {
    Hub::instance().start(*this, std::move(notify));
}

std::vector<FolderWatch::Event> FolderWatch::take() {
    return Hub::instance().eventsOf(*this, true);
}

std::vector<FolderWatch::Event> FolderWatch::peek() {
    return Hub::instance().eventsOf(*this, false);
}

} // namespace redoweave
