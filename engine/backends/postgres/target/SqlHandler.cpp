#include "engine/backends/postgres/target/SqlHandler.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/Values.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Messages.h"
#include "engine/model/ValueText.h"

#include <algorithm>

namespace redoweave::postgres {
namespace {

constexpr auto none = std::string_view::npos;

bool beginsWord(char c) {
    return c == '_' || ((c | ' ') >= 'a' && (c | ' ') <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t endOfWord(std::string_view text, std::size_t at, bool withDollars) {
    while (at < text.size() &&
           (beginsWord(text[at]) || (text[at] >= '0' && text[at] <= '9') || (withDollars && text[at] == '$'))) {
        ++at;
    }
    return at;
}

std::size_t after(std::string_view text, std::string_view mark, std::size_t from) {
    const std::size_t found = text.find(mark, from);
    return found == none ? text.size() : found + mark.size();
}

std::size_t lengthOfEscapeString(std::string_view text) {
    std::size_t at = 2;
    while (at < text.size() && (text[at] != '\'' || text.substr(at).starts_with("''"))) {
        at += text[at] == '\\' || text[at] == '\'' ? 2U : 1U;
    }
    return std::min(at + 1, text.size());
}

std::size_t lengthOfComment(std::string_view text) {
    std::size_t at = 2;
    for (int depth = 1; depth > 0 && at < text.size();) {
        const int step = text.substr(at).starts_with("/*") ? 1 : text.substr(at).starts_with("*/") ? -1 : 0;
        depth += step;
        at += step != 0 ? 2U : 1U;
    }
    return at;
}

/// The length of the first word, string, comment or punctuation mark, by PostgreSQL's lexical rules.
std::size_t lengthOfToken(std::string_view text) {
    if (text.starts_with("E'") || text.starts_with("e'")) {
        return lengthOfEscapeString(text);
    }
    if (text.front() == '\'' || text.front() == '"') {
        return after(text, text.substr(0, 1), 1);
    }
    if (text.starts_with("--") || text.starts_with("/*")) {
        return text.front() == '-' ? std::min(text.find_first_of("\n\r"), text.size()) : lengthOfComment(text);
    }
    if (const std::size_t tag = endOfWord(text, 1, false); text.front() == '$' && text.substr(tag).starts_with('$')) {
        return after(text, text.substr(0, tag + 1), tag + 1);
    }
    if (text.starts_with("::")) {
        return 2;
    }
    const bool parameter = text.size() > 1 && text.front() == ':' && beginsWord(text[1]);
    return parameter || beginsWord(text.front()) ? endOfWord(text, 1, true) : 1;
}

/// An argument as a literal. Unlike a bound parameter, a literal takes its type from its context, and may have none.
std::string literalOf(const HandlerCall& call, const std::string& name) {
    const Value value = call.argument(name);
    const ValueForm form = call.form ? call.form(name) : ValueForm::Plain;
    if (value.type == ValueType::Null) {
        return "NULL";
    }
    if (value.type == ValueType::Integer) {
        return form == ValueForm::Boolean ? (value.integer != 0 ? "true" : "false")
                                          : "(" + std::to_string(value.integer) + ")";
    }
    const TypeKind kind = value.type == ValueType::Blob   ? TypeKind::Bytes
                          : value.type == ValueType::Real ? TypeKind::Float8
                                                          : TypeKind::Text;
    std::string text;
    if (!appendText({kind}, value, text)) {
        throw Error(notices::valueUnfit(call.table, ":" + name, name, briefText(value), "text"));
    }
    std::string escaped = "(E'";
    for (const char c : text) {
        escaped.append(c == '\'' || c == '\\' ? 2 : 1, c);
    }
    // A real goes as the number that it spells, so that a numeric column gets all its digits.
    const bool number = kind == TypeKind::Float8 || form == ValueForm::Decimal;
    return escaped + (kind == TypeKind::Bytes ? "'::bytea)" : number ? "'::numeric)" : "')");
}

} // namespace

std::vector<std::string> statementsOf(const std::string& script,
                                      const std::function<std::string(const std::string& name)>& argument) {
    std::vector<std::string> statements{""};
    for (std::string_view rest = script; !rest.empty();) {
        const std::string_view token = rest.substr(0, lengthOfToken(rest));
        rest.remove_prefix(token.size());
        const bool blank =
            token.starts_with("--") || token.starts_with("/*") || token.find_first_not_of(" \t\r\n") == none;
        std::string& statement = statements.back();
        if (sql::fits(token, "_redoweave*") || sql::fits(token, "\"_redoweave*") ||
            (statement.empty() && !blank && token != ";" && !isHandlerStatement(token))) {
            throw Error(notices::handlerForbidden(script));
        }
        if (token == ";") {
            statements.emplace_back();
        } else if (token.size() > 1 && token.front() == ':' && token != "::") {
            statement += " " + argument(std::string(token.substr(1))) + " ";
        } else if (!blank || !statement.empty()) {
            statement += token;
        }
    }
    std::erase(statements, "");
    return statements;
}

void runHandler(Connection& connection, const HandlerCall& call) {
    const std::vector<std::string> statements =
        statementsOf(call.sql, [&](const std::string& name) { return literalOf(call, name); });
    connection.atomically([&] {
        connection.script("SET LOCAL search_path TO DEFAULT");
        for (const std::string& statement : statements) {
            connection.run(statement);
        }
        connection.script("SET LOCAL search_path = pg_catalog, pg_temp");
    });
}

} // namespace redoweave::postgres
