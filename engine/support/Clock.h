#pragma once

#include <chrono>

namespace redoweave {

using Duration = std::chrono::microseconds;
using Time = std::chrono::sys_time<Duration>;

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

} // namespace redoweave
