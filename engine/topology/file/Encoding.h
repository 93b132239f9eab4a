#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

/// Decodes users' text files to UTF-8. The functions keep no state and may run on any thread.
namespace redoweave {

/// Fills the span with the next bytes, and returns how many. 0 at the end.
using ByteSource = std::function<std::size_t(std::span<char>)>;

/// Reads `source` to its end in constant memory, and passes it to `take` in pieces. UTF-16 and UTF-32 with a byte-order
/// mark are converted; all else passes unchanged. What cannot be decoded becomes invalid UTF-8, for the parser to find.
void readAsUtf8(const ByteSource& source, const std::function<void(std::string_view)>& take);

/// A whole file through readAsUtf8(), with plain newlines and no byte-order mark.
std::string decodeText(std::string_view bytes);

/// Decoded `text` with the line ends and the UTF-8 byte-order mark that the file `bytes` has.
std::string encodedLike(std::string_view bytes, std::string_view text);

/// `text` with U+FFFD for each byte that is not valid UTF-8.
std::string repairedUtf8(std::string_view text);

} // namespace redoweave
