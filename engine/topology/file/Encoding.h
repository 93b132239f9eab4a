#pragma once

#include <string>
#include <string_view>

namespace redoweave {

/// A text file's bytes as UTF-8 with plain newlines. A byte-order mark is obeyed and dropped; bytes without one are
/// taken for UTF-8. What cannot be decoded stays invalid, for validUtf8Length() to find.
std::string decodeText(std::string_view bytes);

/// Decoded `text` with the line ends and the UTF-8 byte-order mark that the file `bytes` has.
std::string encodedLike(std::string_view bytes, std::string_view text);

/// The length of the longest beginning of `text` that is valid UTF-8.
std::size_t validUtf8Length(std::string_view text);

/// `text` with U+FFFD for each byte that is not valid UTF-8.
std::string repairedUtf8(std::string_view text);

} // namespace redoweave
