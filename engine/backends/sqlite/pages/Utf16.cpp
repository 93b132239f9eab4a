#include "engine/backends/sqlite/pages/Utf16.h"

namespace redoweave::sqlite {
namespace {

std::uint32_t unitAt(std::string_view bytes, std::size_t offset, Encoding encoding) {
    const std::uint32_t unit = bigEndian16(&bytes[offset]);
    return encoding == Encoding::Utf16be ? unit : (unit >> 8U | unit << 8U) & 0xffffU;
}

void appendUtf8(std::string& out, std::uint32_t point) {
    if (point < 0x80) {
        out += static_cast<char>(point);
        return;
    }
    const unsigned trailing = 1U + (point >= 0x800 ? 1U : 0U) + (point >= 0x10000 ? 1U : 0U);
    out += static_cast<char>(0xff80U >> trailing | point >> (6 * trailing));
    for (unsigned i = trailing; i-- > 0;) {
        out += static_cast<char>(0x80U | (point >> (6 * i) & 0x3fU));
    }
}

/// Fails on what SQLite would not turn back into the same UTF-16.
bool toUtf8(std::string_view bytes, Encoding encoding, std::string& out) {
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        std::uint32_t point = unitAt(bytes, i, encoding);
        if ((point & 0xfc00U) == 0xd800 && i + 3 < bytes.size() &&
            (unitAt(bytes, i + 2, encoding) & 0xfc00U) == 0xdc00) {
            i += 2;
            point = 0x10000 + ((point & 0x3ffU) << 10U | (unitAt(bytes, i, encoding) & 0x3ffU));
        } else if ((point & 0xf800U) == 0xd800 || point >= 0xfffe) {
            return false;
        }
        appendUtf8(out, point);
    }
    return true;
}

} // namespace

Value textOfUtf16(std::string_view bytes, Encoding encoding, std::string& out) {
    out.clear();
    if (toUtf8(bytes, encoding, out)) {
        return Value::ofText(out);
    }
    out = "\xff\xfe";
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        const std::uint32_t unit = unitAt(bytes, i, encoding);
        out += {static_cast<char>(unit), static_cast<char>(unit >> 8U)};
    }
    return {ValueType::Text16, 0, 0, out};
}

} // namespace redoweave::sqlite
