#include "engine/base/SqlText.h"

#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave::sql {
namespace {

bool inWord(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return byte >= 0x80 || c == '_' || c == '$' || (c >= '0' && c <= '9') ||
           ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z');
}

bool isQuote(char c) {
    return c == '"' || c == '\'' || c == '`' || c == '[';
}

std::size_t past(std::string_view text, std::size_t from, std::string_view end) {
    const std::size_t found = text.find(end, from);
    return found == std::string_view::npos ? text.size() : found + end.size();
}

std::size_t tokenLength(std::string_view text) {
    if (text.front() == '[') {
        return past(text, 1, "]");
    }
    std::size_t length = 0;
    while (isQuote(text.front()) && length < text.size() && text[length] == text.front()) { // A doubled quote goes on.
        length = past(text, length + 1, text.substr(0, 1));
    }
    while (inWord(text.front()) && length < text.size() && inWord(text[length])) {
        ++length;
    }
    return std::max<std::size_t>(length, 1);
}

/// Unquotes a name. A string literal keeps its quotes, so that it never equals a name.
std::string plain(std::string_view token) {
    return token.front() == '\'' ? std::string(token) : unquoted(token);
}

} // namespace

std::vector<std::string_view> tokensOf(std::string_view text) {
    std::vector<std::string_view> tokens;
    while (!text.empty()) {
        if (text.starts_with("--")) {
            text.remove_prefix(past(text, 2, "\n"));
        } else if (text.starts_with("/*")) {
            text.remove_prefix(past(text, 2, "*/"));
        } else if (static_cast<unsigned char>(text.front()) <= ' ') {
            text.remove_prefix(1);
        } else {
            tokens.push_back(text.substr(0, tokenLength(text)));
            text.remove_prefix(tokens.back().size());
        }
    }
    return tokens;
}

std::string unquoted(std::string_view token) {
    if (!isQuote(token.front()) || token.size() < 2) {
        return std::string(token);
    }
    std::string name;
    for (std::size_t i = 1; i + 1 < token.size(); ++i) {
        name += token[i];
        i += token[i] == token.front() && token.front() != '[' ? 1U : 0U;
    }
    return name;
}

std::string folded(std::string_view name) {
    std::string lower(name);
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return lower;
}

bool fits(std::string_view name, std::string_view pattern) {
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos || !sameName(name.substr(0, star), pattern.substr(0, star))) {
        return star == std::string_view::npos && sameName(name, pattern);
    }
    const std::string text = folded(name);
    const std::string wanted = folded(pattern);
    std::size_t at = star;
    for (std::size_t next = 0; (next = wanted.find('*', star + 1)) != std::string::npos; star = next) {
        at = text.find(wanted.substr(star + 1, next - star - 1), at);
        if (at == std::string::npos) {
            return false;
        }
        at += next - star - 1;
    }
    return text.substr(at).ends_with(wanted.substr(star + 1));
}

bool sameStatement(std::string_view left, std::string_view right) {
    return std::ranges::equal(tokensOf(left), tokensOf(right), {}, plain, plain);
}

bool mentions(std::string_view statement, std::string_view name) {
    return std::ranges::any_of(tokensOf(statement), [&](auto token) { return sameName(unquoted(token), name); });
}

std::vector<std::string> tableElements(std::string_view createTable) {
    std::vector<std::string> elements;
    int depth = 0;
    const char* start = nullptr;
    const char* end = nullptr;
    for (const std::string_view token : tokensOf(createTable)) {
        if (depth == 1 && (token == "," || token == ")")) {
            elements.emplace_back(start != nullptr ? std::string(start, end) : "");
            start = nullptr;
        } else if (depth > 0) {
            start = start != nullptr ? start : token.data();
            end = token.data() + token.size();
        }
        depth += (token == "(" ? 1 : 0) - (token == ")" ? 1 : 0);
    }
    return elements;
}

bool listsColumns(std::string_view createTable) {
    const std::vector<std::string_view> tokens = tokensOf(createTable);
    const auto open = std::find(tokens.begin(), tokens.end(), "(");
    return open != tokens.end() &&
           std::none_of(tokens.begin(), open, [](std::string_view token) { return sameName(token, "AS"); });
}

bool startsWithWords(std::string_view statement, const std::vector<std::string_view>& words) {
    const std::vector<std::string_view> tokens = tokensOf(statement.substr(0, 200));
    return tokens.size() >= words.size() && std::equal(words.begin(), words.end(), tokens.begin(), sameName);
}

std::string onOneLine(std::string_view statement) {
    std::string line;
    const char* end = nullptr;
    for (const std::string_view token : tokensOf(statement)) {
        line.append(end != nullptr && end != token.data() ? " " : "").append(token);
        end = token.data() + token.size();
    }
    return line;
}

std::string withPlainNumbers(std::string_view text) {
    std::string result;
    const char* done = text.data();
    for (const std::string_view token : tokensOf(text)) {
        if (token.front() >= '0' && token.front() <= '9') {
            result.append(done, token.data());
            std::remove_copy(token.begin(), token.end(), std::back_inserter(result), '_');
            done = token.data() + token.size();
        }
    }
    return result.append(done, text.data() + text.size());
}

Affinity affinityOf(std::string_view type, bool strict) {
    const std::string lower = folded(type);
    const auto has = [&](std::string_view part) { return lower.find(part) != std::string::npos; };
    if (has("int")) {
        return Affinity::Integer;
    }
    if (has("char") || has("clob") || has("text")) {
        return Affinity::Text;
    }
    if (type.empty() || has("blob") || (strict && lower == "any")) {
        return Affinity::Blob;
    }
    return has("real") || has("floa") || has("doub") ? Affinity::Real : Affinity::Numeric;
}

std::vector<std::string> statementsOf(std::string_view script) {
    std::vector<std::string> statements;
    const char* begin = nullptr;
    for (const std::string_view token : tokensOf(script)) {
        if (token == ";") {
            begin = nullptr;
            continue;
        }
        if (begin == nullptr) {
            begin = token.data();
            statements.emplace_back();
        }
        std::string& statement = statements.back();
        statement.append(begin + statement.size(), token.data() + token.size());
    }
    return statements;
}

std::string allOf(const std::vector<std::string>& terms) {
    constexpr std::size_t group = 200;
    const bool grouped = terms.size() > group;
    std::string text;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        text.append(i > 0 ? " AND " : "").append(grouped && i % group == 0 ? "(" : "").append(terms[i]);
        text.append(grouped && ((i + 1) % group == 0 || i + 1 == terms.size()) ? ")" : "");
    }
    return terms.empty() ? "1" : text;
}

} // namespace redoweave::sql
