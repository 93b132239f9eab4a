#pragma once

#include "engine/base/Clock.h"

#include <optional>
#include <string>

namespace redoweave {

/// A schedule's date and time as the user wrote it, with or without an offset from UTC.
struct ScheduleTime {
    Time wall;                                  ///< The local date and time, stored as if it were UTC.
    std::optional<std::chrono::minutes> offset; ///< From UTC. If absent, `wall` is in the schedule's time zone.

    bool operator==(const ScheduleTime&) const = default;
};

/// An interval in which a schedule lets a propagation send. Without `closes` it never ends.
struct ScheduleWindow {
    Time opens;
    std::optional<Time> closes;

    bool operator==(const ScheduleWindow&) const = default;
    void fields(auto& field) { field("opens", opens)("closes", closes); }
};

/// When a propagation may send: in windows of length `duration` that open at `start` and then repeat `every` so often.
struct Schedule {
    std::optional<ScheduleTime> start; ///< Absent: when the engine first ran it.
    std::optional<Duration> duration;  ///< Absent: the window never closes.
    std::optional<Duration> every;     ///< Absent: the window opens once.
    Duration latency{0};               ///< How long a message waits to be batched with later ones.
    std::string timeZone;              ///< Such as "Europe/Berlin". Empty for the machine's.

    bool operator==(const Schedule&) const = default;
};

/// A propagation's own schedule, or the name of a shared one.
struct ScheduleChoice {
    Schedule own;
    std::string shared;

    bool operator==(const ScheduleChoice&) const = default;
};

/// A named schedule that propagations share. It can be enabled and disabled on its own.
struct ScheduleSpec {
    std::string name;
    Schedule schedule;
    bool enabled = true; ///< Only the initial setting; after the first start the state holds it.
    std::string note;
    std::string storedAs;

    bool operator==(const ScheduleSpec&) const = default;
};

} // namespace redoweave
