#include "engine/backends/postgres/Money.h"

#include <algorithm>
#include <iterator>

namespace redoweave::postgres {

std::string amountOf(std::string_view text, int places) {
    constexpr std::size_t usualPlaces = 2;
    constexpr std::size_t group = 3;
    std::string digits;
    std::ranges::copy_if(text, std::back_inserter(digits), [](char c) { return c >= '0' && c <= '9'; });
    const std::size_t point = digits.size() - std::min(digits.size(), static_cast<std::size_t>(places));
    std::string fraction = digits.substr(point);
    fraction.resize(std::max(fraction.find_last_not_of('0') + 1, usualPlaces), '0');
    digits.resize(point);
    for (std::size_t at = point; at > group; at -= group) {
        digits.insert(at - group, ",");
    }
    const bool negative =
        text.find_first_of("-(") != std::string_view::npos || text.find("−") != std::string_view::npos;
    return (negative ? "-$" : "$") + digits + "." + fraction;
}

std::optional<std::string> moneyTextOf(const Value& amount, int places, char point) {
    std::string plain(amount.bytes);
    if (plain.starts_with("$") || plain.starts_with("-$")) {
        std::erase_if(plain, [](char c) { return c == '$' || c == ','; });
    }
    const std::optional<Decimal> number = Decimal::of(amount.type == ValueType::Text ? Value::ofText(plain) : amount);
    if (!number || number->placesNeeded() > places) {
        return std::nullopt;
    }
    std::string text = number->text();
    if (const std::size_t at = text.find('.'); at != std::string::npos) {
        text[at] = point;
        text.resize(places == 0 ? at : std::min(text.size(), at + 1 + static_cast<std::size_t>(places)));
    }
    // Parentheses mean a negative amount in every locale.
    return text.starts_with('-') ? "(" + text.substr(1) + ")" : text;
}

} // namespace redoweave::postgres
