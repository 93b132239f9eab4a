#pragma once

#include "engine/model/Lcr.h"
#include "engine/spi/ColumnContents.h"

#include <functional>

/// SQLite's expressions as PostgreSQL has to spell them. SQLite converts between types unasked and PostgreSQL does not,
/// so each term knows its sort. These functions are pure. Where the two might disagree about a result, they throw
/// notices::notTranslatable.
namespace redoweave::postgres {

struct Term {
    enum class Sort { Null, Boolean, Integer, Real, Text, Bytes, Date, Time, Timestamp, ZonedTimestamp, Json, Other };

    using Contents = std::function<ColumnContents()>;

    std::string sql; ///< Needs no parentheses around it.
    Sort sort = Sort::Null;
    Collation collation = Collation::Binary;
    std::optional<std::string> constant; ///< The value of a literal string or number.
    std::string text;        ///< For a computed time or count of seconds, the SQL of the text that SQLite gives.
    std::string name;        ///< Of a column.
    bool untyped = false;    ///< It is text here, and in SQLite a number in some rows.
    std::string json;        ///< For an untyped term that is a part of a document, the SQL of that part.
    bool surelyReal = false; ///< Other terms of the sort Real are integers in SQLite wherever they are whole.
    bool enumerated = false; ///< Its type is an enum, which has an order of its own.
    Contents contents;       ///< Reads what it stands for in SQLite. Null where that is unknown.

    [[nodiscard]] bool isNumber() const { return sort >= Sort::Boolean && sort <= Sort::Real; }
    [[nodiscard]] bool isTime() const { return sort >= Sort::Date && sort <= Sort::ZonedTimestamp; }
};

[[noreturn]] void refuseToTranslate(std::string_view what);
inline std::string labelOf(const Term& term) {
    return term.name.empty() ? term.sql : term.name;
}

/// `type` is as format_type() prints it.
Term::Sort sortOf(const std::string& type);
Term textTerm(const std::string& text);

std::string asCondition(const Term& term);
Term asNumber(const Term& term);
std::string asText(const Term& term);
/// The term as a column of this sort would store it.
Term converted(const Term& term, Term::Sort sort);
/// Converts terms that stand for one result, such as the branches of a CASE, to one sort. Returns a term for that
/// result, which lacks its SQL.
Term unify(std::vector<Term>& terms);

/// The contents of a term that may be any of these.
Term::Contents contentsOf(const std::vector<Term>& terms);
/// Refuses a time that SQLite would sort or group otherwise.
void requireOneSpelling(const Term& term);
/// The operation that gives for two times what `operation` gives for their texts in SQLite.
std::string operationOnTimes(const Term& left, const std::string& operation, const Term& right);

/// The term in a form whose equality is that of its collation.
std::string collationKey(const Term& term, Collation collation);
/// `operation` is PostgreSQL's, such as "<=" or "IS DISTINCT FROM".
Term comparison(const Term& left, const std::string& operation, const Term& right);
Term arithmetic(const Term& left, const std::string& operation, const Term& right);
Term logical(const Term& left, const std::string& operation, const Term& right);
Term likeness(const Term& text, const Term& pattern, const Term& escape);
Term globbing(const Term& text, const Term& pattern);
Term cast(const Term& term, Affinity affinity);

struct Call {
    std::string name; ///< In lower case.
    std::vector<Term> arguments;
    bool distinct = false;
    bool inCheck = false; ///< An error then refuses a row just as a false result does.
};
Term called(Call call);

} // namespace redoweave::postgres
