#pragma once

#include "engine/support/Clock.h"
#include "engine/support/File.h"

#include <vector>

namespace redoweave::sqlite {

/// Sleeps until one of some files is written to, or closed by a writer. Where the system has no watch to spare, it
/// sleeps briefly.
class ChangeWatch {
public:
    explicit ChangeWatch(std::vector<std::filesystem::path> files);

    /// Returns whether a file may have been written to since the last call.
    bool wait(Duration longest);
    /// Sleeps whatever is written. After many of these in a row it stops watching, which costs each write something.
    void doze(Duration pause);
    /// Ends this wait and all later ones. Thread-safe.
    void cancel();

private:
    void watch();

    std::vector<std::filesystem::path> m_files;
    std::vector<int> m_watches;
    int m_dozes = 0;
    Descriptor m_changes;
    Descriptor m_cancel;
};

} // namespace redoweave::sqlite
