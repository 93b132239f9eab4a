#include "engine/backends/sqlite/log/WalFormat.h"

#include <array>
#include <bit>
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

Checksum checksumOf(std::string_view bytes, Checksum sums = {}, bool swapped = false) {
    const auto word = [&](std::size_t offset) {
        const auto number = native<std::uint32_t>(bytes, offset);
        return swapped ? __builtin_bswap32(number) : number;
    };
    for (std::size_t offset = 0; offset < bytes.size(); offset += 8) {
        sums[0] += word(offset) + sums[1];
        sums[1] += word(offset + 4) + sums[0];
    }
    return sums;
}

std::uint64_t logChecksumOf(std::string_view bytes, std::uint64_t before, bool bigEndian) {
    const Checksum sums =
        checksumOf(bytes, {static_cast<std::uint32_t>(before >> 32U), static_cast<std::uint32_t>(before)},
                   bigEndian != (std::endian::native == std::endian::big));
    return std::uint64_t{sums[0]} << 32U | sums[1];
}

std::uint64_t bigEndian64(const char* bytes) {
    return std::uint64_t{bigEndian32(bytes)} << 32U | bigEndian32(bytes + 4);
}

} // namespace

std::optional<WalIndex> parseWalIndex(std::string_view bytes) {
    if (bytes.size() < walIndexSize || bytes.substr(0, copySize) != bytes.substr(copySize, copySize) ||
        native<std::uint32_t>(bytes, 0) != indexVersion || bytes[12] == 0 ||
        checksumOf(bytes.substr(0, 40)) != native<Checksum>(bytes, 40)) {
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
    putNative(copy, 40, checksumOf(std::string_view(copy).substr(0, 40)));
    std::string bytes = copy + copy;
    bytes.resize(walIndexSize);
    for (std::size_t slot = 1; slot <= tailerSlot; ++slot) {
        putNative(bytes, firstMarkOffset + 4 * slot, unusedMark);
    }
    return bytes;
}

FrameHeader parseFrameHeader(const char* bytes) {
    return {bigEndian32(bytes), bigEndian32(bytes + 4), bigEndian64(bytes + 16),
            native<std::uint64_t>({bytes, frameHeaderSize}, 8)};
}

std::optional<WalHeader> WalHeader::of(const File& log) {
    constexpr std::uint32_t magic = 0x377f0682;
    std::array<char, walHeaderSize> bytes{};
    if (log.read(0, bytes) != bytes.size() || (bigEndian32(bytes.data()) & ~1U) != magic) {
        return std::nullopt;
    }
    const std::string_view summed(bytes.data(), 24);
    const WalHeader header{bigEndian32(&bytes[8]), bigEndian32(&bytes[12]), native<std::uint64_t>(summed, 16),
                           bigEndian64(&bytes[24]), bigEndian32(bytes.data()) != magic};
    const bool whole = isPageSize(header.pageSize) && header.checksum == logChecksumOf(summed, 0, header.bigEndian);
    return whole ? std::optional(header) : std::nullopt;
}

bool WalHeader::follows(const WalHeader& before) const {
    const auto counter = [](std::uint64_t bytes) {
        return bigEndian32(std::bit_cast<std::array<char, sizeof bytes>>(bytes).data());
    };
    return counter(salt) == counter(before.salt) + 1 && pageSize == before.pageSize;
}

std::uint64_t WalHeader::checksumOfFrame(const char* frame, std::uint64_t before) const {
    return logChecksumOf({frame + frameHeaderSize, pageSize}, logChecksumOf({frame, 8}, before, bigEndian), bigEndian);
}

} // namespace redoweave::sqlite
