#include "engine/backends/sqlite/log/ChangeWatch.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <thread>
#include <utility>

namespace redoweave::sqlite {

ChangeWatch::ChangeWatch(std::vector<std::filesystem::path> files)
    : m_files(std::move(files)), m_changes(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)),
      m_cancel(::eventfd(0, EFD_CLOEXEC)) {
    watch();
}

void ChangeWatch::watch() {
    for (const std::filesystem::path& file : m_files) {
        if (m_changes && m_watches.emplace_back(
                             ::inotify_add_watch(m_changes.get(), file.c_str(), IN_MODIFY | IN_CLOSE_WRITE)) < 0) {
            m_changes = Descriptor();
        }
    }
}

void ChangeWatch::doze(Duration pause) {
    constexpr int dozesOfBusyLog = 16;
    if (m_changes && !m_watches.empty() && ++m_dozes == dozesOfBusyLog) {
        for (const int watch : std::exchange(m_watches, {})) {
            ::inotify_rm_watch(m_changes.get(), watch);
        }
    }
    std::this_thread::sleep_for(pause);
}

bool ChangeWatch::wait(Duration longest) {
    m_dozes = 0;
    if (m_changes && m_watches.empty()) {
        watch();
        return true;
    }
    const Duration pause = m_changes ? longest : std::min<Duration>(longest, std::chrono::milliseconds(10));
    const timespec timeout{pause.count() / 1'000'000, pause.count() % 1'000'000 * 1000};
    std::array<pollfd, 2> waiting{{{m_changes.get(), POLLIN, 0}, {m_cancel.get(), POLLIN, 0}}};
    ::ppoll(waiting.data(), waiting.size(), &timeout, nullptr);
    std::array<char, 4096> events{};
    bool written = false;
    while (waiting[0].revents != 0 && ::read(m_changes.get(), events.data(), events.size()) > 0) {
        written = true;
    }
    return written;
}

void ChangeWatch::cancel() {
    ::eventfd_write(m_cancel.get(), 1);
}

} // namespace redoweave::sqlite
