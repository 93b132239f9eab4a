#include "engine/model/ValueText.h"

#include <fmt/core.h>
#include <rapidjson/memorystream.h>

namespace redoweave {

std::string briefText(const Value& value) {
    std::size_t shown = std::min<std::size_t>(value.bytes.size(), value.type == ValueType::Text ? 60 : 16);
    switch (value.type) {
    case ValueType::Integer:
        return std::to_string(value.integer);
    case ValueType::Real:
        return fmt::format("{}", value.real);
    case ValueType::Text:
        while (shown > 0 && shown < value.bytes.size() &&
               (static_cast<unsigned char>(value.bytes[shown]) & 0xc0U) == 0x80) {
            --shown; // Not inside a character.
        }
        return fmt::format("'{}{}'", value.bytes.substr(0, shown), shown < value.bytes.size() ? "…" : "");
    case ValueType::Blob:
    case ValueType::Text16:
        return fmt::format("x'{}{}'", hexOf(value.bytes.substr(0, shown)), shown < value.bytes.size() ? "…" : "");
    case ValueType::Null:
        return "NULL";
    default:
        return "?";
    }
}

std::string hexOf(std::string_view bytes) {
    std::string hex;
    hex.reserve(2 * bytes.size());
    for (const char byte : bytes) {
        hex += "0123456789abcdef"[static_cast<unsigned char>(byte) >> 4U];
        hex += "0123456789abcdef"[static_cast<unsigned char>(byte) & 15U];
    }
    return hex;
}

std::optional<std::string> parseHex(std::string_view hex) {
    std::string bytes;
    while (const auto byte = hex.size() < 2 ? std::nullopt : parseNumber<unsigned>(hex.substr(0, 2), 16)) {
        bytes += static_cast<char>(*byte);
        hex.remove_prefix(2);
    }
    return hex.empty() ? std::optional(std::move(bytes)) : std::nullopt;
}

std::string bytesInHex(std::string_view hex) {
    if (std::optional<std::string> bytes = parseHex(hex)) {
        return std::move(*bytes);
    }
    ByteReader::fail();
}

std::optional<std::uint32_t> takeCharacter(std::string_view& text) {
    rapidjson::MemoryStream stream(text.data(), text.size());
    unsigned point = 0;
    if (!rapidjson::UTF8<>::Decode(stream, &point)) {
        return std::nullopt;
    }
    text.remove_prefix(stream.Tell());
    return point;
}

std::size_t validUtf8Length(std::string_view text) {
    const auto isAscii = [](char c) { return static_cast<unsigned char>(c) < 0x80; };
    std::string_view rest = text;
    do {
        rest = {std::find_if_not(rest.begin(), rest.end(), isAscii), rest.end()};
    } while (!rest.empty() && takeCharacter(rest));
    return text.size() - rest.size();
}

std::string jsonString(std::string_view text) {
    std::string json = "\"";
    while (!text.empty()) {
        const char* begin = text.data();
        const std::optional<std::uint32_t> point = takeCharacter(text);
        if (!point) {
            json += "\\ufffd";
            text.remove_prefix(1);
        } else if (*point == '"' || *point == '\\' || *point == '\n') {
            json += {'\\', *point == '\n' ? 'n' : *begin};
        } else if (*point < ' ' || (*point >= 0x7f && *point < 0xa0) || *point == 0x2028 || *point == 0x2029) {
            json += fmt::format("\\u{:04x}", *point);
        } else {
            json.append(begin, text.data());
        }
    }
    return json + '"';
}

Value payloadOf(const Message& message, std::string& bytes) {
    if (message.kind != PayloadKind::File) {
        return message.kind == PayloadKind::Bytes ? Value::ofBlob(message.body) : Value::ofText(message.body);
    }
    bytes = fmt::format(R"({{"directory":{},"name":{},"size":{}}})", jsonString(message.file.directory),
                        jsonString(message.file.name), message.file.size);
    return Value::ofText(bytes);
}

std::string digitsOf(double real) {
    const std::string digits = fmt::format("{}", real);
    return digits.find_first_of(".en") == std::string::npos ? digits + ".0" : digits;
}

} // namespace redoweave
