#pragma once

#include "engine/support/Clock.h"

#include <optional>
#include <string>

namespace redoweave {

/// A date and time as it was written.
struct Moment {
    Time wall;                                  ///< What the clock on the wall shows, as if that were UTC.
    std::optional<std::chrono::minutes> offset; ///< From UTC. Without one, it is in the schedule's time zone.

    bool operator==(const Moment&) const = default;
};

struct Schedule {
    std::optional<Moment> start;      ///< Absent: when the engine first ran it.
    std::optional<Duration> duration; ///< Absent: the window never closes.
    std::optional<Duration> every;    ///< Absent: it opens once.
    Duration latency{0};              ///< How long a message waits for others to go with.
    std::string timeZone;             ///< Such as "Europe/Berlin". Empty for the machine's.

    bool operator==(const Schedule&) const = default;
};

/// A propagation's own schedule, or the name of a shared one.
struct ScheduleChoice {
    Schedule own;
    std::string shared;

    bool operator==(const ScheduleChoice&) const = default;
};

/// A schedule that propagations share, with a switch of its own.
struct ScheduleSpec {
    std::string name;
    Schedule schedule;
    bool enabled = true; ///< The switch at the first start.
    std::string note;
    std::string storedAs;

    bool operator==(const ScheduleSpec&) const = default;
};

} // namespace redoweave
