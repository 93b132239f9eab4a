#include "engine/topology/ScheduleWindows.h"

#include <cctz/time_zone.h>

#include <algorithm>

namespace redoweave {
namespace {

constexpr Duration day = std::chrono::days(1);
/// Caps durations, so that a time plus two of them cannot overflow.
constexpr Duration longest = std::chrono::years(10'000);

std::optional<cctz::time_zone> zoneNamed(const std::string& name) {
    cctz::time_zone zone = cctz::local_time_zone();
    // cctz would also accept a file path as a zone's name, so such names are refused.
    const bool plain = name.find_first_of(".:") == std::string::npos && !name.starts_with('/');
    return name.empty() || (plain && cctz::load_time_zone(name, &zone)) ? std::optional(zone) : std::nullopt;
}

Time instantOf(Time wall, const cctz::time_zone& zone) {
    const auto whole = std::chrono::floor<std::chrono::seconds>(wall);
    return cctz::convert(cctz::convert(whole, cctz::utc_time_zone()), zone) + (wall - whole);
}

} // namespace

bool isTimeZone(const std::string& name) {
    return zoneNamed(name).has_value();
}

std::optional<ScheduleWindow> windowAt(const Schedule& schedule, Time now, Time firstStart) {
    const ScheduleTime start = schedule.start.value_or(ScheduleTime{firstStart, std::chrono::minutes(0)});
    const bool local = !start.offset || !schedule.timeZone.empty();
    const cctz::time_zone zone =
        local ? zoneNamed(schedule.timeZone).value_or(cctz::utc_time_zone()) : cctz::utc_time_zone();
    const Time first = start.offset ? start.wall - *start.offset : instantOf(start.wall, zone);
    if (!schedule.duration) {
        return ScheduleWindow{first};
    }

    const Duration duration = std::min(*schedule.duration, longest);
    const Duration every = std::min(schedule.every.value_or(Duration(0)), longest);
    if (every <= Duration(0)) {
        return now < first + duration ? std::optional(ScheduleWindow{first, first + duration}) : std::nullopt;
    }
    if (duration >= every) {
        return ScheduleWindow{first};
    }

    const Time wall = start.offset ? first + std::chrono::seconds(zone.lookup(first).offset) : start.wall;
    for (auto round = std::max<Duration::rep>((now - first) / every - 1, 0);; ++round) {
        const Time opens =
            round > 0 && every % day == Duration(0) ? instantOf(wall + round * every, zone) : first + round * every;
        if (now < opens + duration) {
            return ScheduleWindow{opens, opens + duration};
        }
    }
}

} // namespace redoweave
