#include "engine/backends/postgres/cutover/Translator.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/model/Decimal.h"
#include "engine/model/ValueText.h"
#include "engine/topology/Spelling.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

using Sort = Term::Sort;
using Words = std::vector<std::string>;

/// SQLite's binary operators, from the loosest to the tightest.
const std::vector<Words> operators{
    {"OR"},     {"AND"},         {},           {"=", "==", "<>", "!="}, {"<", "<=", ">", ">="}, {"&", "|", "<<", ">>"},
    {"+", "-"}, {"*", "/", "%"}, {"||", "->>"}};
constexpr std::size_t levelOfNot = 2;
constexpr std::size_t levelOfEquality = 3;
constexpr std::size_t levelOfOrder = 4;
/// Bounds the stack, and the size of what repeats its operands.
constexpr std::size_t mostDepth = 100;
constexpr std::size_t longestTerm = 1U << 20U;

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

/// As sql::tokensOf(), but an operator, a number and a blob are one token each.
std::vector<std::string_view> wholeTokensOf(std::string_view text) {
    std::vector<std::string_view> tokens;
    for (const std::string_view token : sql::tokensOf(text)) {
        const std::string_view last = tokens.empty() || tokens.back().end() != token.begin() ? "" : tokens.back();
        const bool inNumber = !last.empty() && (isDigit(last.front()) ||
                                                (last.front() == '.' && (last.size() > 1 || isDigit(token.front()))));
        const bool afterExponent =
            inNumber && (last.back() | ' ') == 'e' && last.find_first_of("xX") == std::string_view::npos;
        const bool joins =
            (inNumber && (token == "." || isDigit(token.front()))) ||
            (afterExponent && (token == "+" || token == "-")) || (sql::sameName(last, "x") && token.front() == '\'') ||
            (!last.empty() && contains(Words{"<=", ">=", "<>", "!=", "==", "||", "<<", ">>", "->", "->>"},
                                       std::string(last).append(token)));
        if (joins) {
            tokens.back() = {last.data(), last.size() + token.size()};
        } else {
            tokens.push_back(token);
        }
    }
    return tokens;
}

Term negated(const Term& term, bool negates = true) {
    return negates ? Term{"(NOT " + asCondition(term) + ")", Sort::Boolean} : term;
}

Term combined(const Term& left, const std::string& operation, const Term& right, std::size_t level) {
    if (operation == "->>") {
        const std::string path = right.constant.value_or("");
        return called({"json_extract", {left, textTerm(path.starts_with('$') ? path : "$." + path)}});
    }
    return level < levelOfNot     ? logical(left, operation, right)
           : level > levelOfOrder ? arithmetic(left, operation, right)
                                  : comparison(left,
                                               operation == "=="   ? "="
                                               : operation == "!=" ? "<>"
                                                                   : operation,
                                               right);
}

} // namespace

Translator::Translator(std::string_view text, const Relation& table, const std::string& tableName, bool inCheck)
    : m_tokens(wholeTokensOf(text)), m_inCheck(inCheck), m_scopes{{{tableName, table.columns}}} {}

Translator::Translator(std::string_view text, Resolver resolver)
    : m_tokens(wholeTokensOf(text)), m_resolver(std::move(resolver)) {}

std::string_view Translator::peek(std::size_t ahead) const {
    return m_next + ahead < m_tokens.size() ? m_tokens[m_next + ahead] : ";";
}

bool Translator::isNext(std::string_view word) const {
    return sql::sameName(peek(), word);
}

bool Translator::take(std::initializer_list<std::string_view> words) {
    std::size_t ahead = 0;
    const bool found =
        std::ranges::all_of(words, [&](std::string_view word) { return sql::sameName(peek(ahead++), word); });
    m_next += found ? words.size() : 0;
    return found;
}

void Translator::expect(std::string_view word) {
    if (!take(word)) {
        refuseToTranslate(peek());
    }
}

void Translator::requireEnd() const {
    if (!atEnd()) {
        refuseToTranslate(peek());
    }
}

bool Translator::isNameNext() const {
    static const Words keywords{"FROM",    "WHERE",     "GROUP",  "HAVING", "ORDER",  "LIMIT", "UNION",
                                "EXCEPT",  "INTERSECT", "JOIN",   "INNER",  "LEFT",   "RIGHT", "FULL",
                                "CROSS",   "NATURAL",   "ON",     "USING",  "WINDOW", "OVER",  "FILTER",
                                "INDEXED", "NOT",       "SELECT", "WITH",   "VALUES"};
    const auto first = static_cast<unsigned char>(peek().front());
    return (std::isalpha(first) != 0 || first >= 0x80 ||
            std::string_view("_\"'`[").find(peek().front()) != std::string_view::npos) &&
           !sql::isAmong(peek(), keywords);
}

std::string Translator::name() {
    if (!isNameNext()) {
        refuseToTranslate(peek());
    }
    return sql::unquoted(m_tokens[m_next++]);
}

std::vector<std::string> Translator::names() {
    expect("(");
    Words list{name()};
    while (take(",")) {
        list.push_back(name());
    }
    expect(")");
    return list;
}

std::optional<Term> Translator::column(const std::string& table, const std::string& name) const {
    for (auto scope = m_scopes.rbegin(); scope != m_scopes.rend(); ++scope) {
        for (const Source& source : *scope) {
            const Term* found =
                firstWhere(source.columns, [&](const Term& each) { return sql::sameName(each.name, name); });
            if (found != nullptr && (table.empty() || sql::sameName(table, source.alias))) {
                return *found;
            }
        }
    }
    return std::nullopt;
}

Term Translator::expression() {
    return binary(0);
}

Term Translator::binary(std::size_t level) {
    if (level == operators.size()) {
        return unary();
    }
    if (level == levelOfNot) {
        bool negates = false;
        while (take("NOT")) {
            negates = !negates;
        }
        return negated(binary(level + 1), negates);
    }
    for (Term left = binary(level + 1);;) {
        if (left.sql.size() > longestTerm) {
            refuseToTranslate(peek());
        }
        if (const std::optional<std::size_t> found = sql::indexIn(operators[level], peek())) {
            ++m_next;
            left = combined(left, operators[level][*found], binary(level + 1), level);
        } else if (std::optional<Term> test = level == levelOfEquality ? predicate(left) : std::nullopt) {
            left = std::move(*test);
        } else {
            return left;
        }
    }
}

std::optional<Term> Translator::predicate(const Term& left) {
    if (const bool isNull = take("ISNULL") || take({"IS", "NULL"});
        isNull || take("NOTNULL") || take({"NOT", "NULL"}) || take({"IS", "NOT", "NULL"})) {
        return Term{"(" + left.sql + (isNull ? " IS NULL)" : " IS NOT NULL)"), Sort::Boolean};
    }
    if (take("IS")) {
        const bool negates = take("NOT");
        const bool differs = negates != take({"DISTINCT", "FROM"});
        if (const bool ofTruth = take("TRUE"); ofTruth || take("FALSE")) {
            return negated({"(" + asCondition(left) + (ofTruth ? " IS TRUE)" : " IS FALSE)"), Sort::Boolean}, differs);
        }
        return comparison(left, differs ? "IS DISTINCT FROM" : "IS NOT DISTINCT FROM", binary(levelOfOrder));
    }
    const bool negates = take("NOT");
    if (take("BETWEEN")) {
        const Term above = comparison(left, ">=", binary(levelOfOrder));
        expect("AND");
        return negated(logical(above, "AND", comparison(left, "<=", binary(levelOfOrder))), negates);
    }
    if (take("LIKE")) {
        const Term pattern = binary(levelOfOrder);
        return negated(likeness(left, pattern, take("ESCAPE") ? binary(levelOfOrder) : textTerm("")), negates);
    }
    if (take("GLOB")) {
        return negated(globbing(left, binary(levelOfOrder)), negates);
    }
    if (take("IN")) {
        return negated(membership(left), negates);
    }
    m_next -= negates ? 1 : 0;
    return std::nullopt;
}

Term Translator::membership(const Term& left) {
    expect("(");
    if (isNext("SELECT")) {
        const Term rows = subquery();
        if (left.collation != Collation::Binary || rows.collation != Collation::Binary || left.untyped ||
            rows.untyped) {
            refuseToTranslate("IN");
        }
        if (left.isTime() || rows.isTime()) {
            operationOnTimes(left, "=", rows);
        }
        return {"(" + left.sql + " IN " + rows.sql + ")", Sort::Boolean};
    }
    std::vector<Term> terms{left};
    for (; !take(")"); take(",")) {
        terms.push_back(expression());
    }
    if (left.untyped || left.name.empty() || left.sort == Sort::Json || std::ranges::any_of(terms, &Term::isTime)) {
        Term any{"false", Sort::Boolean};
        for (std::size_t i = 1; i < terms.size() && any.sql.size() <= longestTerm; ++i) {
            any = logical(any, "OR", comparison(left, "=", terms[i]));
        }
        return any;
    }
    unify(terms);
    const Words keys = mapEach(terms, [&](const Term& term) { return collationKey(term, left.collation); });
    return {keys.size() == 1 ? "false"
                             : fmt::format("({} IN ({}))", keys.front(), fmt::join(keys.begin() + 1, keys.end(), ", ")),
            Sort::Boolean};
}

Term Translator::unary() {
    if (++m_depth > mostDepth) {
        refuseToTranslate(peek());
    }
    Term term;
    if (take("-")) {
        const Term operand = asNumber(unary());
        term = {.sql = "(- " + operand.sql + ")", .sort = operand.sort, .surelyReal = operand.surelyReal};
        term.constant = operand.constant && isDigit(operand.constant->front()) ? std::optional("-" + *operand.constant)
                                                                               : std::nullopt;
    } else {
        term = take("+") ? unary() : primary();
    }
    while (take("COLLATE")) {
        const std::string collation = name();
        const std::optional<std::size_t> known = sql::indexIn({"BINARY", "NOCASE", "RTRIM"}, collation);
        if (!known) {
            refuseToTranslate(collation);
        }
        term.collation = static_cast<Collation>(*known);
    }
    --m_depth;
    return term;
}

Term Translator::number() {
    const std::string token = sql::withPlainNumbers(m_tokens[m_next++]);
    const std::optional<std::int64_t> hex =
        sql::fits(token, "0x*") ? parseNumber<std::int64_t>(token.substr(2), 16) : std::nullopt;
    const std::optional<Decimal> value = Decimal::of(hex ? Value::ofInteger(*hex) : Value::ofText(token));
    if (!value) {
        refuseToTranslate(token);
    }
    const bool real = !hex && token.find_first_of(".eE") != std::string::npos;
    const std::string text = value->text() + (real && value->text().find('.') == std::string::npos ? ".0" : "");
    return {.sql = text, .sort = real ? Sort::Real : Sort::Integer, .constant = text, .surelyReal = real};
}

Term Translator::call(const std::string& function) {
    Call made{.name = sql::folded(function), .distinct = take("DISTINCT"), .inCheck = m_inCheck};
    for (take("*"); !take(")"); take(",")) {
        made.arguments.push_back(expression());
    }
    return called(std::move(made));
}

Term Translator::choice() {
    const std::optional<Term> subject = isNext("WHEN") ? std::nullopt : std::optional(expression());
    Words conditions;
    std::vector<Term> results;
    while (take("WHEN")) {
        const Term test = expression();
        conditions.push_back(asCondition(subject ? comparison(*subject, "=", test) : test));
        expect("THEN");
        results.push_back(expression());
    }
    results.push_back(take("ELSE") ? expression() : Term{"NULL"});
    expect("END");
    Term term = unify(results);
    term.sql = "CASE";
    for (std::size_t i = 0; i < conditions.size(); ++i) {
        term.sql += " WHEN " + conditions[i] + " THEN " + results[i].sql;
    }
    term.sql += " ELSE " + results.back().sql + " END";
    return term;
}

/// Follows its opening parenthesis. The term has the sort of the query's first column.
Term Translator::subquery() {
    const Relation rows = query();
    expect(")");
    Term first = rows.columns.front();
    first.sql = "(" + rows.sql + ")";
    first.name.clear();
    return first;
}

Term Translator::primary() {
    const std::string_view token = peek();
    if (isDigit(token.front()) || (token.front() == '.' && token.size() > 1)) {
        return number();
    }
    if (take({"EXISTS", "("})) {
        return {"(EXISTS " + subquery().sql + ")", Sort::Boolean};
    }
    if (take("(")) {
        if (isNext("SELECT")) { // Of several rows, SQLite takes the first.
            const Term rows = subquery();
            return {.sql = "(SELECT * FROM " + rows.sql + " q LIMIT 1)",
                    .sort = rows.sort,
                    .untyped = rows.untyped,
                    .surelyReal = rows.surelyReal,
                    .contents = contentsOf(std::vector{rows})};
        }
        Term inner = expression();
        expect(")");
        return inner;
    }
    if (take("CASE")) {
        return choice();
    }
    if (take({"CAST", "("})) {
        const Term operand = expression();
        expect("AS");
        const Affinity affinity = sql::affinityOf(name(), false);
        expect(")");
        return cast(operand, affinity);
    }
    if (take("NULL")) {
        return {"NULL"};
    }
    if (const std::optional<std::size_t> now =
            sql::indexIn({"CURRENT_DATE", "CURRENT_TIME", "CURRENT_TIMESTAMP"}, token)) {
        ++m_next;
        return called({Words{"date", "time", "datetime"}[*now]});
    }
    if (token.size() > 2 && sql::sameName(token.substr(0, 2), "x'")) {
        ++m_next;
        return {"'\\x" + std::string(token.substr(2)) + "::bytea", Sort::Bytes};
    }
    const std::string first = name();
    if (take("(")) {
        return call(first);
    }
    const bool qualified = take(".");
    const std::string last = qualified ? name() : first;
    if (const std::optional<Term> found =
            token.front() == '\'' && !qualified ? std::nullopt : column(qualified ? first : "", last)) {
        return *found;
    }
    if (sql::isAmong(token, {"TRUE", "FALSE"})) {
        return {sql::folded(token), Sort::Boolean};
    }
    // SQLite takes a name in double quotes for a string where it has no such column. A view may name an alias so.
    if (qualified || (token.front() != '\'' && (token.front() != '"' || m_resolver))) {
        refuseToTranslate(last);
    }
    return textTerm(first);
}

} // namespace redoweave::postgres
