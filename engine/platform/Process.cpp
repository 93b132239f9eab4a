#include "engine/platform/Process.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <ctime>

namespace redoweave {
namespace {

void closeRange(int first, int last) {
    rlimit limit{};
    if (first <= last && ::close_range(static_cast<unsigned>(first), static_cast<unsigned>(last), 0) != 0 &&
        ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        for (int number = first; number <= last && static_cast<rlim_t>(number) < limit.rlim_cur; ++number) {
            ::close(number);
        }
    }
}

} // namespace

HelperProcess::HelperProcess(const char* name, std::vector<int> kept,
                             const std::function<void(const CancelFlag&)>& body, const std::filesystem::path& subject) {
    std::array<int, 2> ends{};
    throwFileErrorIf(::pipe2(ends.data(), O_CLOEXEC) != 0, subject);
    Descriptor readEnd(ends[0]);
    m_pipe = Descriptor(ends[1]);
    kept.push_back(readEnd.get());
    std::sort(kept.begin(), kept.end());

    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);
    m_id = ::fork();
    if (m_id == 0) {
        int first = 0;
        for (const int number : kept) {
            closeRange(first, number - 1);
            first = number + 1;
        }
        closeRange(first, INT32_MAX);
        ::prctl(PR_SET_NAME, name);
        try {
            body(CancelFlag(std::move(readEnd)));
        } catch (const std::exception&) {
            ::_exit(1);
        }
        ::_exit(0);
    }
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void HelperProcess::kill() {
    if (const pid_t process = std::exchange(m_id, -1); process > 0) {
        ::kill(process, SIGKILL);
        while (::waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
        }
    }
}

bool HelperProcess::parentIsSuspended() {
    const Descriptor status(::open(("/proc/" + std::to_string(::getppid()) + "/status").c_str(), O_RDONLY));
    std::array<char, 256> start{};
    return ::read(status.get(), start.data(), start.size() - 1) > 0 &&
           std::strstr(start.data(), "\nState:\tT") != nullptr;
}

std::shared_ptr<void> mapSharedMemory(std::size_t size, const std::filesystem::path& subject) {
    void* memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    throwFileErrorIf(memory == MAP_FAILED, subject); // NOLINT(performance-no-int-to-ptr): the system's own constant
    return {memory, [size](void* mapped) { ::munmap(mapped, size); }};
}

Duration threadProcessorTime() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec / 1000);
}

std::string hostName() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

} // namespace redoweave
