#pragma once

#include "engine/base/Clock.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

/// Varints, fixed-width numbers, strings and checksums: the primitives of the formats in docs/formats.md.
namespace redoweave {

constexpr std::size_t longestNumber = 10; ///< The most bytes that a 64-bit varint takes.

/// putNumber() writes a varint and putFixed() 8 little-endian bytes. Both need room at `to`, and return the new end.
inline char* putNumber(char* to, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7U) {
        *to++ = static_cast<char>(value | 0x80U);
    }
    *to = static_cast<char>(value);
    return to + 1;
}

inline char* putFixed(char* to, std::uint64_t value) {
#pragma GCC unroll 8
    for (unsigned i = 0; i < sizeof value; ++i) {
        to[i] = static_cast<char>(value >> (8 * i));
    }
    return to + sizeof value;
}

inline std::uint64_t fixedAt(const char* from) {
    std::uint64_t value = 0;
#pragma GCC unroll 8
    for (unsigned i = 0; i < sizeof value; ++i) {
        value |= std::uint64_t{static_cast<std::uint8_t>(from[i])} << (8 * i);
    }
    return value;
}

/// Maps a signed number to an unsigned one, so that small negative numbers make short varints.
inline std::uint64_t zigzag(std::int64_t value) {
    return (static_cast<std::uint64_t>(value) << 1U) ^ static_cast<std::uint64_t>(value >> 63);
}

/// Appends encoded values to a buffer of its own. A `number` is a varint, and a `text` a length followed by bytes.
class ByteWriter {
public:
    void byte(std::uint8_t value) { m_bytes.push_back(static_cast<char>(value)); }
    void number(std::uint64_t value) {
        std::array<char, longestNumber> bytes{};
        std::for_each(bytes.data(), putNumber(bytes.data(), value), [this](char c) { m_bytes.push_back(c); });
    }
    void signedNumber(std::int64_t value) { number(zigzag(value)); }
    void fixed(std::uint64_t value);
    void time(Time value) { signedNumber(value.time_since_epoch().count()); }
    void raw(std::string_view bytes) { m_bytes.append(bytes); }
    void text(std::string_view bytes) {
        number(bytes.size());
        raw(bytes);
    }
    void texts(const std::vector<std::string>& list);

    [[nodiscard]] std::size_t size() const { return m_bytes.size(); }
    [[nodiscard]] std::string& bytes() { return m_bytes; }
    [[nodiscard]] std::string_view view() const { return m_bytes; }

private:
    std::string m_bytes;
};

/// Decodes what a ByteWriter wrote. The bytes must outlive the reader and its views. Throws Error on malformed input.
class ByteReader {
public:
    explicit ByteReader(std::string_view bytes) : m_rest(bytes) {}

    std::uint8_t byte() { return static_cast<std::uint8_t>(raw(1).front()); }
    bool flag() { return byte() != 0; }
    std::uint64_t number() {
        std::uint64_t value = 0;
        for (std::size_t i = 0; i < std::min(m_rest.size(), longestNumber); ++i) {
            const auto next = static_cast<std::uint8_t>(m_rest[i]);
            value |= std::uint64_t{next & 0x7fU} << (7 * i);
            if (next < 0x80) {
                m_rest.remove_prefix(i + 1);
                return value;
            }
        }
        fail();
    }
    std::int64_t signedNumber() {
        const std::uint64_t value = number();
        return static_cast<std::int64_t>((value >> 1U) ^ (0 - (value & 1U)));
    }
    /// A number that must be less than `limit`.
    std::size_t index(std::size_t limit);
    /// The length of a list. Each item takes a byte at least, which bounds what damaged data can make us allocate.
    std::size_t count() { return index(m_rest.size()); }
    template <typename Enum>
    Enum choice(Enum last) {
        return static_cast<Enum>(index(static_cast<std::size_t>(last) + 1));
    }
    std::uint64_t fixed() { return fixedAt(raw(8).data()); }
    Time time() { return Time(Duration(signedNumber())); }
    std::string_view raw(std::uint64_t size) {
        failIf(size > m_rest.size());
        const std::string_view bytes(m_rest.data(), size);
        m_rest.remove_prefix(size);
        return bytes;
    }
    std::string_view text() { return raw(number()); }
    std::vector<std::string> texts();

    [[nodiscard]] bool atEnd() const { return m_rest.empty(); }
    [[nodiscard]] std::string_view rest() const { return m_rest; }
    [[noreturn]] static void fail();
    static void failIf(bool malformed) {
        if (malformed) {
            fail();
        }
    }

private:
    std::string_view m_rest;
};

std::uint64_t hashOf(std::string_view bytes, std::uint64_t seed = 0);

/// A random number from 1 to 2^63 - 1.
std::uint64_t randomId();

/// Starts a sealed record: a format number, a body and a checksum. Write the body, then call seal().
ByteWriter beginSealed(std::uint8_t format);

/// Ends a sealed record with its checksum.
std::string seal(ByteWriter writer);

/// Verifies a sealed record and reads its body. Throws Error, naming `what`, for damage or a newer format.
ByteReader unseal(std::string_view record, std::uint8_t format, std::string_view what);

} // namespace redoweave
