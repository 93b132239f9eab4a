#include "engine/model/Decimal.h"

#include "engine/model/ValueText.h"

#include <fmt/core.h>

#include <algorithm>

namespace redoweave {
namespace {

/// Beyond what either database can hold, and a bound on what a few bytes of text can make us allocate.
constexpr int largestExponent = 200'000;

} // namespace

std::optional<Decimal> Decimal::of(const Value& value) {
    switch (value.type) {
    case ValueType::Integer:
        return parse(std::to_string(value.integer));
    case ValueType::Real:
        return parse(fmt::format("{}", value.real));
    case ValueType::Text:
        return parse(value.bytes);
    default:
        return std::nullopt;
    }
}

std::optional<Decimal> Decimal::parse(std::string_view text) {
    Decimal number;
    number.m_negative = text.starts_with('-');
    text.remove_prefix(number.m_negative ? 1 : 0);
    std::optional<int> exponent = 0;
    if (const std::size_t at = text.find_first_of("eE"); at != std::string_view::npos) {
        exponent = parseNumber<int>(text.substr(at + (text.substr(at + 1).starts_with('+') ? 2 : 1)));
        text = text.substr(0, at);
    }
    const std::size_t point = std::min(text.find('.'), text.size());
    const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
    number.m_digits = std::string(text.substr(0, point)).append(fraction);
    if (!exponent || *exponent > largestExponent || *exponent < -largestExponent || number.m_digits.empty() ||
        number.m_digits.find_first_not_of("0123456789") != std::string::npos) {
        return std::nullopt;
    }
    const std::int64_t places = static_cast<std::int64_t>(fraction.size()) - *exponent;
    number.m_digits.append(static_cast<std::size_t>(std::max<std::int64_t>(-places, 0)), '0');
    number.m_digits.erase(0, number.m_digits.find_first_not_of('0'));
    number.m_places = static_cast<std::size_t>(std::max<std::int64_t>(places, 0));
    return number;
}

std::int64_t Decimal::placesNeeded() const {
    if (m_digits.empty()) {
        return -largestExponent;
    }
    const std::size_t zeros = m_digits.size() - 1 - m_digits.find_last_not_of('0');
    return static_cast<std::int64_t>(m_places) - static_cast<std::int64_t>(zeros);
}

std::string Decimal::text() const {
    std::string text = std::string(m_places + 1 - std::min(m_places + 1, m_digits.size()), '0') + m_digits;
    if (m_places > 0) {
        text.insert(text.size() - m_places, ".");
    }
    return m_negative && !m_digits.empty() ? "-" + text : text;
}

std::optional<std::int64_t> Decimal::integer() const {
    const std::string digits = text();
    return placesNeeded() <= 0 ? parseNumber<std::int64_t>(std::string_view(digits).substr(0, digits.find('.')))
                               : std::nullopt;
}

std::optional<double> Decimal::real() const {
    const std::optional<double> near = parseNumber<double>(text());
    return near && of(Value::ofReal(*near)) == *this ? near : std::nullopt;
}

Decimal Decimal::operator+(const Decimal& other) const {
    Decimal sum;
    sum.m_places = std::max(m_places, other.m_places);
    std::string larger = m_digits + std::string(sum.m_places - m_places, '0');
    std::string smaller = other.m_digits + std::string(sum.m_places - other.m_places, '0');
    const std::size_t width = std::max(larger.size(), smaller.size()) + 1;
    larger.insert(0, width - larger.size(), '0');
    smaller.insert(0, width - smaller.size(), '0');
    sum.m_negative = larger < smaller ? other.m_negative : m_negative;
    if (larger < smaller) {
        larger.swap(smaller);
    }
    const int sign = m_negative == other.m_negative ? 1 : -1;
    int carry = 0;
    for (std::size_t i = width; i-- > 0;) {
        const int digit = (larger[i] - '0') + sign * (smaller[i] - '0') + carry + 10;
        larger[i] = static_cast<char>('0' + digit % 10);
        carry = digit / 10 - 1;
    }
    sum.m_digits = larger.erase(0, larger.find_first_not_of('0'));
    return sum;
}

Decimal Decimal::operator-(Decimal other) const {
    other.m_negative = !other.m_negative;
    return *this + other;
}

std::strong_ordering Decimal::operator<=>(const Decimal& other) const {
    const Decimal difference = *this - other;
    if (difference.m_digits.empty()) {
        return std::strong_ordering::equal;
    }
    return difference.m_negative ? std::strong_ordering::less : std::strong_ordering::greater;
}

} // namespace redoweave
