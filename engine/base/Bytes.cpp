#include "engine/base/Bytes.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Storage.h"

#include <xxhash.h>

#include <random>

namespace redoweave {

void ByteWriter::fixed(std::uint64_t value) {
    std::array<char, 8> bytes{};
    putFixed(bytes.data(), value);
    raw({bytes.data(), bytes.size()});
}

void ByteWriter::texts(const std::vector<std::string>& list) {
    number(list.size());
    for (const std::string& item : list) {
        text(item);
    }
}

std::size_t ByteReader::index(std::size_t limit) {
    const std::uint64_t value = number();
    failIf(value >= limit);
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
