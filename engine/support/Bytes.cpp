#include "engine/support/Bytes.h"

#include "engine/support/Error.h"
#include "engine/support/notices/Storage.h"

#include <xxhash.h>

#include <array>
#include <random>

namespace redoweave {

void ByteWriter::fixed(std::uint64_t value) {
    std::array<char, 8> bytes{};
    for (char& c : bytes) {
        c = static_cast<char>(value);
        value >>= 8U;
    }
    raw({bytes.data(), bytes.size()});
}

void ByteWriter::texts(const std::vector<std::string>& list) {
    number(list.size());
    for (const std::string& item : list) {
        text(item);
    }
}

std::uint64_t ByteReader::number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        const std::uint8_t next = byte();
        value |= std::uint64_t{next & 0x7fU} << shift;
        if (next < 0x80) {
            return value;
        }
    }
    fail();
}

std::size_t ByteReader::index(std::size_t limit) {
    const std::uint64_t value = number();
    if (value >= limit) {
        fail();
    }
    return value;
}

std::uint64_t ByteReader::fixed() {
    const std::string_view bytes = raw(8);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < 8; ++i) {
        value |= std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
    }
    return value;
}

std::vector<std::string> ByteReader::texts() {
    std::vector<std::string> list(count());
    for (std::string& item : list) {
        item = text();
    }
    return list;
}

void ByteReader::fail() {
    throw Error(notices::recordMalformed());
}

std::uint64_t hashOf(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::uint64_t randomId() {
    std::random_device device;
    return std::uniform_int_distribution<std::uint64_t>(1, INT64_MAX)(device);
}

ByteWriter beginSealed(std::uint8_t format) {
    ByteWriter writer;
    writer.byte(format);
    return writer;
}

std::string seal(ByteWriter writer) {
    writer.fixed(hashOf(writer.view()));
    return std::move(writer.bytes());
}

ByteReader unseal(std::string_view record, std::uint8_t format, std::string_view what) {
    const std::string_view body = record.substr(0, record.size() - 8);
    if (record.size() < 9 || ByteReader(record.substr(body.size())).fixed() != hashOf(body)) {
        throw Error(notices::dataDamaged(what));
    }
    ByteReader reader(body);
    if (const std::uint8_t found = reader.byte(); found > format) {
        throw Error(notices::formatTooNew(what, found, format));
    }
    return reader;
}

} // namespace redoweave
