#pragma once

#include <chrono>
#include <string>

namespace redoweave {

using namespace std::chrono_literals;

using Duration = std::chrono::microseconds;
using Time = std::chrono::sys_time<Duration>;
using Steady = std::chrono::steady_clock;

/// The wall clock, for times that are stored or shown. Waits use the steady clock. Thread-safe.
class Clock {
public:
    virtual ~Clock() = default;

    [[nodiscard]] virtual Time now() const {
        return std::chrono::time_point_cast<Duration>(std::chrono::system_clock::now());
    }

    static const Clock& system() {
        static const Clock clock;
        return clock;
    }
};

inline double seconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

/// Such as "2027-01-31 22:00:05 UTC", for a notice.
std::string utcText(Time time);

} // namespace redoweave
