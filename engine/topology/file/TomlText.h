#pragma once

#include "engine/topology/file/TomlOutline.h"

#include <optional>
#include <variant>

namespace redoweave {

/// Edits a TOML document in place, keeping all text that an edit does not concern. The text must be valid TOML with LF
/// line ends. Additions copy their neighbours' style. An edit whose path has no place does nothing. Not thread-safe.
class TomlText {
public:
    /// Keys, each with its value in TOML.
    using Entries = std::vector<std::pair<std::string, std::string>>;
    enum class Form { Absent, Plain, Array, Table };

    explicit TomlText(std::string text);

    [[nodiscard]] const std::string& text() const { return m_text; }
    [[nodiscard]] Form formOf(const TomlPath& path) const;
    /// The keys or items directly under `path`. The value is empty for one that is spread over several lines' keys.
    [[nodiscard]] Entries entriesOf(const TomlPath& path) const;
    /// The comments directly above and beside a header or a key, as whole lines.
    [[nodiscard]] std::string commentsAt(const TomlPath& path) const;

    /// Replaces a value, or adds its key at the end of a table that exists.
    void set(const TomlPath& path, const std::string& value);
    /// Removes a key. Its table stays, and so do its comments.
    void unset(const TomlPath& path);
    void rename(const TomlPath& path, const std::string& key);

    /// Adds a table after its sibling `previous`, or before all its siblings if `previous` is absent.
    void addTable(const TomlPath& path, const Entries& entries, const std::optional<std::string>& previous);
    /// Removes a table with the comments that touch its lines.
    void removeTable(const TomlPath& path);

    /// Rewrites an array as `items`: existing ones by index, new ones as TOML text. Comments move with their items.
    void arrange(const TomlPath& path, const std::vector<std::variant<std::size_t, std::string>>& items, bool oneALine);

private:
    using Pieces = std::vector<const TomlPiece*>;

    [[nodiscard]] const TomlPiece* pieceAt(const TomlPath& path) const;
    /// The pieces under `path`, without those that stand inside another's value.
    [[nodiscard]] Pieces outermostUnder(const TomlPath& path) const;
    [[nodiscard]] std::string slice(std::size_t begin, std::size_t end) const {
        return m_text.substr(begin, end - begin);
    }
    [[nodiscard]] std::size_t lineStart(std::size_t place) const;
    [[nodiscard]] std::size_t lineEnd(const TomlPiece& piece) const { return m_text.find('\n', piece.end) + 1; }
    [[nodiscard]] std::size_t commentsStart(const TomlPiece& piece) const;

    void splice(std::size_t begin, std::size_t end, const std::string& text);
    void addBeside(const TomlPiece& neighbour, bool after, const TomlPath& path, const std::string& value);
    void erase(const TomlPiece& piece, bool withComments);
    void arrangeSections(const TomlPath& path, const std::vector<std::variant<std::size_t, std::string>>& items);

    std::string m_text;
    std::vector<TomlPiece> m_pieces;
};

std::string inlineTable(const TomlText::Entries& entries);

} // namespace redoweave
