#include "engine/model/CanonicalText.h"

#include "engine/model/Decimal.h"
#include "engine/model/ValueText.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace redoweave {
namespace {

/// Builds the canonical text from the parser's events, which alone have a number's digits and each repeated key.
class JsonCanonicaliser final : public nlohmann::json_sax<nlohmann::json> {
public:
    std::string result;

    bool null() override { return add("null"); }
    bool boolean(bool value) override { return add(value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override { return add(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return add(std::to_string(value)); }
    bool number_float(number_float_t /*value*/, const string_t& text) override {
        const std::optional<Decimal> number = Decimal::of(Value::ofText(text));
        std::string digits = !number ? "" : *number == Decimal() ? "0" : number->text();
        if (digits.find('.') != std::string::npos) {
            digits.erase(digits.find_last_not_of('0') + 1);
            digits.erase(digits.find_last_not_of('.') + 1);
        }
        return number && digits.size() <= mostDigits && add(std::move(digits));
    }
    bool string(string_t& text) override { return text.find('\0') == std::string::npos && add(jsonString(text)); }
    bool binary(binary_t& /*bytes*/) override { return false; }
    bool key(string_t& text) override {
        m_open.back().emplace_back(jsonString(text) + ":", "");
        return text.find('\0') == std::string::npos;
    }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }
    bool end_object() override {
        std::ranges::sort(m_open.back());
        return std::ranges::adjacent_find(m_open.back(), {}, &Member::first) == m_open.back().end() && close('{', '}');
    }
    bool end_array() override { return close('[', ']'); }
    bool parse_error(std::size_t /*at*/, const std::string& /*token*/,
                     const nlohmann::json::exception& /*why*/) override {
        return false;
    }

private:
    using Member = std::pair<std::string, std::string>; ///< Its key, which is empty in an array, and its value.
    static constexpr std::size_t mostDigits = 1000;
    static constexpr std::size_t mostLevels = 500;

    bool add(std::string text) {
        if (!m_open.empty() && (m_open.back().empty() || !m_open.back().back().second.empty())) {
            m_open.back().emplace_back();
        }
        (m_open.empty() ? result : m_open.back().back().second) = std::move(text);
        return true;
    }
    bool open() {
        m_open.emplace_back();
        return m_open.size() <= mostLevels;
    }
    bool close(char first, char last) {
        std::string text{first};
        for (const auto& [key, value] : m_open.back()) {
            text.append(text.size() > 1 ? "," : "").append(key).append(value);
        }
        m_open.pop_back();
        return add(text + last);
    }

    std::vector<std::vector<Member>> m_open;
};

} // namespace

std::optional<std::string> canonicalJson(const Value& value) {
    const std::string number = value.type == ValueType::Integer ? std::to_string(value.integer)
                               : value.type == ValueType::Real  ? digitsOf(value.real)
                                                                : "";
    const std::string_view text = value.type == ValueType::Text ? value.bytes : number;
    JsonCanonicaliser canonicaliser;
    // The parser would pass over a byte-order mark, and stop at a NUL.
    const bool valid = !text.starts_with('\xef') && text.find('\0') == std::string_view::npos &&
                       nlohmann::json::sax_parse(text, &canonicaliser);
    return valid ? std::optional(std::move(canonicaliser.result)) : std::nullopt;
}

std::optional<std::string> canonicalUuid(const Value& value) {
    constexpr std::size_t size = 16;
    if (value.type != ValueType::Text || value.bytes.size() > 2 * size + 4) {
        return value.type == ValueType::Blob && value.bytes.size() == size ? std::optional(hexOf(value.bytes))
                                                                           : std::nullopt;
    }
    std::string hex(value.bytes);
    if (hex.size() == 2 * size + 4 && hex[8] == '-' && hex[13] == '-' && hex[18] == '-' && hex[23] == '-') {
        std::erase(hex, '-');
    }
    const std::optional<std::string> bytes = parseHex(hex);
    return bytes && bytes->size() == size ? std::optional(hexOf(*bytes)) : std::nullopt;
}

} // namespace redoweave
