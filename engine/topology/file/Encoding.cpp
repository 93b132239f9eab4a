#include "engine/topology/file/Encoding.h"

#include "engine/model/ValueText.h"

#include <rapidjson/encodedstream.h>

namespace redoweave {
namespace {

constexpr std::size_t blockSize = 1U << 16U;
constexpr std::string_view utf8Mark = "\xef\xbb\xbf";

/// Buffers a ByteSource as the input stream that RapidJSON asks for.
struct ByteStream {
    using Ch = char;

    /// Replaces the block by the next, which only the end of the input leaves short. False, and no change, at the end.
    bool fill() {
        std::string next(ended ? 0 : blockSize, '\0');
        std::size_t size = 0;
        while (!ended && size < next.size()) {
            const std::size_t count = source(std::span(next).subspan(size));
            ended = count == 0;
            size += count;
        }
        if (size > 0) {
            block.assign(next, 0, size);
            at = 0;
        }
        return size > 0;
    }

    // NOLINTBEGIN(readability-identifier-naming)
    const char* Peek4() { return (head = block.substr(0, 4) + "    ").data(); }
    char Take() {
        exhausted = at == block.size() && !fill();
        return exhausted ? '\0' : block[at++];
    }
    // NOLINTEND(readability-identifier-naming)

    const ByteSource& source;
    std::string block;
    std::string head;
    std::size_t at = 0;
    bool ended = false;
    bool exhausted = false; ///< Take() has gone past the last byte.
};

struct TextStream {
    using Ch = char;
    void Put(char c) { text += c; } // NOLINT(readability-identifier-naming)
    std::string text;
};

std::string asUtf8(std::string_view bytes) {
    std::string text;
    readAsUtf8(
        [&](std::span<char> room) {
            const std::size_t count = bytes.copy(room.data(), room.size());
            bytes.remove_prefix(count);
            return count;
        },
        [&](std::string_view piece) { text += piece; });
    return text;
}

} // namespace

void readAsUtf8(const ByteSource& source, const std::function<void(std::string_view)>& take) {
    ByteStream bytes{source};
    bytes.fill();
    rapidjson::AutoUTFInputStream<unsigned, ByteStream> input(bytes);
    if (!input.HasBOM() || input.GetType() == rapidjson::kUTF8) {
        do {
            take(bytes.block);
        } while (bytes.fill());
        return;
    }
    TextStream output;
    while (!bytes.exhausted) { // `input` reads one code unit ahead.
        if (!rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>::Transcode(input, output)) {
            output.Put('\xff');
        }
        if (output.text.size() >= blockSize) {
            take(output.text);
            output.text.clear();
        }
    }
    const std::size_t unit = input.GetType() < rapidjson::kUTF32LE ? 2 : 4;
    take(output.text + (bytes.block.size() % unit == 0 ? "" : "\xff"));
}

std::string decodeText(std::string_view bytes) {
    std::string text;
    char previous = '\0';
    for (const char c : asUtf8(bytes)) {
        if (c != '\n' || previous != '\r') {
            text += c == '\r' ? '\n' : c;
        }
        if (text == utf8Mark) {
            text.clear();
        }
        previous = c;
    }
    return text;
}

std::string encodedLike(std::string_view bytes, std::string_view text) {
    const bool crlf = asUtf8(bytes).find("\r\n") != std::string::npos;
    std::string encoded(bytes.starts_with(utf8Mark) ? utf8Mark : "");
    for (const char c : text) {
        encoded.append(c == '\n' && crlf ? "\r" : "").push_back(c);
    }
    return encoded;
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
