#include "engine/backends/postgres/Values.h"

#include "engine/api/ChangeValues.h"
#include "engine/backends/postgres/Money.h"
#include "engine/model/Decimal.h"
#include "engine/model/ValueText.h"

#include <cctz/civil_time.h>
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace redoweave::postgres {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

unsigned nibbleOf(char c) {
    return static_cast<unsigned>(isDigit(c) ? c - '0' : (c | ' ') - 'a' + 10);
}

/// Consumes a prefix that matches `pattern`, in which 9 stands for any digit. Consumes nothing where it does not match.
bool take(std::string_view& text, std::string_view pattern) {
    const bool fits = text.size() >= pattern.size() &&
                      std::equal(pattern.begin(), pattern.end(), text.begin(),
                                 [](char wanted, char c) { return wanted == '9' ? isDigit(c) : wanted == c; });
    text.remove_prefix(fits ? pattern.size() : 0);
    return fits;
}

void takeDigits(std::string_view& text) {
    while (take(text, "9")) {
    }
}

bool allZero(std::string_view text) {
    return text.find_first_of("123456789") == std::string_view::npos;
}

/// Whether `text` is an ISO date or time that the type holds exactly. The server would also take "now", guess at
/// "01/02/03", and drop a time or a zone that the type has no room for.
bool isExactTime(TypeKind kind, std::string_view text) {
    if (text == "infinity" || text == "-infinity") {
        return true;
    }
    text.remove_suffix(text.ends_with(" BC") ? 3 : 0);
    if (!take(text, "9999")) {
        return false;
    }
    takeDigits(text);
    if (!take(text, "-99-99")) {
        return false;
    }
    if (kind == TypeKind::Date && !allZero(text)) {
        return false;
    }
    if (!take(text, " 99:99") && !take(text, "T99:99")) {
        return text.empty();
    }
    if (text.starts_with(":6")) {
        return false;
    }
    if (take(text, ":99") && take(text, ".9")) {
        takeDigits(text);
    }
    if (kind == TypeKind::Timestamp && !allZero(text)) {
        return false;
    }
    if (take(text, "+99") || take(text, "-99") || take(text, " +99") || take(text, " -99")) {
        take(text, ":99") || take(text, "99");
    } else {
        take(text, "Z");
    }
    return text.empty();
}

bool fractionsFit(std::string_view text, int places) {
    for (std::size_t point = text.find('.'); point != std::string_view::npos; point = text.find('.', point + 1)) {
        const std::string_view digits =
            text.substr(point + 1, text.find_first_not_of("0123456789", point + 1) - point - 1);
        if (!allZero(digits.substr(std::min(digits.size(), static_cast<std::size_t>(std::max(places, 0)))))) {
            return false;
        }
    }
    return true;
}

/// A number in microseconds, if it lies between `least` and `most`. A Julian day counts from 1970 and is rounded to the
/// millisecond, as in SQLite's own functions.
std::optional<std::int64_t> microsecondsIn(const Reading& reading, const Value& number, long double least,
                                           long double most) {
    constexpr long double unixEpoch = 2440587.5L;
    const int places = reading.unit == Unit::Seconds ? 6 : reading.unit == Unit::Milliseconds ? 3 : 0;
    const std::optional<Decimal> exact = reading.unit == Unit::None ? std::nullopt : Decimal::of(number);
    if (!exact || (reading.unit != Unit::JulianDays && !reading.rounded && exact->placesNeeded() > places)) {
        return std::nullopt;
    }
    const long double count = std::strtold(exact->text().c_str(), nullptr);
    const long double micros = reading.unit == Unit::JulianDays ? std::round((count - unixEpoch) * 86400000) * 1000
                                                                : std::round(count * std::pow(10.0L, places));
    return micros < least || micros > most ? std::nullopt : std::optional(static_cast<std::int64_t>(micros));
}

/// The timestamp that a number stands for, in the years 1 to 9999.
std::optional<std::string> timeOf(const Reading& reading, const Value& number) {
    const std::optional<std::int64_t> micros = microsecondsIn(reading, number, -6.2e16L, 2.5e17L);
    if (!micros) {
        return std::nullopt;
    }
    const std::int64_t whole = std::chrono::floor<std::chrono::seconds>(Duration(*micros)).count();
    const cctz::civil_second time = cctz::civil_second(1970) + whole;
    return fmt::format("{:04}-{:02}-{:02} {:02}:{:02}:{:02}.{:06}", time.year(), time.month(), time.day(), time.hour(),
                       time.minute(), time.second(), *micros - whole * 1000000);
}

/// The interval or the time of day that a number stands for. Before version 15 the server reads only 2^31 hours.
std::optional<std::string> spanOf(const ValueRules& rules, const Value& number) {
    const bool ofDay = rules.subkind == Subkind::TimeOfDay;
    const std::optional<std::int64_t> micros =
        rules.reading.unit == Unit::JulianDays
            ? std::nullopt
            : microsecondsIn(rules.reading, number, ofDay ? 0 : -7.7e18L, ofDay ? 8.64e10L : 7.7e18L);
    if (!micros) {
        return std::nullopt;
    }
    const std::chrono::hh_mm_ss<Duration> span{Duration(*micros)};
    return fmt::format("{}{:02}:{:02}:{:02}.{:06}", span.is_negative() ? "-" : "", span.hours().count(),
                       span.minutes().count(), span.seconds().count(), span.subseconds().count());
}

/// NaN and the infinities, in the server's spelling.
std::optional<std::string_view> specialOf(const Value& value) {
    if (value.type == ValueType::Real && std::isinf(value.real)) {
        return value.real > 0 ? "Infinity" : "-Infinity";
    }
    const bool named = value.bytes == "NaN" || value.bytes == "Infinity" || value.bytes == "-Infinity";
    return value.type == ValueType::Text && named ? std::optional(value.bytes) : std::nullopt;
}

/// Text counts as a number only in its canonical spelling, so that "007" never loses its zeros.
std::optional<Decimal> decimalOf(const Value& value) {
    std::optional<Decimal> number = Decimal::of(value);
    return number && value.type == ValueType::Text && number->text() != value.bytes ? std::nullopt : number;
}

/// The number that the server prints for a finite `real`: the shortest that is nearer to it than to its neighbours.
/// That rules out one halfway between two, so 9e9 comes back as 8.999999e+09.
double printedByServer(float number) {
    double printed = number;
    for (int digits = 1; digits <= std::numeric_limits<float>::max_digits10; ++digits) {
        const std::string text = fmt::format("{:.{}g}", number, digits);
        std::from_chars(text.data(), text.data() + text.size(), printed);
        const float neighbour = std::nextafter(number, printed < number ? -HUGE_VALF : HUGE_VALF);
        if (static_cast<float>(printed) == number && std::abs(printed - number) < std::abs(printed - neighbour)) {
            break;
        }
    }
    return printed;
}

bool appendReal(const ValueRules& rules, const Value& value, std::string& out) {
    std::optional<double> real = value.real;
    if (value.type != ValueType::Real) {
        const std::optional<Decimal> number = decimalOf(value);
        if (number && rules.reading.rounded) {
            out += number->text();
            return true;
        }
        real = number ? number->real() : std::nullopt;
    }
    if (!real) {
        return false;
    }
    out += fmt::format("{}", *real);
    const auto narrow = static_cast<float>(*real);
    return rules.kind == TypeKind::Float8 || rules.reading.rounded || narrow == *real ||
           Decimal::of(Value::ofText(fmt::format("{}", narrow))) == Decimal::of(Value::ofReal(*real)) ||
           (std::isfinite(narrow) && printedByServer(narrow) == *real);
}

/// Rounds a half away from zero, as the server does for a numeric.
std::optional<std::int64_t> nearestInteger(const Decimal& number) {
    const Decimal half = Decimal::of(Value::ofText("0.5")).value();
    const std::string text = (number < Decimal() ? number - half : number + half).text();
    return Decimal::of(Value::ofText(std::string_view(text).substr(0, text.find('.')))).value().integer();
}

bool appendNumber(const ValueRules& rules, const Value& value, std::string& out) {
    if (rules.kind == TypeKind::Integer && value.type == ValueType::Integer) {
        out += std::to_string(value.integer);
        return true;
    }
    if (const std::optional<std::string_view> special = specialOf(value)) {
        out += *special;
        return rules.kind != TypeKind::Integer;
    }
    if (rules.kind == TypeKind::Float4 || rules.kind == TypeKind::Float8) {
        return appendReal(rules, value, out);
    }
    const std::optional<Decimal> number = decimalOf(value);
    if (number && rules.kind == TypeKind::Decimal) {
        out += number->text();
        return !rules.places || rules.reading.rounded || number->placesNeeded() <= *rules.places;
    }
    const std::optional<std::int64_t> integer = !number                 ? std::nullopt
                                                : rules.reading.rounded ? nearestInteger(*number)
                                                                        : number->integer();
    out += std::to_string(integer.value_or(0));
    return integer.has_value();
}

bool appendWords(const ValueRules& rules, std::string_view text, std::string& out) {
    out += text;
    const auto characters = [&] {
        return static_cast<std::size_t>(
            std::ranges::count_if(text, [](char c) { return (static_cast<unsigned char>(c) & 0xc0U) != 0x80; }));
    };
    return text.find('\0') == std::string_view::npos && (rules.anyBytes || isUtf8(text)) &&
           (!rules.length || text.size() <= *rules.length || characters() <= *rules.length) &&
           (!rules.places || rules.reading.rounded || fractionsFit(text, *rules.places));
}

bool isSpan(const ValueRules& rules) {
    return rules.subkind == Subkind::Interval || rules.subkind == Subkind::TimeOfDay;
}

} // namespace

bool lacksUnit(const ValueRules& rules, const Value& value) {
    const bool isTime = rules.kind >= TypeKind::Date && rules.kind <= TypeKind::TimestampTz;
    return (isTime || isSpan(rules)) && rules.reading.unit == Unit::None && Decimal::of(value);
}

Value valueOf(TypeKind kind, std::string_view text, std::string& bytes) {
    Value value = Value::ofText(text);
    switch (kind) {
    case TypeKind::Boolean:
        return Value::ofInteger(text == "t" ? 1 : 0);
    case TypeKind::Integer:
        value = Value::ofInteger(0);
        std::from_chars(text.data(), text.data() + text.size(), value.integer);
        return value;
    case TypeKind::Float4:
    case TypeKind::Float8:
        if (text != "NaN") {
            value = Value::ofReal(0);
            std::from_chars(text.data(), text.data() + text.size(), value.real);
        }
        return value;
    case TypeKind::Bytes:
        bytes.clear();
        for (std::size_t i = 2; i + 1 < text.size(); i += 2) {
            bytes += static_cast<char>(nibbleOf(text[i]) << 4U | nibbleOf(text[i + 1]));
        }
        return Value::ofBlob(bytes);
    case TypeKind::TimestampTz:
        // SQLite's date functions want the zone's minutes.
        return text.ends_with("+00") ? Value::ofText(bytes.assign(text).append(":00")) : value;
    case TypeKind::WholeMoney:
    case TypeKind::MilliMoney:
        return Value::ofText(bytes = amountOf(text, kind == TypeKind::WholeMoney ? 0 : 3));
    default:
        return value;
    }
}

bool appendText(const ValueRules& rules, const Value& value, std::string& out) {
    const bool isText = value.type == ValueType::Text;
    const bool isNumber = value.type == ValueType::Integer || value.type == ValueType::Real;
    const auto digits = [&] {
        return value.type == ValueType::Real ? digitsOf(value.real) : std::to_string(value.integer);
    };
    switch (rules.kind) {
    case TypeKind::Boolean:
        out += value.integer != 0 ? 't' : 'f';
        return value == Value::ofInteger(0) || value == Value::ofInteger(1);
    case TypeKind::Integer:
    case TypeKind::Float4:
    case TypeKind::Float8:
    case TypeKind::Decimal:
        return appendNumber(rules, value, out);
    case TypeKind::Bytes:
        out.append("\\x").append(isNumber ? hexOf(digits()) : hexOf(value.bytes));
        return isText || value.type == ValueType::Blob || (isNumber && rules.takesDigits);
    case TypeKind::Date:
    case TypeKind::Timestamp:
    case TypeKind::TimestampTz: {
        const std::string time = timeOf(rules.reading, value).value_or(std::string(isText ? value.bytes : ""));
        return isExactTime(rules.kind, time) && appendWords(rules, time, out);
    }
    case TypeKind::WholeMoney:
    case TypeKind::MilliMoney: {
        const std::optional<std::string> money = moneyTextOf(value, rules.places.value(), rules.point);
        out += money.value_or("");
        return money.has_value();
    }
    default:
        // The server would take any number as seconds, or as the digits of a clock.
        if (const std::optional<Decimal> number = isSpan(rules) ? Decimal::of(value) : std::nullopt) {
            const std::optional<std::string> span = *number == Decimal() ? "00:00:00" : spanOf(rules, value);
            return span && appendWords(rules, *span, out);
        }
        if (rules.subkind == Subkind::Uuid && value.type == ValueType::Blob) {
            out += hexOf(value.bytes);
            return value.bytes.size() == 16;
        }
        if (isNumber) {
            return appendWords(rules, digits(), out);
        }
        return isText && appendWords(rules, value.bytes, out);
    }
}

const char* sqliteTypeOf(TypeKind kind) {
    switch (kind) {
    case TypeKind::Boolean:
    case TypeKind::Integer:
        return "INTEGER";
    case TypeKind::Float4:
    case TypeKind::Float8:
        return "REAL";
    case TypeKind::Bytes:
        return "BLOB";
    default:
        return "TEXT";
    }
}

} // namespace redoweave::postgres
