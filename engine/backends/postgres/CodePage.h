#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

namespace redoweave::postgres {

/// Converts between UTF-8 and a single-byte server encoding that leaves some bytes unassigned, such as WIN1252.
/// Instances are immutable, last as long as the process, and may be used by any thread.
///
/// A database can hold such bytes, but the server refuses to convert them, and one would end a whole copy or stop the
/// slot for good. So a Connection uses the server's encoding, and converts here. An unassigned byte from 0x80 to 0x9F
/// stands for the control character of that number, as in Windows. Any other is kept, though it is not UTF-8.
class CodePage {
public:
    /// `encoding` is PostgreSQL's name. For an encoding that the server can convert, the result changes no text.
    static const CodePage& of(std::string_view encoding);

    /// Whether the conversion is done here, and not by the server.
    [[nodiscard]] bool active() const { return !m_bytes.empty(); }
    /// The server's text in UTF-8: `text` itself where nothing changes, and otherwise a view of `buffer`.
    std::string_view decoded(std::string_view text, std::string& buffer) const;
    /// UTF-8 text in the server's encoding. Nothing where the encoding lacks one of the characters.
    [[nodiscard]] std::optional<std::string> encoded(std::string_view text) const;

private:
    CodePage() = default;
    explicit CodePage(const char* iconvName);

    std::array<std::string, 128> m_characters; ///< Of the bytes from 0x80 on.
    std::map<std::string, char, std::less<>> m_bytes;
};

} // namespace redoweave::postgres
