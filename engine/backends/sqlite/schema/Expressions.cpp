#include "engine/backends/sqlite/schema/Expressions.h"

#include "engine/base/Lists.h"
#include "engine/base/SqlText.h"
#include "engine/spi/dialect/ParsableTable.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cctype>
#include <utility>

namespace redoweave::sqlite {
namespace {

using Names = std::vector<std::string>;
using Tokens = std::vector<std::string_view>;

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isFollowedBy(const Tokens& tokens, std::size_t index, std::string_view mark) {
    return index + 1 < tokens.size() && tokens[index + 1] == mark;
}

/// Whether a function is called here. A keyword is followed by a parenthesis too, and a few are both.
bool isCall(const Tokens& tokens, std::size_t index) {
    const std::string_view token = tokens[index];
    const bool word = std::isalpha(static_cast<unsigned char>(sql::unquoted(token)[0])) != 0 || token[0] == '_';
    return word && isFollowedBy(tokens, index, "(") &&
           (sqlite3_keyword_check(token.data(), static_cast<int>(token.size())) == 0 ||
            sql::isAmong(token, {"replace", "like", "glob", "if"}));
}

bool isArrow(const Tokens& tokens, std::size_t index) {
    return tokens[index] == "-" && isFollowedBy(tokens, index, ">");
}

template <typename Test>
bool anyToken(std::string_view text, const Test& test) {
    const Tokens tokens = sql::tokensOf(text);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (test(tokens, i)) {
            return true;
        }
    }
    return false;
}

bool callsAny(std::string_view text, const Names& functions) {
    return anyToken(text, [&](const Tokens& tokens, std::size_t i) {
        return isCall(tokens, i) && sql::isAmong(sql::unquoted(tokens[i]), functions);
    });
}

const Names portableOnAnyValue{"abs", "coalesce", "ifnull", "iif",  "likelihood", "likely",
                               "max", "min",      "nullif", "sign", "typeof",     "unlikely"};

const Names portableOnText{"glob",    "hex",   "instr",  "length",    "like", "lower", "ltrim",
                           "replace", "rtrim", "substr", "substring", "trim", "upper"};

/// After `->` or `->>`, releases agree on a path, a plain label and an index from the start, and on nothing else.
bool isPlainSelector(const Tokens& tokens, std::size_t arrow) {
    const std::size_t at = arrow + (isFollowedBy(tokens, arrow + 1, ">") ? 3 : 2);
    if (at >= tokens.size() || tokens[at].front() != '\'') {
        return at < tokens.size() && tokens[at] != "-";
    }
    const std::string label = sql::unquoted(tokens[at]);
    return label.starts_with('$') ||
           (!label.empty() && !isDigit(label.front()) && label.find_first_of(".[\"\\") == std::string::npos);
}

} // namespace

const Names& dateFunctions() {
    static const Names names{"date", "time", "datetime", "julianday", "unixepoch", "strftime"};
    return names;
}

bool makesText(std::string_view expression) {
    return callsAny(expression, portableOnText) ||
           callsAny(expression, {"printf", "format", "quote", "json_array", "json_object", "json_quote", "json_set",
                                 "json_insert", "json_replace", "soundex", "unicode"}) ||
           anyToken(expression, [](const Tokens& tokens, std::size_t i) {
               const bool cast = sql::sameName(tokens[i], "AS") && i + 1 < tokens.size();
               const Affinity affinity = cast ? sql::affinityOf(tokens[i + 1], false) : Affinity::Numeric;
               return (tokens[i] == "|" && isFollowedBy(tokens, i, "|")) || sql::isAmong(tokens[i], {"LIKE", "GLOB"}) ||
                      affinity == Affinity::Text || affinity == Affinity::Blob;
           });
}

bool isApproximate(std::string_view expression) {
    return callsAny(expression, {"exp",  "ln",   "log",  "log2",  "log10", "pow",  "power", "sin",   "cos",   "tan",
                                 "asin", "acos", "atan", "atan2", "sinh",  "cosh", "tanh",  "asinh", "acosh", "atanh"});
}

bool makesReal(std::string_view expression) {
    return isApproximate(expression) ||
           callsAny(expression, {"julianday", "round", "pi", "sqrt", "mod", "degrees", "radians"}) ||
           anyToken(expression, [](const Tokens& tokens, std::size_t i) {
               const std::string token = sql::folded(tokens[i]);
               const bool exponent =
                   isDigit(token.front()) && !token.starts_with("0x") && token.find('e') != std::string::npos;
               return token == "." || exponent ||
                      (token == "as" && i + 1 < tokens.size() &&
                       sql::affinityOf(tokens[i + 1], false) == Affinity::Real);
           });
}

bool hasArithmetic(std::string_view expression) {
    return anyToken(expression, [](const Tokens& tokens, std::size_t i) {
        return sql::isAmong(tokens[i], {"+", "-", "*", "/"}) && !isArrow(tokens, i) && i > 0 &&
               !sql::isAmong(tokens[i - 1], {"(", ","});
    });
}

Names termsOfIndex(std::string_view createIndex) {
    const std::string_view list = sql::firstGroupOf(createIndex);
    if (list.empty()) {
        return {};
    }
    const Tokens rest = sql::tokensOf({list.data() + list.size(), createIndex.data() + createIndex.size()});
    if (rest.size() > 1 &&
        !sql::sameName(rest[1], "WHERE")) { // A clause of a newer SQLite's, and no expression at all.
        return {std::string(rest.front().data(), createIndex.data() + createIndex.size())};
    }
    const std::string condition(
        rest.size() > 2 ? std::string_view(rest[2].data(), rest.back().data() + rest.back().size()) : "");
    Names terms = sql::tableElements(
        createIndex.substr(0, static_cast<std::size_t>(rest.front().data() + 1 - createIndex.data())));
    for (std::string& term : terms) {
        if (const Tokens tokens = sql::tokensOf(term);
            tokens.size() > 1 && sql::isAmong(tokens.back(), {"ASC", "DESC"})) {
            term.resize(static_cast<std::size_t>(tokens.back().data() - term.data()));
        }
        term = condition.empty() ? term : fmt::format("CASE WHEN ({}\n) THEN ({}\n) END", condition, term);
    }
    return terms;
}

TableExpressions::TableExpressions(std::string_view createTable) : m_table(definitionOf(createTable)) {}

const sql::Clause* TableExpressions::formulaOf(const sql::ColumnDefinition& column) {
    return firstWhere(column.clauses, [](const auto& clause) { return clause.kind == sql::Clause::Kind::Generated; });
}

const sql::ColumnDefinition* TableExpressions::columnAt(const Tokens& tokens, std::size_t index) const {
    const auto isNamed = [&](const auto& column) { return sql::sameName(column.name, sql::unquoted(tokens[index])); };
    const bool other =
        tokens[index].front() == '\'' || isDigit(tokens[index].front()) || isFollowedBy(tokens, index, "(");
    return other ? nullptr : firstWhere(m_table.columns, isNamed);
}

bool TableExpressions::isText(const sql::ColumnDefinition& column) const {
    return sql::affinityOf(column.head.substr(sql::tokensOf(column.head).front().size()), m_table.strict) ==
           Affinity::Text;
}

/// Replaces each generated column by its formula once, and takes the table's name off columns.
std::string TableExpressions::substituted(std::string_view expression, std::string_view toText) const {
    const Tokens tokens = sql::tokensOf(expression);
    std::string text;
    const char* done = expression.data();
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const bool qualifier = isFollowedBy(tokens, i, ".") && !isDigit(tokens[i].front()) && i + 2 < tokens.size() &&
                               !isDigit(tokens[i + 2].front());
        const sql::ColumnDefinition* column = qualifier ? nullptr : columnAt(tokens, i);
        const sql::Clause* formula = column != nullptr ? formulaOf(*column) : nullptr;
        if (qualifier || formula != nullptr) {
            text.append(done, tokens[i].data());
            i += qualifier ? 1 : 0;
            done = tokens[i].data() + tokens[i].size();
        }
        if (formula != nullptr) {
            text += fmt::format("({}({}\n))", isText(*column) ? toText : "", sql::firstGroupOf(formula->text));
        }
    }
    return text.append(done, expression.data() + expression.size());
}

std::string TableExpressions::expanded(std::string_view expression, std::string_view toText) const {
    constexpr std::size_t longest = 1U << 20U; // Each round may double the text.
    std::string text = sql::withPlainNumbers(expression);
    for (std::size_t round = 0; round <= m_table.columns.size() && text.size() < longest; ++round) {
        std::string next = substituted(text, toText);
        if (std::exchange(text, std::move(next)) == text) {
            break;
        }
    }
    return text;
}

Names TableExpressions::columnsIn(std::string_view expression) const {
    Names names;
    for (Tokens pending{expression}; !pending.empty();) {
        const Tokens tokens = sql::tokensOf(pending.back());
        pending.pop_back();
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            if (const sql::ColumnDefinition* column = columnAt(tokens, i);
                column != nullptr && !sql::isAmong(column->name, names)) {
                names.push_back(column->name);
                const sql::Clause* formula = formulaOf(*column);
                pending.push_back(formula != nullptr ? sql::firstGroupOf(formula->text) : "");
            }
        }
    }
    return names;
}

sql::Database& TableExpressions::scratch() {
    return (m_scratch ? *m_scratch : m_scratch.emplace()).database();
}

/// Tries a date function's constant format, and each constant modifier, on a time that all of them accept.
bool TableExpressions::knowsArguments(std::string_view call) {
    const bool formats = sql::sameName(sql::unquoted(sql::tokensOf(call).front()), "strftime");
    const std::string_view list = sql::firstGroupOf(call);
    const Names arguments = sql::tableElements(fmt::format("({}\n)", list));
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const bool constant = sql::tokensOf(arguments[i]).size() == 1 && arguments[i].front() == '\'';
        if (!constant || i == (formats ? 1 : 0)) {
            continue;
        }
        sql::Statement probe =
            scratch().prepare(i == 0 ? "SELECT strftime(?, 2451545) NOTNULL" : "SELECT date(2451545, ?) NOTNULL");
        if (!probe.with(sql::unquoted(arguments[i])).step() || probe.integer(0) == 0) {
            return false;
        }
    }
    return true;
}

bool TableExpressions::isSupported(std::string_view expression) {
    const std::string text = expanded(expression);
    if (sql::tokensOf(text).size() <= 1) {
        return true;
    }
    Names columns{"NULL AS rowid"};
    for (const sql::ColumnDefinition& column : m_table.columns) {
        columns.push_back("NULL AS " + sql::quoted(column.name));
    }
    try {
        scratch().prepare(fmt::format("SELECT ({}\n) FROM (SELECT {})", text, fmt::join(columns, ", ")));
    } catch (const Error& error) {
        // A column that the table lacks is no matter of releases, and whoever runs the statement will report it.
        return error.notice().arguments.back().starts_with("no such column");
    }
    return !anyToken(text, [&](const Tokens& tokens, std::size_t i) {
        const bool dated = isCall(tokens, i) && sql::isAmong(sql::unquoted(tokens[i]), dateFunctions());
        return (dated && !knowsArguments(tokens[i].data())) || (isArrow(tokens, i) && !isPlainSelector(tokens, i));
    });
}

bool TableExpressions::isPortable(std::string_view expression) const {
    const std::string text = expanded(expression);
    const bool others = anyToken(text, [](const Tokens& tokens, std::size_t i) {
        return isArrow(tokens, i) || sql::sameName(tokens[i], "CAST") ||
               (isCall(tokens, i) && !sql::isAmong(sql::unquoted(tokens[i]), portableOnAnyValue) &&
                !sql::isAmong(sql::unquoted(tokens[i]), portableOnText));
    });
    const bool mayMeetReal =
        makesReal(text) || hasArithmetic(text) || anyToken(text, [&](const Tokens& tokens, std::size_t i) {
            const sql::ColumnDefinition* column = columnAt(tokens, i);
            return column != nullptr && !isText(*column);
        });
    return !others && !(makesText(text) && mayMeetReal);
}

} // namespace redoweave::sqlite
