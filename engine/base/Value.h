#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace redoweave {

/// SQLite's storage classes, and two placeholders for values that an LCR omits. The numbers are stored.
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

/// SQLite's column affinity: how a column converts the values stored in it or compared with it. The numbers are stored.
enum class Affinity : std::uint8_t { Integer, Text, Blob, Real, Numeric };

/// One column's value. `bytes` is a view of text or a blob, whose owner must outlive the Value.
struct Value {
    ValueType type = ValueType::Null;
    std::int64_t integer = 0;
    double real = 0;
    std::string_view bytes;

    static Value ofInteger(std::int64_t number) { return {ValueType::Integer, number, 0, {}}; }
    static Value ofReal(double number) { return {ValueType::Real, 0, number, {}}; }
    static Value ofText(std::string_view text) { return {ValueType::Text, 0, 0, text}; }
    static Value ofBlob(std::string_view blob) { return {ValueType::Blob, 0, 0, blob}; }

    /// True for a real value, NULL included. False for the placeholders Unchanged and NotLogged.
    [[nodiscard]] bool known() const { return type < ValueType::Unchanged; }

    /// Same type and same bits: 1 is not 1.0, and 0.0 is not -0.0.
    bool operator==(const Value& other) const {
        return type == other.type && integer == other.integer && bytes == other.bytes &&
               std::bit_cast<std::uint64_t>(real) == std::bit_cast<std::uint64_t>(other.real);
    }
};

} // namespace redoweave
