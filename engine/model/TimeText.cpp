#include "engine/model/TimeText.h"

#include "engine/model/ValueText.h"

#include <cctz/civil_time.h>
#include <fmt/core.h>

#include <cmath>
#include <regex>

namespace redoweave {
namespace {

constexpr std::int64_t microsPerSecond = 1'000'000;
constexpr std::string_view digits = "0123456789";
constexpr std::string_view datePicture = "YYYY-MM-DD";

bool take(std::string_view& text, std::string_view prefix) {
    const bool found = text.starts_with(prefix);
    text.remove_prefix(found ? prefix.size() : 0);
    return found;
}

/// Consumes a number of exactly `width` digits that is at most `most`.
bool takeNumber(std::string_view& text, std::size_t width, int most, int& number) {
    const std::optional<unsigned> found =
        text.size() < width ? std::nullopt : parseNumber<unsigned>(text.substr(0, width));
    number = static_cast<int>(found.value_or(0));
    text.remove_prefix(found ? width : 0);
    return found && number <= most;
}

bool takeDate(std::string_view& text, Moment& moment) {
    int year = 0;
    int month = 0;
    int day = 0;
    if (!takeNumber(text, 4, 9999, year) || !take(text, "-") || !takeNumber(text, 2, 12, month) || !take(text, "-") ||
        !takeNumber(text, 2, 31, day)) {
        return false;
    }
    const cctz::civil_day date(year, month, day);
    moment.day = date - cctz::civil_day(1970);
    return year > 0 && date.month() == month && date.day() == day;
}

bool takeTime(std::string_view& text, Moment& moment) {
    int hour = 0;
    int minute = 0;
    int second = 0;
    if (!takeNumber(text, 2, 23, hour) || !take(text, ":") || !takeNumber(text, 2, 59, minute)) {
        return false;
    }
    const bool hasSeconds = take(text, ":");
    if (hasSeconds && !takeNumber(text, 2, 59, second)) {
        return false;
    }
    moment.micros = ((hour * 60 + minute) * 60 + second) * microsPerSecond;
    if (hasSeconds && text.starts_with('.')) {
        const std::string_view fraction = text.substr(0, text.find_first_not_of(digits, 1));
        text.remove_prefix(fraction.size());
        // PostgreSQL rounds a fraction in just this way.
        moment.micros += std::llrint(parseNumber<double>(fraction).value_or(0) * microsPerSecond);
        moment.exact = fraction.find_last_not_of('0') <= 6;
        return fraction.size() > 1;
    }
    return true;
}

bool takeZone(std::string_view& text, Moment& moment) {
    const int sign = take(text, "+") || take(text, " +") ? 1 : take(text, "-") || take(text, " -") ? -1 : 0;
    int hours = 0;
    int minutes = 0;
    const bool valid = sign == 0 ? take(text, "Z")
                                 : takeNumber(text, 2, 15, hours) &&
                                       (text.empty() || (take(text, ":"), takeNumber(text, 2, 59, minutes)));
    moment.zone = sign * (hours * 60 + minutes) * 60;
    return valid;
}

std::string timeByPicture(std::int64_t micros, std::string_view picture) {
    const std::int64_t seconds = micros / microsPerSecond;
    std::string text = fmt::format("{:02}:{:02}", seconds / 3600, seconds / 60 % 60);
    std::string fraction = fmt::format("{:06}", micros % microsPerSecond);
    fraction.erase(fraction.find_last_not_of('0') + 1);
    if (!fraction.empty() || picture.find('[') == std::string_view::npos) {
        fraction.resize(std::max(fraction.size(), static_cast<std::size_t>(std::ranges::count(picture, 'f'))), '0');
    }
    if (picture.find("ss") != std::string_view::npos || seconds % 60 != 0 || !fraction.empty()) {
        text += fmt::format(":{:02}{}{}", seconds % 60, fraction.empty() ? "" : ".", fraction);
    }
    return text.append(picture.substr(picture.find_last_of("msf]") + 1));
}

} // namespace

std::optional<Moment> parseMoment(std::string_view text) {
    Moment moment;
    const bool valid = text.size() > 2 && text[2] == ':'
                           ? takeTime(text, moment)
                           : takeDate(text, moment) &&
                                 (text.empty() || ((take(text, " ") || take(text, "T")) && takeTime(text, moment) &&
                                                   (text.empty() || takeZone(text, moment))));
    return valid && text.empty() ? std::optional(moment) : std::nullopt;
}

std::optional<std::int64_t> parseInterval(std::string_view text) {
    if (!take(text, "P") || text.empty()) {
        return std::nullopt;
    }
    long double seconds = 0;
    for (bool inTime = false; !text.empty();) {
        inTime = take(text, "T") || inTime;
        const std::size_t end = text.find_first_not_of("-.0123456789");
        if (end == std::string_view::npos) {
            return std::nullopt;
        }
        const char unit = text[end];
        const int length = !inTime ? (unit == 'D' ? 86'400 : 0) : unit == 'H' ? 3600 : unit == 'M' ? 60 : unit == 'S';
        const std::optional<double> count = parseNumber<double>(text.substr(0, end));
        if (!count || length == 0) {
            return std::nullopt;
        }
        seconds += static_cast<long double>(*count) * length;
        text.remove_prefix(end + 1);
    }
    return std::abs(seconds) < 9e12L ? std::optional<std::int64_t>(std::llround(seconds * microsPerSecond))
                                     : std::nullopt;
}

bool isPicture(const std::string& picture) {
    static const std::regex form(
        R"(YYYY-MM-DD|(YYYY-MM-DD[ T])?hh:mm(:ss(\.f{1,9}|\[\.f{1,9}\])?)?(Z| ?\+00(:?00)?)?)");
    return picture.size() < 64 && std::regex_match(picture, form);
}

std::string pictured(const Moment& moment, std::string_view picture) {
    const bool showsDate = take(picture, datePicture);
    const char separator = showsDate && take(picture, "T") ? 'T' : ' ';
    if (!moment.day) {
        return timeByPicture(moment.micros, showsDate ? "hh:mm:ss" : picture);
    }
    const std::int64_t micros = (moment.utc() % Moment::microsPerDay + Moment::microsPerDay) % Moment::microsPerDay;
    const cctz::civil_day day = cctz::civil_day(1970) + (moment.utc() - micros) / Moment::microsPerDay;
    const std::string date = fmt::format("{:04}-{:02}-{:02}", day.year(), day.month(), day.day());
    return picture.empty() && micros == 0
               ? date
               : date + separator + timeByPicture(micros, picture.empty() ? "hh:mm:ss" : picture);
}

std::vector<std::string> picturesOf(std::string_view text) {
    const std::optional<Moment> moment = parseMoment(text);
    if (!moment || text.size() == datePicture.size() * (moment->day ? 1 : 0)) {
        return moment ? std::vector{std::string(datePicture)} : std::vector<std::string>();
    }
    std::string head = moment->day ? std::string(datePicture) + text[datePicture.size()] + "hh:mm" : "hh:mm";
    const bool hasSeconds = text.substr(head.size()).starts_with(':');
    head += hasSeconds ? ":ss" : "";
    const std::size_t end = std::min(text.find_first_not_of(".0123456789", head.size()), text.size());
    const std::size_t places = std::min<std::size_t>(std::max(end, head.size() + 1) - head.size() - 1, 9);
    std::string zone;
    for (const char c : text.substr(end)) {
        zone += c == '-' ? '+' : digits.find(c) != std::string_view::npos ? '0' : c;
    }
    if (!hasSeconds) {
        return {head + zone};
    }
    const std::string fixed = head + (places > 0 ? "." + std::string(places, 'f') : "") + zone;
    const std::string unlessZero = head + "[." + std::string(places > 0 ? places : 6, 'f') + "]" + zone;
    // Python and Ruby write six places or none, whereas JavaScript always writes three.
    return places % 6 == 0 ? std::vector{unlessZero, fixed, head + "[.f]" + zone}
                           : std::vector{fixed, unlessZero, head + "[.f]" + zone};
}

} // namespace redoweave
