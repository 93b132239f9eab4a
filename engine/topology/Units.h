#pragma once

#include "engine/topology/Schedule.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// Parses and formats durations, sizes and times as users write them. Parsing what was formatted gives the same value.
namespace redoweave {

/// A number, which may have a fraction, and one of us, ms, s, m, h, d.
std::optional<Duration> parseDuration(std::string_view text);
std::string formatDuration(Duration duration);

/// A number, which may have a fraction, and one of B, KB, MB, GB, TB in either case. A KB is 1024 bytes.
std::optional<std::uint64_t> parseSize(std::string_view text);
std::string formatSize(std::uint64_t bytes);

/// Bytes a second: a size, or a number and one of kbit, Mbit, Gbit, which count in thousands. "/s" may follow.
std::optional<std::uint64_t> parseRate(std::string_view text);
std::string formatRate(std::uint64_t bytes);
inline constexpr std::uint64_t lowestRate = 1000;

/// A date, and perhaps a time and an offset, as TOML writes them. A time alone is taken on 2 January 2000.
std::optional<ScheduleTime> parseScheduleTime(std::string_view text);
std::string formatScheduleTime(const ScheduleTime& moment);

} // namespace redoweave
