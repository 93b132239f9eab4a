#include "engine/model/ValueText.h"

#include <fmt/core.h>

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
    case ValueType::Text16: {
        std::string hex;
        for (const char byte : value.bytes.substr(0, shown)) {
            hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
        }
        return fmt::format("x'{}{}'", hex, shown < value.bytes.size() ? "…" : "");
    }
    case ValueType::Null:
        return "NULL";
    default:
        return "?";
    }
}

} // namespace redoweave
