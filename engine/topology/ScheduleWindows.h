#pragma once

#include "engine/topology/Schedule.h"

namespace redoweave {

/// The schedule's window that is open at `now`, or else the next; nothing when none is left. `firstStart` is used if
/// the schedule has no `start`.
///
/// Where the schedule has a time zone or a start with no offset, and repeats in whole days, its windows keep their
/// local time. A time that daylight saving skips opens at the jump, and a repeated time opens at its first occurrence.
std::optional<ScheduleWindow> windowAt(const Schedule& schedule, Time now, Time firstStart);

/// Whether the system knows a zone of this name. The empty name is the machine's own.
bool isTimeZone(const std::string& name);

} // namespace redoweave
