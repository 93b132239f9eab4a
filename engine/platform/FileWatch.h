#pragma once

#include "engine/platform/Poll.h"

#include <vector>

namespace redoweave {

/// Lets a thread sleep until one of some files is opened, written to, or closed by a writer (inotify). Where the system
/// has no watch to spare, it polls every 10 ms. Used by one thread. `cancel` ends its waits, and must outlive it.
class FileWatch {
public:
    enum class Events { WritesAndCloses, Closes };

    FileWatch(std::vector<std::filesystem::path> files, Events events, const CancelFlag& cancel);

    /// Returns whether a file may have been written to since the last call.
    bool wait(Duration longest);
    /// Sleeps for all of `pause`. After 16 calls in a row it suspends the watch, which slows the application's writes.
    void doze(Duration pause);

private:
    void watch();

    std::vector<std::filesystem::path> m_files;
    std::uint32_t m_mask;
    std::vector<int> m_watches;
    int m_dozes = 0;
    Descriptor m_changes;
    const CancelFlag& m_cancel;
};

} // namespace redoweave
