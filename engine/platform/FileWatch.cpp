#include "engine/platform/FileWatch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <thread>
#include <utility>

namespace redoweave {

FileWatch::FileWatch(std::vector<std::filesystem::path> files, Events events, const CancelFlag& cancel)
    : m_files(std::move(files)), m_mask(IN_CLOSE_WRITE | (events == Events::Closes ? 0 : IN_MODIFY | IN_OPEN)),
      m_changes(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)), m_cancel(cancel) {
    watch();
}

void FileWatch::watch() {
    for (const std::filesystem::path& file : m_files) {
        if (m_changes && m_watches.emplace_back(::inotify_add_watch(m_changes.get(), file.c_str(), m_mask)) < 0) {
            m_changes = Descriptor();
        }
    }
}

void FileWatch::doze(Duration pause) {
    constexpr int dozesOfBusyLog = 16;
    if (m_changes && !m_watches.empty() && ++m_dozes == dozesOfBusyLog) {
        for (const int watch : std::exchange(m_watches, {})) {
            ::inotify_rm_watch(m_changes.get(), watch);
        }
    }
    std::this_thread::sleep_for(pause);
}

bool FileWatch::wait(Duration longest) {
    m_dozes = 0;
    if (m_changes && m_watches.empty()) {
        watch();
        return true;
    }
    const Duration pause = m_changes ? longest : std::min<Duration>(longest, std::chrono::milliseconds(10));
    const bool woken =
        waitFor(m_changes.get(), Readiness::Readable, std::max(pause, Duration(0)), &m_cancel) != WaitResult::TimedOut;
    std::array<char, 4096> events{};
    bool written = false;
    while (woken && ::read(m_changes.get(), events.data(), events.size()) > 0) {
        written = true;
    }
    return written;
}

} // namespace redoweave
