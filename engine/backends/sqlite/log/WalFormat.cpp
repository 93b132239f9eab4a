#include "engine/backends/sqlite/log/WalFormat.h"

#include <array>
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

void putNative(std::string& bytes, std::size_t offset, auto number) {
    std::memcpy(&bytes[offset], &number, sizeof number);
}

using Checksum = std::array<std::uint32_t, 2>;

Checksum checksumOf(std::string_view copy) {
    Checksum sums{};
    for (std::size_t offset = 0; offset < 40; offset += 8) {
        sums[0] += native<std::uint32_t>(copy, offset) + sums[1];
        sums[1] += native<std::uint32_t>(copy, offset + 4) + sums[0];
    }
    return sums;
}

} // namespace

std::optional<WalIndex> parseWalIndex(std::string_view bytes) {
    if (bytes.size() < walIndexSize || bytes.substr(0, copySize) != bytes.substr(copySize, copySize) ||
        native<std::uint32_t>(bytes, 0) != indexVersion || bytes[12] == 0 ||
        checksumOf(bytes) != native<Checksum>(bytes, 40)) {
        return std::nullopt;
    }
    const std::uint32_t size = native<std::uint16_t>(bytes, 14);
    const WalIndex index{size == 1 ? 65536 : size,
                         native<std::uint32_t>(bytes, 16),
                         native<std::uint64_t>(bytes, 32),
                         native<std::uint32_t>(bytes, checkpointedOffset),
                         native<std::uint32_t>(bytes, checkpointingOffset),
                         native<std::uint32_t>(bytes, tailerMarkOffset)};
    return index.lastFrame == 0 || isPageSize(index.pageSize) ? std::optional(index) : std::nullopt;
}

std::string emptyWalIndex(std::uint64_t salt) {
    std::string copy(copySize, '\0');
    putNative(copy, 0, indexVersion);
    copy[12] = 1; // The isInit flag.
    putNative(copy, 32, salt);
    putNative(copy, 40, checksumOf(copy));
    std::string bytes = copy + copy;
    bytes.resize(walIndexSize);
    for (std::size_t slot = 1; slot <= tailerSlot; ++slot) {
        putNative(bytes, firstMarkOffset + 4 * slot, unusedMark);
    }
    return bytes;
}

FrameHeader parseFrameHeader(const char* bytes) {
    return {bigEndian32(bytes), bigEndian32(bytes + 4),
            std::uint64_t{bigEndian32(bytes + 16)} << 32U | bigEndian32(bytes + 20)};
}

} // namespace redoweave::sqlite
