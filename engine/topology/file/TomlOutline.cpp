#include "engine/topology/file/TomlOutline.h"

#include "engine/topology/file/Toml.h"

#include <map>

namespace redoweave {
namespace {

using Kind = TomlPiece::Kind;

std::string keyNamedBy(std::string_view token) {
    if (token.starts_with('"') && token.find('\\') != std::string_view::npos) {
        const auto parsed = parseToml(std::string(token) + " = 0");
        const auto* root = std::get_if<TomlValue>(&parsed);
        return root != nullptr ? root->children.front().key : std::string(token);
    }
    return std::string(token.find_first_of("\"'") == 0 ? token.substr(1, token.size() - 2) : token);
}

/// Every step takes at least one character, so it ends on any text.
class Scanner {
public:
    explicit Scanner(std::string_view text) : m_text(text) {}

    std::vector<TomlPiece> run() {
        TomlPath table;
        while (skipTrivia()) {
            if (next() == '[') {
                table = readHeader();
            } else {
                readEntry(table, false);
            }
        }
        return std::move(m_pieces);
    }

private:
    [[nodiscard]] char next() const { return m_at < m_text.size() ? m_text[m_at] : '\0'; }
    void skipTo(std::size_t place) { m_at = std::min(place, m_text.size()); }
    void skipAny(std::string_view characters) { skipTo(m_text.find_first_not_of(characters, m_at)); }

    /// Commas too. Returns whether any text is left.
    bool skipTrivia() {
        for (skipAny(" \t\n,"); next() == '#'; skipAny(" \t\n,")) {
            skipTo(m_text.find('\n', m_at));
        }
        return m_at < m_text.size();
    }

    /// A string, or else what stands before one of `enders`.
    void skipToken(std::string_view enders) {
        const char quote = next();
        if (quote != '"' && quote != '\'') {
            skipTo(m_text.find_first_of(enders, m_at + 1));
            return;
        }
        const std::string triple(3, quote);
        const std::string_view closer =
            std::string_view(triple).substr(0, m_text.substr(m_at).starts_with(triple) ? 3 : 1);
        for (skipTo(m_at + closer.size()); m_at < m_text.size() && !m_text.substr(m_at).starts_with(closer);) {
            skipTo(m_at + (quote == '"' && next() == '\\' ? 2 : 1));
        }
        skipTo(m_at + closer.size());
        if (closer.size() > 1) {
            skipAny(closer); // Its text may end in quotes.
        }
    }

    void readKeys(TomlPiece& piece) {
        for (bool more = true; more; skipTo(m_at + 1)) {
            skipAny(" \t");
            const std::size_t begin = m_at;
            skipToken(" \t.=]");
            piece.keys.push_back({piece.path.size(), begin, m_at});
            piece.path.push_back(keyNamedBy(m_text.substr(begin, m_at - begin)));
            skipAny(" \t");
            more = next() == '.';
            if (const auto array = m_lengths.find(piece.path); more && array != m_lengths.end()) {
                piece.path.push_back(itemKey(array->second - 1));
            }
        }
    }

    TomlPath readHeader() {
        TomlPiece header{.kind = Kind::Header, .begin = m_at};
        const bool ofArray = m_text.substr(m_at).starts_with("[[");
        skipAny("[");
        readKeys(header);
        skipAny("]");
        if (ofArray) {
            header.path.push_back(itemKey(m_lengths[header.path]++));
        }
        header.value = header.end = m_at;
        return m_pieces.emplace_back(std::move(header)).path;
    }

    void readEntry(const TomlPath& table, bool enclosed) {
        TomlPiece entry{.path = table, .enclosed = enclosed, .begin = m_at};
        readKeys(entry);
        skipAny(" \t");
        readValue(entry);
    }

    void readValue(const TomlPiece& piece) {
        const std::size_t index = m_pieces.size();
        m_pieces.push_back(piece);
        m_pieces[index].value = m_at;
        const char opener = next();
        if (opener != '[' && opener != '{') {
            skipToken(",]}#\n");
            m_pieces[index].end = m_text.find_last_not_of(" \t", m_at - 1) + 1;
            return;
        }
        ++m_at;
        for (std::size_t count = 0; skipTrivia() && next() != ']' && next() != '}'; ++count) {
            if (opener == '{') {
                readEntry(piece.path, true);
            } else {
                TomlPiece item{.kind = Kind::Item, .path = piece.path, .enclosed = true, .begin = m_at};
                item.path.push_back(itemKey(count));
                readValue(item);
            }
        }
        skipTo(m_at + 1);
        m_pieces[index].end = m_at;
    }

    std::string_view m_text;
    std::size_t m_at = 0;
    std::vector<TomlPiece> m_pieces;
    std::map<TomlPath, std::size_t> m_lengths; ///< Of the arrays that [[headers]] make.
};

} // namespace

std::string itemKey(std::size_t index) {
    return "\xff" + std::to_string(index);
}

bool TomlPiece::under(const TomlPath& other) const {
    return path.size() >= other.size() &&
           std::equal(other.rbegin(), other.rend(), path.rend() - static_cast<std::ptrdiff_t>(other.size()));
}

std::vector<TomlPiece> outlineOf(std::string_view text) {
    return Scanner(text).run();
}

} // namespace redoweave
