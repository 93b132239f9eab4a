#include "engine/topology/file/Encoding.h"

#include "engine/model/ValueText.h"

#include <iconv.h>

#include <cstdint>

namespace redoweave {
namespace {

using namespace std::string_view_literals;

std::string converted(std::string_view bytes, const char* encoding) {
    iconv_t converter = ::iconv_open("UTF-8", encoding);
    std::string input(bytes);
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return input;
    }
    std::string output(input.size() * 2, '\0');
    char* from = input.data();
    char* to = output.data();
    std::size_t unread = input.size();
    std::size_t room = output.size();
    ::iconv(converter, &from, &unread, &to, &room);
    ::iconv_close(converter);
    output.resize(output.size() - room);
    return unread == 0 ? output : output + "\xff";
}

std::string asUtf8(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
        return converted(bytes, "UTF-32");
    }
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        return converted(bytes, "UTF-16");
    }
    while (bytes.starts_with("\xef\xbb\xbf")) {
        bytes.remove_prefix(3);
    }
    return std::string(bytes);
}

} // namespace

std::string decodeText(std::string_view bytes) {
    std::string text;
    char previous = '\0';
    for (const char c : asUtf8(bytes)) {
        if (c != '\n' || previous != '\r') {
            text += c == '\r' ? '\n' : c;
        }
        previous = c;
    }
    return text;
}

std::string encodedLike(std::string_view bytes, std::string_view text) {
    const bool crlf = asUtf8(bytes).find("\r\n") != std::string::npos;
    std::string encoded = bytes.starts_with("\xef\xbb\xbf") ? "\xef\xbb\xbf" : "";
    for (const char c : text) {
        encoded.append(c == '\n' && crlf ? "\r" : "").push_back(c);
    }
    return encoded;
}

std::size_t validUtf8Length(std::string_view text) {
    std::string_view rest = text;
    while (!rest.empty() && takeCharacter(rest)) {
    }
    return text.size() - rest.size();
}

std::string repairedUtf8(std::string_view text) {
    std::string repaired;
    for (std::size_t valid = validUtf8Length(text); valid < text.size(); valid = validUtf8Length(text)) {
        repaired.append(text.substr(0, valid)).append("\xef\xbf\xbd");
        text.remove_prefix(valid + 1);
    }
    return repaired.append(text);
}

} // namespace redoweave
