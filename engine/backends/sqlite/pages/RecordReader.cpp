#include "engine/backends/sqlite/pages/RecordReader.h"

#include "engine/backends/sqlite/pages/Utf16.h"

#include <array>
#include <cmath>

namespace redoweave::sqlite {
namespace {

constexpr std::uint64_t realType = 7;
constexpr std::uint64_t firstBytesType = 12;

std::uint64_t sizeOfType(std::uint64_t type) {
    constexpr std::array<std::uint8_t, firstBytesType> sizes{0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0};
    return type < firstBytesType ? sizes[type] : (type - firstBytesType) / 2;
}

/// Decodes a number of that serial type into `value`, which must be NULL.
void readNumber(std::uint64_t type, std::string_view bytes, Value& value) {
    if (bytes.empty()) {
        value.type = type == 8 || type == 9 ? ValueType::Integer : ValueType::Null;
        value.integer = type == 9 ? 1 : 0;
        return;
    }
    std::uint64_t bits = static_cast<std::uint8_t>(bytes.front()) >= 0x80 ? UINT64_MAX : 0;
    for (const char byte : bytes) {
        bits = bits << 8U | static_cast<std::uint8_t>(byte);
    }
    if (type != realType) {
        value.type = ValueType::Integer;
        value.integer = static_cast<std::int64_t>(bits);
    } else if (const auto real = std::bit_cast<double>(bits); !std::isnan(real)) { // SQL sees a stored NaN as NULL.
        value.type = ValueType::Real;
        value.real = real;
    }
}

} // namespace

std::string_view RecordReader::whole(const DatabaseImage& image, const TreeCell& cell) {
    if (cell.overflow == 0) {
        return cell.local;
    }
    m_record.reserve(cell.size);
    m_record.assign(cell.local);
    for (PageNumber next = cell.overflow; m_record.size() < cell.size;) {
        const Page page = image.page(next);
        m_record.append(page.get() + 4, std::min<std::size_t>(image.usableSize() - 4, cell.size - m_record.size()));
        next = bigEndian32(page.get());
    }
    return m_record;
}

const Row& RecordReader::read(const DatabaseImage& image, const TreeCell& cell) {
    m_values.clear();
    if (!m_converted.empty()) {
        m_converted.clear();
    }
    const std::string_view record = whole(image, cell);
    std::string_view types = record;
    std::uint64_t headerSize = 0;
    if (!takeVarint(types, headerSize) || headerSize > record.size() || headerSize < record.size() - types.size()) {
        image.damaged(cell.page);
    }
    std::string_view body = record.substr(headerSize);
    types.remove_suffix(body.size());
    while (!types.empty()) {
        std::uint64_t type = 0;
        if (!takeVarint(types, type) || sizeOfType(type) > body.size()) {
            image.damaged(cell.page);
        }
        const std::string_view bytes(body.data(), sizeOfType(type));
        body.remove_prefix(bytes.size());
        Value& value = m_values.emplace_back();
        if (type < firstBytesType) {
            readNumber(type, bytes, value);
        } else if (type % 2 == 0 || image.encoding() == Encoding::Utf8) {
            value.type = type % 2 == 0 ? ValueType::Blob : ValueType::Text;
            value.bytes = bytes;
        } else {
            value = textOfUtf16(bytes, image.encoding(), m_converted.emplace_back());
        }
    }
    return m_values;
}

} // namespace redoweave::sqlite
