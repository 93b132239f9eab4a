#pragma once

#include "engine/topology/Problem.h"

#include <variant>

/// TOML as a plain tree, so that only Toml.cpp has to compile the parser.
namespace redoweave {

struct TomlValue {
    enum class Type { Boolean, Integer, Float, String, Date, Array, Table };

    Type type = Type::Table;
    std::string key; ///< Its name in its table.
    int line = 0;
    std::size_t begin = 0; ///< Its bytes in the decoded text. For a table that is not inline, its header's or key's.
    std::size_t end = 0;
    bool isInline = true;            ///< False for a table or an array that headers or dotted keys make.
    double number = 0;               ///< Of an integer too.
    std::string text;                ///< A string's content; for other types, the first line as it was written.
    std::vector<TomlValue> children; ///< Of an array or a table, in the order of the file.

    /// A table's value under `name`, or null.
    [[nodiscard]] const TomlValue* find(std::string_view name) const;
};

/// The root table of a file's bytes, or what is wrong with their encoding or syntax.
std::variant<TomlValue, Problem> parseToml(std::string_view bytes);

/// `text` as a TOML string on one line. Stored RuleMarks hash its spelling, so no library's version may decide that.
std::string tomlString(std::string_view text);

/// `name` as a TOML key: bare where it can be.
std::string tomlKey(std::string_view name);

} // namespace redoweave
