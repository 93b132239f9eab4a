#include "engine/platform/Poll.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <cerrno>

namespace redoweave {

CancelFlag::CancelFlag() : m_event(::eventfd(0, EFD_CLOEXEC)) {}

void CancelFlag::raise() const {
    ::eventfd_write(m_event.get(), 1);
}

WaitResult waitFor(int descriptor, Readiness wanted, Duration longest, const CancelFlag* cancel) {
    const auto events = static_cast<short>((wanted != Readiness::Writable ? POLLIN : 0) |
                                           (wanted != Readiness::Readable ? POLLOUT : 0));
    std::array<pollfd, 2> watched{
        {{descriptor, events, 0}, {cancel != nullptr ? cancel->descriptor().get() : -1, POLLIN, 0}}};
    const Steady::time_point deadline = Steady::now() + longest;
    for (Duration left = longest;;
         left = std::max(std::chrono::ceil<Duration>(deadline - Steady::now()), Duration(0))) {
        const timespec timeout{left.count() / 1'000'000, left.count() % 1'000'000 * 1000};
        const int ready = ::ppoll(watched.data(), watched.size(), longest < Duration(0) ? nullptr : &timeout, nullptr);
        if (ready > 0) {
            return watched[1].revents != 0 ? WaitResult::Cancelled : WaitResult::Ready;
        }
        if (ready == 0 || errno != EINTR) {
            return WaitResult::TimedOut;
        }
    }
}

} // namespace redoweave
