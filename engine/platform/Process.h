#pragma once

#include "engine/platform/Poll.h"

#include <functional>
#include <memory>
#include <vector>

namespace redoweave {

/// A forked copy of this process that runs one function, and goes on while this process is stopped. It has every signal
/// blocked, so it runs none of our handlers and Ctrl+Z does not stop it. Used by one thread at a time.
class HelperProcess {
public:
    /// The child closes all descriptors but `kept`, calls `body` and exits. `body` gets a flag that is
    /// raised when this process dies. It must take no mutex but the allocator's, which fork() resets.
    /// If fork() fails there is no child and no error. Other failures throw an Error that names `subject`.
    HelperProcess(const char* name, std::vector<int> kept, const std::function<void(const CancelFlag&)>& body,
                  const std::filesystem::path& subject);
    ~HelperProcess() { kill(); }
    HelperProcess(const HelperProcess&) = delete;
    HelperProcess& operator=(const HelperProcess&) = delete;

    void kill();                     ///< Returns once the child is gone.
    static bool parentIsSuspended(); ///< For `body`: whether a signal has stopped the process.

private:
    Descriptor m_pipe;
    int m_id = -1;
};

/// Zeroed memory that is shared with each HelperProcess started later. Throws an Error that names `subject`.
std::shared_ptr<void> mapSharedMemory(std::size_t size, const std::filesystem::path& subject);

Duration threadProcessorTime(); ///< What the calling thread has used so far.
std::string hostName();

} // namespace redoweave
