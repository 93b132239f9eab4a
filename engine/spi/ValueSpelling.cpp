#include "engine/spi/ValueSpelling.h"

#include "engine/base/Lists.h"
#include "engine/model/CanonicalText.h"
#include "engine/model/TimeText.h"
#include "engine/model/ValueText.h"

#include <cmath>

namespace redoweave {
namespace {

const std::vector<std::string> uuidSpellings{"uuid", "UUID", "hex", "HEX", "bytes"};

struct TimeUnit {
    const char* name;
    Coercion coercion;
    std::int64_t micros;
    long double epoch = 0; ///< The count at the start of 1970.
};
constexpr std::array units{TimeUnit{"seconds", Coercion::Seconds, 1'000'000},
                           TimeUnit{"milliseconds", Coercion::Milliseconds, 1000},
                           TimeUnit{"microseconds", Coercion::Microseconds, 1},
                           TimeUnit{"julian days", Coercion::JulianDays, Moment::microsPerDay, 2440587.5L}};

const TimeUnit* unitNamed(const std::string& spelling) {
    return firstWhere(units, [&](const TimeUnit& unit) { return unit.name == spelling; });
}

/// The microseconds of an interval, since midnight, or since 1970.
std::optional<std::int64_t> microsIn(const Value& value) {
    if (value.type != ValueType::Text) {
        return std::nullopt;
    }
    const std::optional<Moment> moment = parseMoment(value.bytes);
    return moment ? moment->utc() : parseInterval(value.bytes);
}

std::string spelt(const std::string& spelling, std::string hex) {
    if (spelling == "bytes") {
        return bytesInHex(hex);
    }
    if (spelling == "uuid" || spelling == "UUID") {
        hex.insert(20, "-").insert(16, "-").insert(12, "-").insert(8, "-");
    }
    if (spelling == "HEX" || spelling == "UUID") {
        std::ranges::transform(hex, hex.begin(),
                               [](char c) { return c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c; });
    }
    return hex;
}

/// A count of `unit`, or the text of a time, in microseconds. A Julian day is exact only to the millisecond.
Value canonicalCount(const TimeUnit& unit, const Value& value) {
    std::optional<long double> micros = microsIn(value);
    if (value.type == ValueType::Integer || value.type == ValueType::Real) {
        const long double count = value.type == ValueType::Real ? value.real : static_cast<long double>(value.integer);
        micros = (count - unit.epoch) * unit.micros;
    }
    const std::int64_t step = unit.epoch > 0 ? 1000 : 1;
    return micros && std::abs(*micros) < 9e18L ? Value::ofInteger(std::llround(*micros / step) * step) : value;
}

} // namespace

SpeltType::SpeltType(const std::string& chosen) : type(chosen) {
    constexpr std::string_view word = " as ";
    if (const std::size_t at = (" " + chosen).rfind(word); at != std::string::npos) {
        std::string rest = chosen.substr(at + word.size() - 1);
        if (rest == "json" || contains(uuidSpellings, rest) || unitNamed(rest) != nullptr || isPicture(rest)) {
            spelling = std::move(rest);
            type.resize(std::max<std::size_t>(at, 1) - 1);
        }
    }
}

Value respelt(const std::string& spelling, const Value& value, std::string& bytes) {
    if (const TimeUnit* unit = unitNamed(spelling)) {
        const std::optional<std::int64_t> micros = microsIn(value);
        if (micros && unit->epoch == 0 && *micros % unit->micros == 0) {
            return Value::ofInteger(*micros / unit->micros);
        }
        return micros
                   ? Value::ofReal(static_cast<double>(static_cast<long double>(*micros) / unit->micros + unit->epoch))
                   : value;
    }
    if (contains(uuidSpellings, spelling)) {
        const std::optional<std::string> hex = canonicalUuid(value);
        bytes = hex ? spelt(spelling, *hex) : "";
        return !hex ? value : spelling == "bytes" ? Value::ofBlob(bytes) : Value::ofText(bytes);
    }
    const std::optional<Moment> moment =
        value.type == ValueType::Text && spelling != "json" ? parseMoment(value.bytes) : std::nullopt;
    return moment ? Value::ofText(bytes = pictured(*moment, spelling)) : value;
}

Coercion coercionOfSpelling(const std::string& spelling) {
    const TimeUnit* unit = unitNamed(spelling);
    return unit != nullptr                     ? unit->coercion
           : contains(uuidSpellings, spelling) ? Coercion::Uuid
           : spelling == "json"                ? Coercion::Json
                                               : Coercion::RoundedMoment;
}

Value canonicalValue(Coercion coercion, const Value& value, std::string& bytes) {
    if (const TimeUnit* unit = firstWhere(units, [&](const TimeUnit& each) { return each.coercion == coercion; })) {
        return canonicalCount(*unit, value);
    }
    if (coercion == Coercion::Json || coercion == Coercion::Uuid) {
        std::optional<std::string> text = coercion == Coercion::Json ? canonicalJson(value) : canonicalUuid(value);
        return text ? Value::ofText(bytes = std::move(*text)) : value;
    }
    const std::optional<Moment> moment = value.type == ValueType::Text ? parseMoment(value.bytes) : std::nullopt;
    return moment && (moment->exact || coercion == Coercion::RoundedMoment) ? Value::ofInteger(moment->utc()) : value;
}

std::string commonestSpelling(const std::vector<StoredRow>& values) {
    std::vector<std::string> candidates = uuidSpellings;
    for (const StoredRow& row : values) {
        if (const Value& value = row.values().front(); value.type == ValueType::Text) {
            appendAllOnce(candidates, picturesOf(value.bytes));
        }
    }
    std::pair<std::ptrdiff_t, std::string> best;
    for (const std::string& spelling : candidates) {
        const auto count = std::ranges::count_if(values, [&](const StoredRow& row) {
            std::string bytes;
            return respelt(spelling, row.values().front(), bytes) == row.values().front() && !bytes.empty();
        });
        best = count > best.first ? std::pair(count, spelling) : best;
    }
    return best.second;
}

} // namespace redoweave
