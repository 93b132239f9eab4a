#pragma once

#include "engine/support/Value.h"

#include <compare>
#include <optional>
#include <string>

namespace redoweave {

/// A finite decimal number of any length.
class Decimal {
public:
    /// Of an integer, of a real's shortest digits, or of text that spells a number and no more.
    static std::optional<Decimal> of(const Value& value);

    /// How many places after the point it needs. Negative where it ends in zeros before the point.
    [[nodiscard]] std::int64_t placesNeeded() const;
    /// Without an exponent, and with as many places as it was written with.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::optional<std::int64_t> integer() const;
    /// The real whose shortest digits it is, if there is one.
    [[nodiscard]] std::optional<double> real() const;

    Decimal operator+(const Decimal& other) const;
    Decimal operator-(Decimal other) const;
    std::strong_ordering operator<=>(const Decimal& other) const;
    bool operator==(const Decimal& other) const { return (*this <=> other) == 0; }

private:
    static std::optional<Decimal> parse(std::string_view text);

    bool m_negative = false;
    std::string m_digits; ///< With no zero in front, so none for 0.
    std::size_t m_places = 0;
};

} // namespace redoweave
