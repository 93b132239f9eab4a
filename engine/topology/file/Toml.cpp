#include "engine/topology/file/Toml.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Topology.h"
#include "engine/topology/file/Encoding.h"

#include <fmt/core.h>
#include <toml/parser.hpp>

#include <map>

namespace redoweave {
namespace {

/// toml11 3.7 takes the front and back of an empty array when a header such as [a.b] follows `a = []`.
template <typename T, typename... Unused>
struct CheckedVector : std::vector<T> {
    using std::vector<T>::vector;
    T& front() { return this->at(0); }
    T& back() { return this->at(this->size() - 1); }
};

using Parsed = toml::basic_value<toml::preserve_comments, std::map, CheckedVector>;

TomlValue::Type typeOf(const Parsed& parsed) {
    switch (parsed.type()) {
    case toml::value_t::boolean:
        return TomlValue::Type::Boolean;
    case toml::value_t::integer:
        return TomlValue::Type::Integer;
    case toml::value_t::floating:
        return TomlValue::Type::Float;
    case toml::value_t::string:
        return TomlValue::Type::String;
    case toml::value_t::array:
        return TomlValue::Type::Array;
    case toml::value_t::table:
        return TomlValue::Type::Table;
    default:
        return TomlValue::Type::Date;
    }
}

TomlValue plain(const Parsed& parsed, const std::string& key) {
    const toml::source_location where = parsed.location();
    TomlValue value;
    value.type = typeOf(parsed);
    value.key = key;
    value.line = static_cast<int>(where.line());
    value.comments.assign(parsed.comments().begin(), parsed.comments().end());
    const std::size_t column = std::min<std::size_t>(where.column() - 1, where.line_str().size());
    value.text = parsed.is_string() ? parsed.as_string().str : where.line_str().substr(column, where.region());
    if (parsed.is_boolean()) {
        value.boolean = parsed.as_boolean();
    } else if (parsed.is_integer() || parsed.is_floating()) {
        value.number = parsed.is_integer() ? static_cast<double>(parsed.as_integer()) : parsed.as_floating();
    } else if (parsed.is_array()) {
        for (const Parsed& item : parsed.as_array()) {
            value.children.push_back(plain(item, key));
        }
    } else if (parsed.is_table()) {
        std::multimap<std::pair<std::size_t, std::size_t>, const Parsed::table_type::value_type*> byPlace;
        for (const auto& entry : parsed.as_table()) {
            const toml::source_location place = entry.second.location();
            byPlace.emplace(std::pair(place.line(), place.column()), &entry);
        }
        for (const auto& [place, entry] : byPlace) {
            value.children.push_back(plain(entry->second, entry->first));
        }
    }
    return value;
}

int lineAt(std::string_view text, std::size_t offset) {
    return 1 + static_cast<int>(std::count(text.begin(), text.begin() + offset, '\n'));
}

/// Where brackets nest so deeply that the parser, which recurses, could run out of stack; or npos.
std::size_t findDeepNesting(std::string_view text) {
    int depth = 0;
    char closer = '\0'; // What ends the string or comment that we are in.
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (closer != '\0') {
            i += c == '\\' && closer == '"' ? 1 : 0;
            closer = c == closer || c == '\n' ? '\0' : closer;
        } else if (c == '"' || c == '\'' || c == '#') {
            closer = c == '#' ? '\n' : c;
        } else if (c == ']' || c == '}') {
            depth = std::max(depth - 1, 0);
        } else if ((c == '[' || c == '{') && ++depth > 64) {
            return i;
        }
    }
    return std::string_view::npos;
}

/// A line as a message shows it.
std::string excerpt(std::string_view text, int line) {
    constexpr std::size_t longest = 120;
    for (; line > 1 && text.find('\n') != std::string_view::npos; --line) {
        text.remove_prefix(text.find('\n') + 1);
    }
    text = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return repairedUtf8(text.substr(0, longest));
}

/// The parser's own words name its functions and cannot be translated, so the line itself is shown.
Problem syntaxProblem(std::string_view text, std::string_view complaint, int line) {
    const std::string shown = excerpt(text, line);
    const auto says = [&](const char* words) {
        return complaint.substr(0, complaint.find('\n')).find(words) != std::string_view::npos;
    };
    if (says("already") || says("conflicts")) {
        return {Severity::Error, notices::definedTwice(shown), {}, line};
    }
    if (shown.find("\u00a0") != std::string::npos || shown.find("\u3000") != std::string::npos) {
        return {Severity::Error, notices::unusualSpace(shown), {}, line};
    }
    const bool backslash = shown.find('\\') != std::string::npos;
    return {Severity::Error, backslash ? notices::backslashInText(shown) : notices::badSyntax(shown), {}, line};
}

} // namespace

const TomlValue* TomlValue::find(std::string_view name) const {
    const auto found = std::find_if(children.begin(), children.end(), [&](const auto& c) { return c.key == name; });
    return type == Type::Table && found != children.end() ? &*found : nullptr;
}

std::variant<TomlValue, Problem> parseToml(std::string_view bytes) {
    const std::string text = decodeText(bytes);
    if (const std::size_t valid = std::min(validUtf8Length(text), text.find('\0')); valid < text.size()) {
        return Problem{Severity::Error, notices::notUtf8(), {}, lineAt(text, valid)};
    }
    if (const std::size_t deep = findDeepNesting(text); deep != std::string::npos) {
        return syntaxProblem(text, {}, lineAt(text, deep));
    }
    try {
        std::istringstream stream(text + "\n");
        return plain(toml::parse<toml::preserve_comments, std::map, CheckedVector>(stream, "topology"), {});
    } catch (const toml::exception& error) {
        return syntaxProblem(text, error.what(), static_cast<int>(error.location().line()));
    } catch (const std::out_of_range&) {
        return Problem{Severity::Error, notices::definedTwice("... = []")};
    } catch (const std::exception& error) {
        return Problem{Severity::Error, noticeOf(error)};
    }
}

std::string tomlString(std::string_view text) {
    std::string quoted = "\"";
    for (const char c : repairedUtf8(text)) {
        if (c == '"' || c == '\\' || c == '\n') {
            quoted += {'\\', c == '\n' ? 'n' : c};
        } else if (static_cast<unsigned char>(c) < ' ' || c == '\x7f') {
            quoted += fmt::format("\\u{:04X}", static_cast<int>(c));
        } else {
            quoted += c;
        }
    }
    return quoted + '"';
}

std::string tomlKey(std::string_view name) {
    const bool bare = !name.empty() && std::all_of(name.begin(), name.end(), [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '-';
    });
    return bare ? std::string(name) : tomlString(name);
}

} // namespace redoweave
