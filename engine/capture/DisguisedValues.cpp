#include "engine/capture/DisguisedValues.h"

#include "engine/base/SqlText.h"
#include "engine/capture/BorrowingDetector.h"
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

/// A value as it is stored, and as an application may have normalised it before hashing.
std::set<std::string> spellingsOf(const Value& value) {
    const std::string text =
        value.type == ValueType::Integer ? std::to_string(value.integer) : std::string(value.bytes);
    return {text, text.find('@') != std::string::npos ? sql::folded(text) : comparableFormOf(value)};
}

std::size_t lengthOf(const EVP_MD* hash) {
    return static_cast<std::size_t>(EVP_MD_get_size(hash));
}

std::string digestOf(const std::string& text, const EVP_MD* hash) {
    Octets digest(lengthOf(hash));
    EVP_Digest(text.data(), text.size(), digest.data(), nullptr, hash, nullptr);
    return {digest.begin(), digest.end()};
}

} // namespace

std::vector<std::string> decodingsOf(const Value& value) {
    if (value.type == ValueType::Blob) {
        return {std::string(value.bytes)};
    }
    const std::string_view text = value.bytes.substr(value.bytes.find_last_of("$:}") + 1);
    std::string digits(text.starts_with("\\x") ? text.substr(2) : text);
    std::erase(digits, '-'); // A hash is often kept as a UUID.
    std::vector<std::string> found;
    for (const std::optional<std::string>& bytes : {parseHex(digits), parseBase64(text)}) {
        if (bytes && !bytes->empty()) {
            found.push_back(*bytes);
        }
    }
    return found;
}

std::vector<std::string> usualHashesOf(const Value& hidden) {
    constexpr std::size_t longestIdentifier = 64;
    std::vector<std::string> hashes;
    if (hidden.bytes.size() <= longestIdentifier && isIdentifier(comparableFormOf(hidden))) {
        for (const std::string& text : spellingsOf(hidden)) {
            for (const EVP_MD* hash : {EVP_md5(), EVP_sha1(), EVP_sha256()}) {
                hashes.push_back(sql::folded(hexOf(digestOf(text, hash))));
            }
        }
    }
    return hashes;
}

void DisguisedValues::add(const Value& value, const std::string& label) {
    for (const std::string& bytes : decodingsOf(value)) {
        m_labels[bytes.size()].emplace(bytes, label);
    }
}

std::set<std::string> DisguisedValues::disguising(const Value& hidden) const {
    std::set<std::string> found;
    const auto match = [&](const std::string& bytes) {
        for (auto [entry, end] = m_labels.at(bytes.size()).equal_range(bytes); entry != end; ++entry) {
            found.insert(entry->second);
        }
    };
    for (const std::string& text : m_labels.empty() ? std::set<std::string>() : spellingsOf(hidden)) {
        if (m_labels.contains(text.size())) {
            match(text);
        }
        for (const EVP_MD* hash : {EVP_md5(), EVP_sha1(), EVP_sha224(), EVP_sha256(), EVP_sha384(), EVP_sha512()}) {
            if (m_labels.contains(lengthOf(hash))) {
                match(digestOf(text, hash));
            }
        }
    }
    return found;
}

} // namespace redoweave
