#include "engine/capture/DisguisedValues.h"

#include "engine/model/ValueText.h"

#include <openssl/evp.h>

namespace redoweave {
namespace {

using Octets = std::vector<unsigned char>;

/// Also reads the alphabet for URLs, and text without its padding or in several lines.
std::optional<std::string> parseBase64(std::string_view text) {
    Octets digits;
    for (const char c : text) {
        if (c != '\n' && c != '=') {
            digits.push_back(static_cast<unsigned char>(c == '-' ? '+' : c == '_' ? '/' : c));
        }
    }
    const std::size_t length = digits.size() * 3 / 4;
    digits.resize((digits.size() + 3) / 4 * 4, '=');
    Octets bytes(digits.size());
    const int decoded = EVP_DecodeBlock(bytes.data(), digits.data(), static_cast<int>(digits.size()));
    bytes.resize(length);
    return decoded > 0 ? std::optional(std::string(bytes.begin(), bytes.end())) : std::nullopt;
}

} // namespace

std::vector<std::string> decodingsOf(std::string_view text) {
    std::string digits(text.starts_with("\\x") ? text.substr(2) : text);
    std::erase(digits, '-'); // A hash is often kept as a UUID.
    std::vector<std::string> found;
    for (const std::optional<std::string>& bytes : {parseHex(digits), parseBase64(text)}) {
        if (bytes) {
            found.push_back(*bytes);
        }
    }
    return found;
}

void DisguisedValues::add(const Value& value, const std::string& label) {
    std::vector<std::string> readings = decodingsOf(value.bytes);
    if (value.type == ValueType::Blob) {
        readings.emplace_back(value.bytes);
    }
    for (const std::string& bytes : readings) {
        m_labels[bytes.size()].emplace(bytes, label);
    }
}

std::set<std::string> DisguisedValues::disguising(const Value& hidden) const {
    const std::string plain =
        hidden.type == ValueType::Integer ? std::to_string(hidden.integer) : std::string(hidden.bytes);
    std::set<std::string> found;
    const auto match = [&](const std::string& bytes) {
        for (auto [entry, end] = m_labels.at(bytes.size()).equal_range(bytes); entry != end; ++entry) {
            found.insert(entry->second);
        }
    };
    if (m_labels.contains(plain.size())) {
        match(plain);
    }
    for (const EVP_MD* hash : {EVP_md5(), EVP_sha1(), EVP_sha224(), EVP_sha256(), EVP_sha384(), EVP_sha512()}) {
        if (const auto length = static_cast<std::size_t>(EVP_MD_get_size(hash)); m_labels.contains(length)) {
            Octets digest(length);
            EVP_Digest(plain.data(), plain.size(), digest.data(), nullptr, hash, nullptr);
            match({digest.begin(), digest.end()});
        }
    }
    return found;
}

} // namespace redoweave
