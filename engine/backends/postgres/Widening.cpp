#include "engine/backends/postgres/Widening.h"

#include <charconv>
#include <map>
#include <optional>

namespace redoweave::postgres {
namespace {

/// A type as format_type() prints it, split into its name and its modifiers.
struct ParsedType {
    explicit ParsedType(const std::string& type) : name(type) {
        const std::size_t open = type.find('(');
        const std::size_t close = type.find(')');
        if (open == std::string::npos || close == std::string::npos) {
            return;
        }
        name = type.substr(0, open) + type.substr(close + 1);
        if (const char* next = std::from_chars(&type[open + 1], &type[close], size.emplace()).ptr; *next == ',') {
            std::from_chars(next + 1, &type[close], scale);
        }
    }

    std::string name;
    std::optional<int> size; ///< A length or a precision.
    int scale = 0;
};

/// How many decimal digits an integer type has. 0 for any other.
int digitsOf(const std::string& name) {
    static const std::map<std::string, int> digits{{"smallint", 5}, {"integer", 10}, {"bigint", 19}};
    return digits.contains(name) ? digits.at(name) : 0;
}

} // namespace

bool widens(const std::string& from, const std::string& to) {
    const ParsedType old(from);
    const ParsedType now(to);
    const int digits = digitsOf(old.name);
    if (now.name == "text" || (now.name == "character varying" && !now.size)) {
        return old.name == "text" || old.name == "character varying" || old.name == "numeric" || old.name == "uuid" ||
               digits > 0;
    }
    if (digits > 0) {
        return digitsOf(now.name) >= digits ||
               (now.name == "numeric" && (!now.size || (now.scale >= 0 && *now.size - now.scale >= digits)));
    }
    if (old.name == "real" && now.name == "double precision") {
        return true;
    }
    const bool bounded = old.name == "character varying" || old.name == "numeric" || old.name == "bit varying" ||
                         old.name.starts_with("time");
    return from == to ||
           (bounded && old.name == now.name &&
            (!now.size || (old.size && now.scale >= old.scale && *now.size - now.scale >= *old.size - old.scale)));
}

} // namespace redoweave::postgres
