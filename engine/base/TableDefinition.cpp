#include "engine/base/TableDefinition.h"

#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <map>
#include <optional>

namespace redoweave::sql {
namespace {

using Kind = Clause::Kind;

/// The kind of constraint that a word begins, given the words on both sides of it in lower case.
std::optional<Kind> kindBegunBy(const std::string& previous, const std::string& word, const std::string& next) {
    static const std::map<std::string, Kind> kinds{
        {"constraint", Kind::Other},   {"primary", Kind::PrimaryKey},  {"unique", Kind::Unique},
        {"not", Kind::NotNull},        {"null", Kind::Other},          {"check", Kind::Check},
        {"default", Kind::Other},      {"collate", Kind::Other},       {"references", Kind::References},
        {"foreign", Kind::References}, {"generated", Kind::Generated}, {"as", Kind::Generated}};
    const bool continues = previous == "set" || previous == "default" || previous == "not" ||
                           (previous == "always" && word == "as") || previous == "collate" ||
                           previous == "references" || previous == "constraint" || (word == "not" && next != "null") ||
                           (word == "generated" && next != "always");
    const auto found = kinds.find(word);
    return continues || found == kinds.end() ? std::nullopt : std::optional(found->second);
}

/// Splits a column definition or a table's constraints into clauses. A column's name and type come first, as Other.
std::vector<Clause> clausesOf(std::string_view element, bool column) {
    const std::vector<std::string_view> tokens = tokensOf(element);
    std::vector<Clause> clauses;
    std::size_t first = 0;
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string word = folded(tokens[i]);
        const bool afterAction = i > 1 && sameName(tokens[i - 2], "set"); // As in ON DELETE SET DEFAULT.
        const std::optional<Kind> kind = depth > 0 || (column && i == 0)
                                             ? std::nullopt
                                             : kindBegunBy(i > 0 && !afterAction ? folded(tokens[i - 1]) : "", word,
                                                           i + 1 < tokens.size() ? folded(tokens[i + 1]) : "");
        const bool afterItsName = i == first + 2 && sameName(tokens[first], "constraint");
        if (i == 0 || (kind && !afterItsName && (column || word != "references"))) {
            first = i;
            clauses.emplace_back();
        }
        clauses.back().kind = kind.value_or(clauses.back().kind);
        clauses.back().text.assign(tokens[first].data(), tokens[i].data() + tokens[i].size());
        depth += (word == "(" ? 1 : 0) - (word == ")" ? 1 : 0);
    }
    return clauses;
}

} // namespace

std::string_view firstGroupOf(std::string_view text) {
    const char* start = nullptr;
    int depth = 0;
    for (const std::string_view token : tokensOf(text)) {
        if (token == "(" && depth++ == 0) {
            start = token.data() + 1;
        } else if (token == ")" && --depth == 0) {
            return {start, token.data()};
        }
    }
    return {};
}

std::string ColumnDefinition::text() const {
    std::string whole = head;
    for (const Clause& clause : clauses) {
        whole += " " + clause.text;
    }
    return whole;
}

TableDefinition::TableDefinition(std::string_view createTable, std::size_t columnCount) {
    const std::string_view body = firstGroupOf(createTable);
    if (body.empty()) {
        return;
    }
    head.assign(createTable.data(), body.data());
    const std::string_view options = createTable.substr(head.size() + body.size());
    withoutRowid = mentions(options, "rowid");
    strict = mentions(options, "strict");
    for (const std::string& element : tableElements(createTable)) {
        const bool column = columns.size() < columnCount;
        const std::vector<Clause> clauses = clausesOf(element, column);
        if (column && !clauses.empty()) {
            columns.push_back(
                {unquoted(tokensOf(element).front()), clauses.front().text, {clauses.begin() + 1, clauses.end()}});
        } else {
            constraints.insert(constraints.end(), clauses.begin(), clauses.end());
        }
    }
}

std::string TableDefinition::text() const {
    std::string whole = head;
    for (const ColumnDefinition& column : columns) {
        whole += (&column == columns.data() ? "" : ", ") + column.text();
    }
    for (const Clause& constraint : constraints) {
        whole += ", " + constraint.text;
    }
    return whole + ")" + (withoutRowid ? " WITHOUT ROWID" : "") + (withoutRowid && strict ? "," : "") +
           (strict ? " STRICT" : "");
}

} // namespace redoweave::sql
