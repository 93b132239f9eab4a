#pragma once

#include "engine/base/Value.h"

#include <compare>
#include <optional>
#include <string>

namespace redoweave {

/// An exact, finite decimal number of any length, which can be added, subtracted and compared without rounding.
class Decimal {
public:
    /// Converts an integer, a real (by its shortest round-trip digits) or text that is just a number.
    static std::optional<Decimal> of(const Value& value);

    /// The fewest decimal places that hold the number exactly. Negative if it ends in zeros before the point.
    [[nodiscard]] std::int64_t placesNeeded() const;
    /// The number without an exponent, with as many decimal places as it was written with.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::optional<std::int64_t> integer() const;
    /// The double whose shortest round-trip digits equal this number, if there is one.
    [[nodiscard]] std::optional<double> real() const;

    Decimal operator+(const Decimal& other) const;
    Decimal operator-(Decimal other) const;
    std::strong_ordering operator<=>(const Decimal& other) const;
    bool operator==(const Decimal& other) const { return (*this <=> other) == 0; }

private:
    static std::optional<Decimal> parse(std::string_view text);

    bool m_negative = false;
    std::string m_digits; ///< Without leading zeros, so empty for 0.
    std::size_t m_places = 0;
};

} // namespace redoweave
