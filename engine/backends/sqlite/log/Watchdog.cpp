#include "engine/backends/sqlite/log/Watchdog.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace redoweave::sqlite {
namespace {

constexpr int millisecondsPerRound = 500;
constexpr int mostMissedRounds = 4;

void closeRange(int first, int last) {
    rlimit limit{};
    if (first <= last && ::close_range(static_cast<unsigned>(first), static_cast<unsigned>(last), 0) != 0 &&
        ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        for (int number = first; number <= last && static_cast<rlim_t>(number) < limit.rlim_cur; ++number) {
            ::close(number);
        }
    }
}

bool lockBytes(int file, int command, short type, ByteRange range) {
    struct flock request {};
    request.l_type = type;
    request.l_start = range.start;
    request.l_len = range.length;
    return ::fcntl(file, command, &request) == 0 && request.l_type != F_UNLCK;
}

} // namespace

struct Watchdog::Shared {
    std::atomic<std::uint64_t> heartbeats = 0;
    std::atomic<bool> hasFired = false;
    std::atomic<bool> excluding = false;

    /// Runs in the child of a process with many threads, so it takes no mutex but the allocator's, which fork() resets.
    [[noreturn]] void watch(int pipeEnd, LiveDatabase& live, Checkpointer& checkpointer) {
        const std::array<int, 2> own = checkpointer.descriptors();
        std::array kept{pipeEnd, live.shmDescriptor(), live.database().descriptor(), live.wal().descriptor(), own[0],
                        own[1]};
        std::sort(kept.begin(), kept.end());
        int first = 0;
        for (const int number : kept) {
            closeRange(first, number - 1);
            first = number + 1;
        }
        closeRange(first, INT32_MAX);
        ::prctl(PR_SET_NAME, "redoweave-watch");
        std::uint64_t seen = 0;
        int stalled = 0;
        int missedRounds = 0;
        for (pollfd waiting{pipeEnd, POLLIN, 0};
             missedRounds < mostMissedRounds && ::poll(&waiting, 1, millisecondsPerRound) <= 0;) {
            if (seen != heartbeats) {
                seen = heartbeats;
                stalled = missedRounds = 0;
                continue;
            }
            if (++stalled >= 2 && excluding) {
                lockBytes(live.shmDescriptor(), F_OFD_SETLK, F_RDLCK, locks::liveness);
            }
            // A round does not count while a checkpoint runs: the tailer may be waiting for it.
            missedRounds += lockBytes(live.shmDescriptor(), F_OFD_GETLK, F_RDLCK, locks::readerSlots(0)) ? 0 : 1;
        }
        if (missedRounds == mostMissedRounds) {
            hasFired = true;
            checkpointer.close();
        }
        ::_exit(0);
    }
};

Watchdog::Watchdog(LiveDatabase& live, OverwriteDetector& detector) : m_checkpointer(live, detector) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throwFileError(live.path());
    }
    const Descriptor readEnd(ends[0]);
    m_pipe = Descriptor(ends[1]);
    void* memory = ::mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) { // NOLINT(performance-no-int-to-ptr): the system's own constant
        throwFileError(live.path());
    }
    m_shared = new (memory) Shared;

    // The child is born with every signal blocked, so that it runs none of our handlers and Ctrl+Z does not stop it.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    m_process = ::fork(); // If this fails, capture is no less exact, so it goes on without a watchdog.
    if (m_process == 0) {
        m_shared->watch(readEnd.get(), live, m_checkpointer);
    }
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Watchdog::dismiss() {
    if (const pid_t process = std::exchange(m_process, -1); process > 0) {
        ::kill(process, SIGKILL);
        while (::waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
    m_checkpointer.unlockAll();
}

Watchdog::~Watchdog() {
    dismiss();
    ::munmap(m_shared, sizeof(Shared));
}

void Watchdog::feed() {
    ++m_shared->heartbeats;
}

void Watchdog::noteExclusion(bool excluding) {
    m_shared->excluding = excluding;
}

bool Watchdog::hasFired() const {
    return m_shared->hasFired;
}

} // namespace redoweave::sqlite
