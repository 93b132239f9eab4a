#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace redoweave {

/// The numbers are part of the stored format.
enum class ValueType : std::uint8_t {
    Null = 0,
    Integer = 1,
    Real = 2,
    Text = 3,
    Blob = 4,
    Text16 = 5,    ///< UTF-16 that UTF-8 cannot carry (a lone surrogate), little-endian after a byte-order mark.
    Unchanged = 6, ///< A new value that equals the old one.
    NotLogged = 7, ///< An old value that was not kept.
};

/// How a column converts what is stored in it, and what it is compared with. The numbers are stored too.
enum class Affinity : std::uint8_t { Integer, Text, Blob, Real, Numeric };

/// One column's value. It does not own its bytes.
struct Value {
    ValueType type = ValueType::Null;
    std::int64_t integer = 0;
    double real = 0;
    std::string_view bytes;

    static Value ofInteger(std::int64_t number) { return {ValueType::Integer, number, 0, {}}; }
    static Value ofReal(double number) { return {ValueType::Real, 0, number, {}}; }
    static Value ofText(std::string_view text) { return {ValueType::Text, 0, 0, text}; }
    static Value ofBlob(std::string_view blob) { return {ValueType::Blob, 0, 0, blob}; }

    /// Whether it is a value at all, NULL included, and not a stand-in for one.
    [[nodiscard]] bool known() const { return type < ValueType::Unchanged; }

    /// Same type and same bits: 1 is not 1.0, and 0.0 is not -0.0.
    bool operator==(const Value& other) const {
        return type == other.type && integer == other.integer && bytes == other.bytes &&
               std::bit_cast<std::uint64_t>(real) == std::bit_cast<std::uint64_t>(other.real);
    }
};

} // namespace redoweave
