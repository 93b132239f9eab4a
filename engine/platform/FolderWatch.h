#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace redoweave {

/// Reports, in their order, the things that happen to some files of one folder (inotify). An event is there by the time
/// that the system call which caused it returns. Equal events in a row count as one.
///
/// All watches of the process share one inotify instance and one thread, so hundreds cost nothing while their files
/// rest. Thread-safe. The constructor throws Error.
class FolderWatch {
public:
    enum class Kind {
        Written, ///< Or cut short.
        Closed,  ///< By a process that had it open for writing.
        Created, ///< Or moved here.
        Removed, ///< Or moved away.
        Unknown, ///< Events were lost, or the folder itself has gone.
    };

    struct Event {
        std::size_t file = 0; ///< Its index among the names.
        Kind kind = Kind::Unknown;

        bool operator==(const Event&) const = default;
    };

    /// The shared thread calls `notify` for as long as there are events, so it must take() them, and must not throw.
    /// Calls begin with start(), and have ended when the destructor returns.
    FolderWatch(const std::filesystem::path& folder, std::vector<std::string> names);
    ~FolderWatch();
    FolderWatch(const FolderWatch&) = delete;
    FolderWatch& operator=(const FolderWatch&) = delete;

    void start(std::function<void()> notify);
    std::vector<Event> take();
    std::vector<Event> peek(); ///< What take() would return.

private:
    class Hub;

    std::vector<std::string> m_names;
    int m_folder = -1;
    std::function<void()> m_notify;
    std::vector<Event> m_events;
};

} // namespace redoweave
