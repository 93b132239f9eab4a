#include "engine/backends/postgres/CodePage.h"

#include "engine/model/ValueText.h"

#include <iconv.h>

#include <algorithm>
#include <cstdint>
#include <mutex>

namespace redoweave::postgres {
namespace {

constexpr unsigned firstHigh = 0x80;
constexpr unsigned lastControl = 0x9f;

bool isAscii(char c) {
    return static_cast<unsigned char>(c) < firstHigh;
}

/// Empty for a byte that is not assigned.
std::string characterOf(iconv_t converter, char byte) {
    std::array<char, 8> character{};
    char* in = &byte;
    char* out = character.data();
    std::size_t inLeft = 1;
    std::size_t outLeft = character.size();
    ::iconv(converter, &in, &inLeft, &out, &outLeft);
    ::iconv(converter, nullptr, nullptr, &out, &outLeft); // iconv may hold a letter back for an accent.
    return {character.data(), out};
}

} // namespace

CodePage::CodePage(const char* iconvName) {
    iconv_t converter = ::iconv_open("UTF-8", iconvName);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return;
    }
    for (unsigned number = firstHigh; number < firstHigh + m_characters.size(); ++number) {
        const auto byte = static_cast<char>(number);
        std::string character = characterOf(converter, byte);
        if (character.empty()) {
            character = number <= lastControl ? std::string{'\xc2', byte} : std::string{byte};
        }
        m_bytes[character] = byte;
        m_characters[number - firstHigh] = std::move(character);
    }
    ::iconv_close(converter);
}

const CodePage& CodePage::of(std::string_view encoding) {
    static const std::map<std::string_view, const char*> iconvNames{
        {"WIN874", "CP874"},          {"WIN1250", "CP1250"},        {"WIN1251", "CP1251"},
        {"WIN1252", "CP1252"},        {"WIN1253", "CP1253"},        {"WIN1254", "CP1254"},
        {"WIN1255", "CP1255"},        {"WIN1257", "CP1257"},        {"WIN1258", "CP1258"},
        {"ISO_8859_6", "ISO-8859-6"}, {"ISO_8859_7", "ISO-8859-7"}, {"ISO_8859_8", "ISO-8859-8"},
        {"LATIN3", "ISO-8859-3"}};
    static const CodePage none;
    static std::map<std::string_view, CodePage> pages;
    static std::mutex mutex;
    const auto name = iconvNames.find(encoding);
    if (name == iconvNames.end()) {
        return none;
    }
    const std::scoped_lock lock(mutex);
    const auto known = pages.find(encoding);
    return known != pages.end() ? known->second : pages.emplace(name->first, CodePage(name->second)).first->second;
}

std::string_view CodePage::decoded(std::string_view text, std::string& buffer) const {
    if (!active() || std::ranges::all_of(text, isAscii)) {
        return text;
    }
    buffer.clear();
    for (const char c : text) {
        if (isAscii(c)) {
            buffer += c;
        } else {
            buffer += m_characters[static_cast<unsigned char>(c) - firstHigh];
        }
    }
    return buffer;
}

std::optional<std::string> CodePage::encoded(std::string_view text) const {
    if (!active()) {
        return std::string(text);
    }
    std::string bytes;
    while (!text.empty()) {
        if (isAscii(text.front())) {
            bytes += text.front();
            text.remove_prefix(1);
            continue;
        }
        std::string_view rest = text;
        const auto found = m_bytes.find(text.substr(0, takeCharacter(rest) ? text.size() - rest.size() : 1));
        if (found == m_bytes.end()) {
            return std::nullopt;
        }
        bytes += found->second;
        text.remove_prefix(found->first.size());
    }
    return bytes;
}

} // namespace redoweave::postgres
