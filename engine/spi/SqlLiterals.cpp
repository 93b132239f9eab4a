#include "engine/spi/SqlLiterals.h"

#include "engine/api/ChangeValues.h"
#include "engine/model/ValueText.h"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

namespace redoweave {
namespace {

/// Joins a long list in halves, since SQLite limits the depth of an expression.
std::string concatenation(std::span<const std::string> pieces) {
    if (pieces.size() > 64) {
        return "(" + concatenation(pieces.first(pieces.size() / 2)) + ") || (" +
               concatenation(pieces.subspan(pieces.size() / 2)) + ")";
    }
    return fmt::format("{}", fmt::join(pieces, " || "));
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

/// SQLite may round decimal digits wrongly, so the digits are read back first. The fallback, powers of two, is exact.
std::string SqlLiterals::ofReal(double real) {
    if (std::isinf(real)) {
        return real > 0 ? "9e999" : "-9e999";
    }
    std::string digits = digitsOf(real);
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
    LoggedValue logged = loggedValueOf(column, value);
    logged.text = logged.form == LoggedValue::Form::RawText ? hexOf(storedBytes(value)) : logged.text;
    return logged;
}

std::string rowidBeside(const std::vector<std::string>& columns) {
    for (const char* alias : {"rowid", "_rowid_", "oid"}) {
        if (!sql::isAmong(alias, columns)) {
            return alias;
        }
    }
    return {};
}

std::string rowidAlias(const TableShape& table) {
    const std::string alias = rowidBeside(table.columns());
    return alias.empty() ? "oid" : alias;
}

} // namespace redoweave
