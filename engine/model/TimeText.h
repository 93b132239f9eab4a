#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Pure functions that read and write dates, times and intervals in ISO 8601.
namespace redoweave {

/// A date, a time of day, or both, as some text spells it.
struct Moment {
    static constexpr std::int64_t microsPerDay = 86'400'000'000;

    std::optional<std::int64_t> day; ///< Since 1970. Absent for a time of day.
    std::int64_t micros = 0;         ///< Since midnight.
    std::optional<int> zone;         ///< Seconds east of UTC.
    bool exact = true;               ///< False if `micros` has been rounded.

    /// Microseconds since 1970 in UTC, which is also the zone of a moment that has none.
    [[nodiscard]] std::int64_t utc() const {
        return day.value_or(0) * microsPerDay + micros - zone.value_or(0) * std::int64_t{1'000'000};
    }
};

/// Reads a real date of the years 1 to 9999 with an optional time and zone, or a time of day with no zone.
std::optional<Moment> parseMoment(std::string_view text);

/// The microseconds of an interval such as `P1DT2H3.5S`. Nothing for one with months or years, whose length varies.
std::optional<std::int64_t> parseInterval(std::string_view text);

/// A *picture* shows how to write a moment: `YYYY-MM-DD`, a space or a T, `hh:mm`, `:ss`, `.fff` and a zone of UTC,
/// each of which may be left out. A fraction in brackets is written only where it is not 0.
bool isPicture(const std::string& picture);
/// Writes a moment in UTC. The text has more parts or digits than the picture where it needs them to be exact.
std::string pictured(const Moment& moment, std::string_view picture);
/// The pictures by which `text` may have been written, the likeliest first. Empty unless it is a moment.
std::vector<std::string> picturesOf(std::string_view text);

} // namespace redoweave
