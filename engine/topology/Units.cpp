#include "engine/topology/Units.h"

#include <algorithm>
#include <array>
#include <cctz/time_zone.h>
#include <charconv>
#include <fmt/format.h>
#include <limits>
#include <span>

namespace redoweave {
namespace {

struct Suffix {
    std::string_view name;
    std::uint64_t factor;
};

// Largest first: formatting takes the first unit that divides the value.
constexpr std::array<Suffix, 6> durationUnits{
    {{"d", 86'400'000'000}, {"h", 3'600'000'000}, {"m", 60'000'000}, {"s", 1'000'000}, {"ms", 1000}, {"us", 1}}};
constexpr std::array<Suffix, 5> sizeUnits{
    {{"TB", 1ULL << 40U}, {"GB", 1ULL << 30U}, {"MB", 1ULL << 20U}, {"KB", 1ULL << 10U}, {"B", 1}}};
constexpr std::array<Suffix, 3> bitUnits{{{"Gbit", 125'000'000}, {"Mbit", 125'000}, {"kbit", 125}}};

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Takes the leading digits off `text`.
std::optional<std::uint64_t> takeNumber(std::string_view& text) {
    std::uint64_t number = 0;
    const auto result = std::from_chars(text.data(), text.data() + text.size(), number);
    text.remove_prefix(static_cast<std::size_t>(result.ptr - text.data()));
    return result.ec == std::errc() ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> parseAmount(std::string_view text, std::span<const Suffix> units) {
    text = trimmed(text);
    const auto whole = takeNumber(text);
    std::optional<std::uint64_t> numerator = 0;
    std::uint64_t denominator = 1;
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        const std::size_t before = text.size();
        numerator = takeNumber(text);
        if (before - text.size() > 6) {
            return std::nullopt;
        }
        for (std::size_t digits = before - text.size(); digits > 0; --digits) {
            denominator *= 10;
        }
    }
    const auto unit = std::ranges::find_if(units, [&](const Suffix& u) { return u.name == trimmed(text); });
    if (!whole || !numerator || unit == units.end()) {
        return std::nullopt;
    }
    const std::uint64_t fraction = *numerator * unit->factor / denominator;
    if (*whole > (std::numeric_limits<std::uint64_t>::max() - fraction) / unit->factor) {
        return std::nullopt;
    }
    return *whole * unit->factor + fraction;
}

std::string formatAmount(std::uint64_t amount, std::span<const Suffix> units) {
    const auto unit = std::ranges::find_if(units, [&](const Suffix& u) { return amount % u.factor == 0; });
    return std::to_string(amount / unit->factor).append(unit->name);
}

} // namespace

std::optional<Duration> parseDuration(std::string_view text) {
    const auto amount = parseAmount(text, durationUnits);
    if (!amount || *amount > static_cast<std::uint64_t>(Duration::max().count())) {
        return std::nullopt;
    }
    return Duration(static_cast<Duration::rep>(*amount));
}

std::string formatDuration(Duration duration) {
    return duration.count() <= 0 ? "0s" : formatAmount(static_cast<std::uint64_t>(duration.count()), durationUnits);
}

std::optional<std::uint64_t> parseSize(std::string_view text) {
    std::string capitals(text);
    for (char& c : capitals) {
        c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    }
    return parseAmount(capitals, sizeUnits);
}

std::string formatSize(std::uint64_t bytes) {
    return bytes == 0 ? "0B" : formatAmount(bytes, sizeUnits);
}

std::optional<std::uint64_t> parseRate(std::string_view text) {
    text = trimmed(text);
    text.remove_suffix(text.ends_with("/s") ? 2 : 0);
    return text.ends_with("bit") ? parseAmount(text, bitUnits) : parseSize(text);
}

std::string formatRate(std::uint64_t bytes) {
    const bool inBits = bytes % 1024 != 0 && bytes % bitUnits.back().factor == 0;
    return (inBits ? formatAmount(bytes, bitUnits) : formatSize(bytes)) + "/s";
}

std::optional<ScheduleTime> parseScheduleTime(std::string_view text) {
    std::string spelt(trimmed(text));
    if (spelt.size() > 2 && spelt[2] == ':') {
        spelt.insert(0, "2000-01-02T");
    }
    if (spelt.size() > 10 && (spelt[10] == ' ' || spelt[10] == 't')) {
        spelt[10] = 'T';
    }
    const cctz::time_zone utc = cctz::utc_time_zone();
    ScheduleTime moment;
    for (const std::string form : {"%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%E*S"}) {
        if (spelt.find('-') != 4) {
            break;
        }
        if (cctz::parse(form, spelt, utc, &moment.wall)) {
            return moment;
        }
        if (Time instant; cctz::parse(form + "%Ez", spelt, utc, &instant) &&
                          cctz::parse(form, spelt.substr(0, spelt.find_last_of("Zz+-")), utc, &moment.wall)) {
            moment.offset = std::chrono::duration_cast<std::chrono::minutes>(moment.wall - instant);
            return moment;
        }
    }
    return std::nullopt;
}

std::string formatScheduleTime(const ScheduleTime& moment) {
    std::string text = cctz::format("%E4Y-%m-%dT%H:%M:%E*S", moment.wall, cctz::utc_time_zone());
    if (moment.offset) {
        const auto minutes = std::abs(moment.offset->count());
        text += minutes == 0
                    ? "Z"
                    : fmt::format("{}{:02}:{:02}", moment.offset->count() < 0 ? '-' : '+', minutes / 60, minutes % 60);
    }
    return text;
}

} // namespace redoweave
