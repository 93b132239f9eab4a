#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace redoweave {

inline constexpr std::size_t longestLine = std::size_t{64} << 20U;
inline constexpr std::size_t deepestPayload = 1000;
inline constexpr std::size_t mostColumns = 2000;

/// One line of JSON as a tree in which every number keeps its digits.
struct JsonNode {
    enum class Type { Null, Boolean, Integer, Real, String, Object, Array };

    Type type = Type::Null;
    std::string key;  ///< The node's key in its parent object.
    std::string text; ///< A string's characters, or else its JSON. Empty for an object or a list that has children.
    std::vector<JsonNode> children;
};

/// Parses one line of JSON. The outer object's "payload", and whatever lies deeper than a message's own structure,
/// stays text, so that the tree takes no more memory than the line. Throws Error.
JsonNode parseJsonLine(std::string_view line);

} // namespace redoweave
