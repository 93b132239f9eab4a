#include "engine/inspect/SqlLiteral.h"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <span>
#include <utility>

namespace redoweave {
namespace {

std::string hexOf(std::string_view bytes) {
    std::string hex;
    hex.reserve(2 * bytes.size());
    for (const char byte : bytes) {
        hex += "0123456789abcdef"[static_cast<unsigned char>(byte) >> 4U];
        hex += "0123456789abcdef"[static_cast<unsigned char>(byte) & 15U];
    }
    return hex;
}

/// Takes one character off the front. Nothing, and takes nothing, where the bytes are not UTF-8.
std::optional<std::uint32_t> takeCharacter(std::string_view& text) {
    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(lead < 0x80 ? 1 : std::countl_one(lead));
    if ((lead >= 0x80 && (length < 2 || length > 4)) || length > text.size()) {
        return std::nullopt;
    }
    std::uint32_t point = length == 1 ? lead : lead & (0xffU >> (length + 1));
    for (std::size_t i = 1; i < length; ++i) {
        if ((static_cast<unsigned char>(text[i]) & 0xc0U) != 0x80) {
            return std::nullopt;
        }
        point = point << 6U | (static_cast<unsigned char>(text[i]) & 0x3fU);
    }
    constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    if (point < least.at(length) || point > 0x10ffff || (point >= 0xd800 && point < 0xe000)) {
        return std::nullopt;
    }
    text.remove_prefix(length);
    return point;
}

bool isUtf8(std::string_view text) {
    while (!text.empty() && takeCharacter(text)) {
    }
    return text.empty();
}

/// In halves, since SQLite limits the depth of an expression.
std::string concatenation(std::span<const std::string> pieces) {
    if (pieces.size() > 64) {
        return "(" + concatenation(pieces.first(pieces.size() / 2)) + ") || (" +
               concatenation(pieces.subspan(pieces.size() / 2)) + ")";
    }
    std::string text;
    for (const std::string& piece : pieces) {
        text += (text.empty() ? "" : " || ") + piece;
    }
    return text;
}

std::string shortest(double real) {
    const std::string digits = fmt::format("{}", real);
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

} // namespace

std::string SqlLiterals::of(const Value& value) {
    switch (value.type) {
    case ValueType::Integer:
        return std::to_string(value.integer);
    case ValueType::Real:
        return ofReal(value.real);
    case ValueType::Text:
    case ValueType::Text16:
        return value.type == ValueType::Text && isUtf8(value.bytes)
                   ? ofText(value.bytes)
                   : "CAST(x'" + hexOf(storedBytes(value)) + "' AS TEXT)";
    case ValueType::Blob:
        return "x'" + hexOf(value.bytes) + "'";
    default:
        return "NULL";
    }
}

std::string SqlLiterals::storedBytes(const Value& text) const {
    std::string bytes(text.type == ValueType::Text16 ? text.bytes.substr(std::min<std::size_t>(2, text.bytes.size()))
                                                     : text.bytes);
    for (std::size_t i = 0; m_encoding == "UTF-16be" && i + 1 < bytes.size(); i += 2) {
        std::swap(bytes[i], bytes[i + 1]);
    }
    return bytes;
}

/// SQLite does not always round decimal digits correctly, so it is asked. Failing that, powers of two are exact.
std::string SqlLiterals::ofReal(double real) {
    if (std::isinf(real)) {
        return real > 0 ? "9e999" : "-9e999";
    }
    std::string digits = shortest(real);
    if (sql::Statement read = m_checker.prepare("SELECT " + digits);
        read.step() && read.value(0) == Value::ofReal(real)) {
        return digits;
    }
    int exponent = 0;
    std::string product =
        fmt::format("(CAST({} AS REAL)", static_cast<std::int64_t>(std::ldexp(std::frexp(real, &exponent), 53)));
    exponent -= 53;
    for (int left = std::abs(exponent); left > 0; left -= 62) {
        product += fmt::format(" {} {}", exponent < 0 ? '/' : '*',
                               std::uint64_t{1} << static_cast<unsigned>(std::min(left, 62)));
    }
    return product + ")";
}

std::string SqlLiterals::ofText(std::string_view text) {
    std::vector<std::string> pieces;
    std::string plain;
    while (!text.empty()) {
        const std::string_view before = text;
        const std::uint32_t point = takeCharacter(text).value();
        if (point >= ' ' && (point < 0x7f || point >= 0xa0)) {
            plain += point == '\'' ? "''" : before.substr(0, before.size() - text.size());
            continue;
        }
        if (!plain.empty()) {
            pieces.push_back("'" + std::exchange(plain, {}) + "'");
        }
        pieces.push_back(fmt::format("char({})", point));
    }
    if (!plain.empty() || pieces.empty()) {
        pieces.push_back("'" + plain + "'");
    }
    return pieces.size() == 1 ? pieces.front() : "(" + concatenation(pieces) + ")";
}

LoggedValue SqlLiterals::logged(const std::string& column, const Value& value) const {
    using Form = LoggedValue::Form;
    switch (value.type) {
    case ValueType::Integer:
        return {column, Form::Integer, std::to_string(value.integer)};
    case ValueType::Real:
        return {column, Form::Real, shortest(value.real)};
    case ValueType::Text:
    case ValueType::Text16:
        return value.type == ValueType::Text && isUtf8(value.bytes)
                   ? LoggedValue{column, Form::Text, std::string(value.bytes)}
                   : LoggedValue{column, Form::RawText, hexOf(storedBytes(value))};
    case ValueType::Blob:
        return {column, Form::Blob, hexOf(value.bytes)};
    default:
        return {column};
    }
}

} // namespace redoweave
