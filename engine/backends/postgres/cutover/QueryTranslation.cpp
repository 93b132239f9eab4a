// The part of Translator that translates queries.
#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/cutover/Translator.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"
#include "engine/model/ValueText.h"
#include "engine/topology/Spelling.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

using Words = std::vector<std::string>;

/// PostgreSQL would tell apart the rows that such a column makes equal.
void requireExactEquality(const std::vector<Term>& terms) {
    if (const Term* blind = firstWhere(terms, [](const Term& term) { return term.collation != Collation::Binary; })) {
        refuseToTranslate(blind->sql + " COLLATE");
    }
    std::ranges::for_each(terms, requireOneSpelling);
}

} // namespace

/// A table or a query, with its alias. It joins the innermost scope.
std::string Translator::source() {
    Relation relation;
    std::string alias = fmt::format("query{}", m_next);
    if (take("(")) {
        relation = query();
        relation.sql = "(" + relation.sql + ")";
        expect(")");
    } else {
        take({"main", "."});
        relation = m_resolver(alias = name());
    }
    alias = take("AS") || isNameNext() ? name() : alias;
    const std::string quoted = sql::quoted(sql::folded(alias));
    for (Term& column : relation.columns) {
        column.sql = quoted + "." + column.sql;
    }
    m_scopes.back().push_back({alias, std::move(relation.columns)});
    return relation.sql + " " + quoted;
}

/// In SQLite a comma binds as a join does, and any join may lack its condition.
std::string Translator::sources() {
    std::string text = source();
    for (;;) {
        const std::string kind = take("LEFT") ? " LEFT" : take("RIGHT") ? " RIGHT" : take("FULL") ? " FULL" : "";
        if (!take(",") && !take("JOIN") && !take({"INNER", "JOIN"}) && !take({"CROSS", "JOIN"}) &&
            !take({"OUTER", "JOIN"})) {
            return text;
        }
        const std::string joinedSource = source();
        Term condition{"true", Term::Sort::Boolean};
        if (take("ON")) {
            condition = expression();
        } else if (kind != " RIGHT" && kind != " FULL" && take("USING")) {
            Source& last = m_scopes.back().back();
            last.merged = names();
            for (const std::string& shared : last.merged) {
                const Term none;
                condition = logical(
                    condition, "AND",
                    comparison(column({}, shared).value_or(none), "=", column(last.alias, shared).value_or(none)));
            }
        }
        text += fmt::format("{} JOIN {} ON {}", kind, joinedSource, asCondition(condition));
    }
}

/// Adds one item of a select list, with the name that SQLite gives it.
void Translator::addResult(std::vector<Term>& results) {
    const bool ofOneTable = peek(1) == "." && peek(2) == "*";
    const std::string table = ofOneTable ? name() : "";
    if (take("*") || take({".", "*"})) {
        for (const Source& each : m_scopes.back()) {
            std::ranges::copy_if(each.columns, std::back_inserter(results), [&](const Term& column) {
                return ofOneTable ? sql::sameName(table, each.alias) : !sql::isAmong(column.name, each.merged);
            });
        }
        return;
    }
    const char* start = peek().data();
    Term result = expression();
    const std::string written(start, m_tokens[m_next - 1].end());
    result.name = take("AS") || isNameNext() ? name() : result.name.empty() ? written : result.name;
    results.push_back(std::move(result));
}

/// A term of ORDER BY names a result before a source's column, and one of GROUP BY does so after.
std::string Translator::orderOrGroup(const std::vector<Term>& results, bool orders) {
    Words terms;
    do {
        const bool alone = contains(Words{",", ")", ";", "asc", "desc", "having", "order", "limit", "union", "nulls"},
                                    sql::folded(peek(1)));
        const std::string word = sql::unquoted(peek());
        std::optional<std::size_t> place =
            alone && (orders || !column({}, word)) ? sql::indexIn(mapEach(results, &Term::name), word) : std::nullopt;
        m_next += place ? 1U : 0U;
        const Term term = place ? results[*place] : expression();
        const bool numbered = !place && term.sort == Term::Sort::Integer && term.constant;
        place = numbered ? std::optional(parseNumber<std::size_t>(*term.constant).value_or(0) - 1) : place;
        const Term& meant = place && *place < results.size() ? results[*place] : term;
        if (!orders) {
            requireExactEquality({meant});
        } else if (meant.untyped) {
            refuseToTranslate("ORDER BY " + labelOf(meant));
        } else {
            requireOneSpelling(meant);
        }
        terms.push_back(place && meant.collation == Collation::Binary ? std::to_string(*place + 1)
                                                                      : collationKey(meant, meant.collation));
        if (orders) { // To SQLite, NULL is the least of all values.
            const bool descends = !take("ASC") && take("DESC");
            const bool nullsFirst = take({"NULLS", "FIRST"}) || (!take({"NULLS", "LAST"}) && !descends);
            terms.back() += fmt::format("{} NULLS {}", descends ? " DESC" : "", nullsFirst ? "FIRST" : "LAST");
        }
    } while (take(","));
    return joined(terms);
}

/// Leaves its scope open. The result's `sql` is what follows the select list, and its columns are that list.
Relation Translator::select() {
    m_scopes.emplace_back();
    const std::size_t list = m_next;
    for (int depth = 0; !atEnd() && (depth > 0 || (isNext("FROM") ? sql::sameName(m_tokens[m_next - 1], "DISTINCT")
                                                                  : !isNext(")") && !isNext("SELECT")));
         ++m_next) {
        depth += isNext("(") ? 1 : isNext(")") ? -1 : 0;
    }
    const std::size_t from = m_next;
    Relation made{take("FROM") ? " FROM " + sources() : ""};
    const std::size_t rest = std::exchange(m_next, list);
    do {
        addResult(made.columns);
    } while (take(","));
    if (made.columns.empty() || (!made.sql.empty() && m_next != from)) {
        refuseToTranslate(peek());
    }
    m_next = made.sql.empty() ? m_next : rest;
    m_scopes.back().push_back({{}, made.columns}); // The rest may use the results' names.
    made.sql += take("WHERE") ? " WHERE " + asCondition(expression()) : "";
    m_scopes.back().pop_back();
    made.sql += take({"GROUP", "BY"}) ? " GROUP BY " + orderOrGroup(made.columns, false) : "";
    m_scopes.back().push_back({{}, made.columns});
    made.sql += take("HAVING") ? " HAVING " + asCondition(expression()) : "";
    return made;
}

Relation Translator::query(bool inLowerCase) {
    if (!m_resolver) {
        refuseToTranslate(peek());
    }
    const std::size_t outerScopes = m_scopes.size();
    Relation whole;
    std::vector<Term> results;
    for (std::string operation;;) {
        expect("SELECT");
        const bool distinct = !take("ALL") && take("DISTINCT");
        m_scopes.resize(outerScopes);
        const Relation part = select();
        results = operation.empty() ? part.columns : results;
        Words items;
        for (const Term& column : part.columns) {
            std::string name = column.name;
            for (int number = 1; operation.empty() && sql::isAmong(name, mapEach(whole.columns, &Term::name));
                 ++number) {
                name = fmt::format("{}:{}", column.name, number);
            }
            const std::string quoted = sql::quoted(clipped(inLowerCase ? sql::folded(name) : name));
            items.push_back(column.sql + " AS " + quoted);
            if (operation.empty()) {
                whole.columns.push_back({.sql = quoted,
                                         .sort = column.sort,
                                         .collation = column.collation,
                                         .name = name,
                                         .untyped = column.untyped,
                                         .surelyReal = column.surelyReal,
                                         .contents = contentsOf(std::vector{column})});
            } else if (const std::size_t place = items.size() - 1; place < results.size()) {
                Term& first = whole.columns[place];
                // The server would read a literal of this part as the other part's type.
                if (column.sort != Term::Sort::Null && first.sort != Term::Sort::Null && column.sort != first.sort &&
                    !(column.isNumber() && first.isNumber())) {
                    refuseToTranslate(labelOf(first) + " / " + labelOf(column));
                }
                results[place].sort = first.sort = std::max(first.sort, column.sort);
                results[place].untyped = first.untyped = first.untyped || column.untyped;
                results[place].contents = first.contents = contentsOf({first, column});
            }
        }
        if (!operation.empty() && operation != " UNION ALL ") {
            requireExactEquality(results);
        }
        // SQLite's compound operators all bind from the left.
        whole.sql = (operation == " INTERSECT " ? "(" + whole.sql + ")" : whole.sql) + operation +
                    (distinct ? "SELECT DISTINCT " : "SELECT ") + joined(items) + part.sql;
        operation = take({"UNION", "ALL"}) ? " UNION ALL "
                    : take("UNION")        ? " UNION "
                    : take("EXCEPT")       ? " EXCEPT "
                    : take("INTERSECT")    ? " INTERSECT "
                                           : "";
        if (distinct || (!operation.empty() && operation != " UNION ALL ")) {
            requireExactEquality(part.columns);
        }
        if (operation.empty()) {
            break;
        }
    }
    whole.sql += take({"ORDER", "BY"}) ? " ORDER BY " + orderOrGroup(results, true) : "";
    if (take("LIMIT")) {
        const std::string first = number().sql;
        whole.sql += take(",") ? " OFFSET " + first + " LIMIT " + number().sql : " LIMIT " + first;
        whole.sql += take("OFFSET") ? " OFFSET " + number().sql : "";
    }
    m_scopes.resize(outerScopes);
    return whole;
}

} // namespace redoweave::postgres
