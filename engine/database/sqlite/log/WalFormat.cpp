#include "engine/database/sqlite/log/WalFormat.h"

#include <cstring>

namespace redoweave::sqlite {
namespace {

constexpr std::size_t copySize = 48;
constexpr std::uint32_t indexVersion = 3007000;

/// The -shm file is in this machine's byte order.
template <typename Number>
Number native(std::string_view bytes, std::size_t offset) {
    Number number{};
    std::memcpy(&number, &bytes[offset], sizeof number);
    return number;
}

bool checksumHolds(std::string_view copy) {
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    for (std::size_t offset = 0; offset < 40; offset += 8) {
        first += native<std::uint32_t>(copy, offset) + second;
        second += native<std::uint32_t>(copy, offset + 4) + first;
    }
    return first == native<std::uint32_t>(copy, 40) && second == native<std::uint32_t>(copy, 44);
}

} // namespace

std::optional<WalIndex> parseWalIndex(std::string_view bytes) {
    if (bytes.size() < walIndexSize || bytes.substr(0, copySize) != bytes.substr(copySize, copySize) ||
        native<std::uint32_t>(bytes, 0) != indexVersion || bytes[12] == 0 || !checksumHolds(bytes)) {
        return std::nullopt;
    }
    const std::uint32_t size = native<std::uint16_t>(bytes, 14);
    const WalIndex index{size == 1 ? 65536 : size,          native<std::uint32_t>(bytes, 16),
                         native<std::uint64_t>(bytes, 32),  native<std::uint32_t>(bytes, 96),
                         native<std::uint32_t>(bytes, 128), native<std::uint32_t>(bytes, gateMarkOffset)};
    return index.lastFrame == 0 || isPageSize(index.pageSize) ? std::optional(index) : std::nullopt;
}

FrameHeader parseFrameHeader(const char* bytes) {
    return {bigEndian32(bytes), bigEndian32(bytes + 4),
            std::uint64_t{bigEndian32(bytes + 16)} << 32U | bigEndian32(bytes + 20)};
}

} // namespace redoweave::sqlite
