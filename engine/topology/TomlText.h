#pragma once

#include "engine/topology/TomlOutline.h"

#include <optional>
#include <variant>

namespace redoweave {

/// Valid TOML with plain newlines, edited in place: all that an edit does not concern keeps its very text. What is
/// added takes the form of its neighbours. An edit that has no place to go does nothing.
class TomlText {
public:
    /// Keys, each with its value in TOML.
    using Entries = std::vector<std::pair<std::string, std::string>>;
    enum class Form { Absent, Plain, Array, Table };

    explicit TomlText(std::string text);

    [[nodiscard]] const std::string& text() const { return m_text; }
    [[nodiscard]] Form formOf(const TomlPath& path) const;
    /// The keys or items right under `path`. The value of one that is spread over several lines' keys is empty.
    [[nodiscard]] Entries entriesOf(const TomlPath& path) const;

    /// Replaces a value, or adds its key at the end of a table that exists.
    void set(const TomlPath& path, const std::string& value);
    /// Removes a key. Its table stays, and so do its comments.
    void unset(const TomlPath& path);
    void rename(const TomlPath& path, const std::string& key);

    /// Adds a table after the one named `previous` beside it, or else before all those.
    void addTable(const TomlPath& path, const Entries& entries, const std::optional<std::string>& previous);
    /// Removes a table with the comments that touch its lines.
    void removeTable(const TomlPath& path);

    /// Makes an array of these: items that it has, by index, and new ones in TOML. Comments go with their items.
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
    [[nodiscard]] std::size_t lineEnd(const TomlPiece& piece) const;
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
