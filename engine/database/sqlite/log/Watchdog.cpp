#include "engine/database/sqlite/log/Watchdog.h"

#include "engine/database/sqlite/log/LiveDatabase.h"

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
constexpr int roundsOfPatience = 4;

using Header = std::array<char, 48>;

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
    std::atomic<std::uint64_t> meals = 0;
    std::atomic<bool> bitten = false;

    /// Runs in the child of a process with many threads, so it makes system calls and nothing else.
    [[noreturn]] void watch(int leash, int shm, int database) {
        std::array kept{leash, shm, database};
        std::sort(kept.begin(), kept.end());
        int first = 0;
        for (const int number : kept) {
            closeRange(first, number - 1);
            first = number + 1;
        }
        closeRange(first, INT32_MAX);
        ::prctl(PR_SET_NAME, "redoweave-watch");
        std::uint64_t seen = 0;
        int hungry = 0;
        Header whenFed{};
        for (pollfd waiting{leash, POLLIN, 0}; ::poll(&waiting, 1, millisecondsPerRound) <= 0;) {
            Header now{};
            const bool readable = ::pread(shm, now.data(), now.size(), 0) > 0;
            if (seen != meals) {
                seen = meals;
                hungry = 0;
                whenFed = now;
            } else if (!lockBytes(shm, F_OFD_GETLK, F_RDLCK,
                                  locks::readerSlots(0))) { // The gate may be waiting out a checkpoint.
                hungry = std::min(hungry + 1, roundsOfPatience);
            }
            if (hungry == roundsOfPatience && readable && now != whenFed) {
                bitten = true;
                lockBytes(shm, F_OFD_SETLK, F_UNLCK, locks::readerSlots(0, gateSlot + 1));
                lockBytes(database, F_OFD_SETLK, F_UNLCK, locks::sharedByCapture);
            }
        }
        ::_exit(0);
    }
};

Watchdog::Watchdog(LiveDatabase& live) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
        throwFileError(live.path());
    }
    const Descriptor collar(ends[0]);
    m_leash = Descriptor(ends[1]);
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
    m_process = ::fork(); // Where it fails, capture is no less exact, so it goes on without one.
    if (m_process == 0) {
        m_shared->watch(collar.get(), live.shmDescriptor(), live.database().descriptor());
    }
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Watchdog::~Watchdog() {
    if (m_process > 0) {
        ::kill(m_process, SIGKILL);
        while (::waitpid(m_process, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
    ::munmap(m_shared, sizeof(Shared));
}

void Watchdog::feed() {
    ++m_shared->meals;
}

bool Watchdog::bitten() const {
    return m_shared->bitten;
}

} // namespace redoweave::sqlite
