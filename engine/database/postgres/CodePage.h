#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

namespace redoweave::postgres {

/// Converts between UTF-8 and a single-byte server encoding that leaves some bytes unassigned, such as WIN1252.
///
/// A database holds such bytes, but the server refuses to convert them, and one of them would end a whole copy or stop
/// the slot for good. So a connection to it uses the server's encoding, and converts here. An unassigned byte from 0x80
/// to 0x9F stands for the control character of that number, as in Windows. Any other stays as it is, which is not
/// UTF-8.
class CodePage {
public:
    /// By PostgreSQL's name. For an encoding that is left to the server, the result changes no text.
    static const CodePage& of(std::string_view encoding);

    /// Whether this converts, and not the server.
    [[nodiscard]] bool active() const { return !m_bytes.empty(); }
    /// The server's text in UTF-8. The result is `text` itself where nothing changes, and is otherwise kept in
    /// `buffer`.
    std::string_view decoded(std::string_view text, std::string& buffer) const;
    /// Nothing where the encoding lacks one of the characters.
    [[nodiscard]] std::optional<std::string> encoded(std::string_view text) const;

private:
    CodePage() = default;
    explicit CodePage(const char* iconvName);

    std::array<std::string, 128> m_characters; ///< Of the bytes from 0x80 on.
    std::map<std::string, char, std::less<>> m_bytes;
};

} // namespace redoweave::postgres
