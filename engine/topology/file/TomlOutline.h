#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace redoweave {

/// The keys that lead to a value. An item of an array has itemKey() of its index.
using TomlPath = std::vector<std::string>;

inline TomlPath operator/(TomlPath path, const std::string& key) {
    path.push_back(key);
    return path;
}

/// No key in a file can be this, since it is not UTF-8.
std::string itemKey(std::size_t index);

/// A header, a key with its value, or an item of an array, and where it stands in the text.
struct TomlPiece {
    enum class Kind { Header, Entry, Item };
    struct Key {
        std::size_t depth = 0; ///< Its place in the path.
        std::size_t begin = 0;
        std::size_t end = 0;
    };

    Kind kind = Kind::Entry;
    TomlPath path;
    std::vector<Key> keys; ///< The part of the path that is written here.
    bool enclosed = false; ///< In braces or brackets, and so not on lines of its own.
    std::size_t begin = 0;
    std::size_t value = 0; ///< Where the value begins; for a header, as `end`.
    std::size_t end = 0;

    /// Whether it is at `other` or inside what is there.
    [[nodiscard]] bool under(const TomlPath& other) const;
};

/// The pieces of TOML with plain newlines, in the order in which they begin. None if the text is not valid.
std::vector<TomlPiece> outlineOf(std::string_view text);

} // namespace redoweave
