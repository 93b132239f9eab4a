#include "engine/platform/StandardStreams.h"

#include "engine/platform/File.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdio>

namespace redoweave {

std::size_t readInput(std::span<char> into) {
    ssize_t got = 0;
    while ((got = ::read(STDIN_FILENO, into.data(), into.size())) < 0) {
        throwFileErrorIf(errno != EINTR, "stdin");
    }
    return static_cast<std::size_t>(got);
}

bool outputIsTerminal() {
    return ::isatty(STDOUT_FILENO) != 0;
}

bool outputIsFile() {
    struct stat status {};
    return ::fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

std::size_t terminalColumns() {
    winsize size{};
    return ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

void syncOutput() {
    if (std::fflush(stdout) != 0 || (::fdatasync(STDOUT_FILENO) != 0 && errno != EINVAL && errno != EROFS)) {
        throwFileError("stdout");
    }
}

void awaitOutputRead(const std::function<void()>& onLongWait) {
    constexpr std::chrono::seconds patience(5);
    constexpr int briefPollMilliseconds = 2;
    constexpr int longPollMilliseconds = 50;
    struct stat status {};
    if (::fstat(STDOUT_FILENO, &status) != 0 || !S_ISFIFO(status.st_mode)) {
        return;
    }
    const auto deadline = std::chrono::steady_clock::now() + patience;
    pollfd output{STDOUT_FILENO, 0, 0};
    for (int unread = 0; ::ioctl(STDOUT_FILENO, FIONREAD, &unread) == 0 && unread > 0;) {
        if ((output.revents & POLLERR) != 0) {
            errno = EPIPE;
            throwFileError("stdout");
        }
        const bool late = std::chrono::steady_clock::now() > deadline;
        if (late) {
            onLongWait();
        }
        ::poll(&output, 1, late ? longPollMilliseconds : briefPollMilliseconds);
    }
}

} // namespace redoweave
