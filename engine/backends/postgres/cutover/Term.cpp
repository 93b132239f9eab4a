#include "engine/backends/postgres/cutover/Term.h"

#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/base/SqlText.h"
#include "engine/model/Decimal.h"
#include "engine/model/TimeText.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

using Sort = Term::Sort;

constexpr std::string_view inUtc = " AT TIME ZONE 'UTC')";

Term truth(const std::string& sql) {
    return {"(" + sql + ")", Sort::Boolean};
}

/// The server would also read words such as "now", once and for all.
Term timeFromText(const Term& term, Sort sort) {
    const std::optional<Moment> moment = term.constant ? parseMoment(*term.constant) : std::nullopt;
    if (!moment || moment->day.has_value() == (sort == Sort::Time)) {
        refuseToTranslate(labelOf(term));
    }
    const bool date = sort == Sort::Date && moment->utc() % Moment::microsPerDay == 0;
    const char* type = sort == Sort::Time             ? "time"
                       : date                         ? "date"
                       : sort == Sort::ZonedTimestamp ? "timestamptz"
                                                      : "timestamp";
    return {fmt::format("{}::{}", literal(pictured(*moment, sort == Sort::Time ? "hh:mm:ss" : "YYYY-MM-DD")), type),
            sort == Sort::Date && !date ? Sort::Timestamp : sort};
}

/// No conversion depends on the session's time zone.
Term asTime(const Term& term, Sort sort) {
    if (!term.isTime()) {
        return timeFromText(term, sort);
    }
    if (sort == Sort::ZonedTimestamp) {
        const bool wasZoned = term.sort == Sort::Timestamp && term.sql.ends_with(inUtc);
        return {wasZoned ? term.sql.substr(1, term.sql.size() - 1 - inUtc.size())
                         : fmt::format("({}::timestamp{}", term.sql, inUtc),
                sort};
    }
    const std::string plain = term.sort == Sort::ZonedTimestamp ? fmt::format("({}{}", term.sql, inUtc) : term.sql;
    return {plain + (sort == Sort::Date        ? "::date"
                     : sort == Sort::Time      ? "::time"
                     : term.sort == Sort::Date ? "::timestamp"
                                               : ""),
            sort};
}

/// The sort in which two terms meet. A literal takes the other's, as under a column's affinity.
Sort commonSort(const Term& left, const Term& right) {
    if (left.sort == right.sort || left.sort == Sort::Null || right.sort == Sort::Null) {
        return std::max(left.sort, right.sort);
    }
    if (left.isNumber() && right.isNumber()) {
        return std::max(left.sort, right.sort);
    }
    if (left.isTime() && right.isTime() && left.sort != Sort::Time && right.sort != Sort::Time) {
        return std::max(left.sort, right.sort);
    }
    if (left.constant.has_value() != right.constant.has_value()) {
        return left.constant ? right.sort : left.sort;
    }
    if ((left.sort == Sort::Text && !right.text.empty()) || (right.sort == Sort::Text && !left.text.empty())) {
        return Sort::Text;
    }
    refuseToTranslate(labelOf(left) + " / " + labelOf(right));
}

/// What an untyped term is compared as. SQLite puts text above every number, which is where the server puts NaN.
Term typedLike(const Term& term, const Term& other, bool orders) {
    if (!term.untyped) {
        return term;
    }
    if (other.isNumber() && !term.json.empty()) {
        return {fmt::format("CASE WHEN jsonb_typeof({0}) IN ('number', 'boolean') THEN {1}::numeric WHEN {1} IS NOT "
                            "NULL THEN 'NaN' END",
                            term.json, term.sql),
                Sort::Real};
    }
    if (orders || other.sort != Sort::Text || other.untyped ||
        (other.constant && Decimal::of(Value::ofText(*other.constant)))) {
        refuseToTranslate(labelOf(term) + " / " + labelOf(other));
    }
    return {term.sql, Sort::Text, term.collation};
}

} // namespace

void refuseToTranslate(std::string_view what) {
    throw Error(notices::notTranslatable(what));
}

Term::Sort sortOf(const std::string& type) {
    static const std::map<std::string, Sort> sorts{{"boolean", Sort::Boolean},
                                                   {"smallint", Sort::Integer},
                                                   {"integer", Sort::Integer},
                                                   {"bigint", Sort::Integer},
                                                   {"numeric", Sort::Real},
                                                   {"real", Sort::Real},
                                                   {"double precision", Sort::Real},
                                                   {"text", Sort::Text},
                                                   {"character varying", Sort::Text},
                                                   {"character", Sort::Text},
                                                   {"bytea", Sort::Bytes},
                                                   {"date", Sort::Date},
                                                   {"time without time zone", Sort::Time},
                                                   {"timestamp without time zone", Sort::Timestamp},
                                                   {"timestamp with time zone", Sort::ZonedTimestamp},
                                                   {"json", Sort::Json},
                                                   {"jsonb", Sort::Json}};
    const auto found = sorts.find(type);
    return found != sorts.end() ? found->second : Sort::Other;
}

Term textTerm(const std::string& text) {
    return {.sql = literal(text), .sort = Sort::Text, .constant = text};
}

std::string asCondition(const Term& term) {
    if (term.sort == Sort::Integer && term.constant) {
        return *term.constant == "0" ? "false" : "true";
    }
    return term.sort == Sort::Boolean || term.sort == Sort::Null ? term.sql : "(" + asNumber(term).sql + " <> 0)";
}

Term asNumber(const Term& term) {
    if (term.sort == Sort::Boolean || term.sort == Sort::Null) {
        return {term.sql + "::integer", Sort::Integer};
    }
    if (const auto number =
            term.sort == Sort::Text && term.constant ? Decimal::of(Value::ofText(*term.constant)) : std::nullopt) {
        const bool whole = number->text().find('.') == std::string::npos;
        return {
            .sql = "(" + number->text() + ")", .sort = whole ? Sort::Integer : Sort::Real, .constant = number->text()};
    }
    if (!term.isNumber()) {
        refuseToTranslate(labelOf(term));
    }
    return term;
}

std::string asText(const Term& term) {
    if (term.sort == Sort::Text || term.sort == Sort::Null || !term.text.empty()) {
        return term.text.empty() ? term.sql : term.text;
    }
    // A date is the one time whose text does not depend on how the application has spelt it.
    if (term.sort == Sort::Date) {
        return "to_char(" + term.sql + ", 'YYYY-MM-DD')";
    }
    if (term.isTime() || term.sort == Sort::Bytes || term.sort == Sort::Json ||
        (term.sort == Sort::Real && !term.constant)) {
        refuseToTranslate(labelOf(term));
    }
    return (term.isNumber() ? asNumber(term).sql : term.sql) + "::text";
}

Term converted(const Term& term, Term::Sort sort) {
    if (term.sort == sort || term.sort == Sort::Null) {
        return term;
    }
    const Term like{.sort = sort};
    if (const auto word = sql::indexIn({"f", "t", "false", "true"}, term.constant.value_or(""));
        word && sort == Sort::Boolean) {
        return {*word % 2 == 0 ? "false" : "true", sort};
    }
    if (sort == Sort::Boolean) {
        return {asCondition(asNumber(term)), sort};
    }
    if (like.isNumber()) {
        return asNumber(term);
    }
    if (like.isTime()) {
        return asTime(term, sort);
    }
    if (sort == Sort::Text || sort == Sort::Bytes) {
        return {sort == Sort::Text ? asText(term) : "convert_to(" + asText(term) + ", 'UTF8')", sort};
    }
    // The server reads a quoted literal as any type that is wanted.
    if (term.constant) {
        return {literal(*term.constant), sort};
    }
    return {sort == Sort::Json
                ? asText(term) + "::jsonb"
                : (term.sort == Sort::Bytes ? "encode(" + term.sql + ", 'hex')" : asText(term)) + "::uuid",
            sort};
}

Term unify(std::vector<Term>& terms) {
    Term common;
    for (const Term& term : terms) {
        if (term.untyped) {
            refuseToTranslate(labelOf(term));
        }
        const Sort sort = commonSort(common, term);
        common = sort != common.sort || (common.constant && term.sort == sort) ? term : common;
        common.sort = sort;
    }
    Term result{.sort = common.sort, .contents = common.isTime() ? contentsOf(terms) : nullptr};
    for (Term& term : terms) {
        if (common.sort == Sort::Date && term.constant.value_or("").find(':') != std::string::npos) {
            refuseToTranslate(term.sql);
        }
        term = converted(term, common.sort);
    }
    return result;
}

/// SQLite's NOCASE knows only the case of ASCII letters, as does lower() under the collation "C".
std::string collationKey(const Term& term, Collation collation) {
    return term.sort != Sort::Text || collation == Collation::Binary ? term.sql
           : collation == Collation::NoCase                          ? "lower(" + term.sql + " COLLATE \"C\")"
                                                                     : "rtrim(" + term.sql + ", ' ')";
}

Term comparison(const Term& left, const std::string& operation, const Term& right) {
    const bool ranks = operation != "<>" && operation.find_first_of("<>") == 0;
    if (left.untyped || right.untyped) {
        return comparison(typedLike(left, right, ranks), operation, typedLike(right, left, ranks));
    }
    // Only a column's affinity lets text equal a number.
    const auto isComputedText = [](const Term& term) {
        return term.sort == Sort::Text && term.name.empty() && !term.constant;
    };
    const auto meetsBareNumber = [](const Term& seconds, const Term& other) {
        return seconds.isNumber() && !seconds.text.empty() && other.isNumber() && other.name.empty() &&
               other.text.empty();
    };
    if ((isComputedText(left) && right.isNumber()) || (isComputedText(right) && left.isNumber()) ||
        meetsBareNumber(left, right) || meetsBareNumber(right, left) ||
        (ranks && (left.enumerated || right.enumerated))) {
        refuseToTranslate(labelOf(left) + " / " + labelOf(right));
    }
    const Collation collation = left.collation != Collation::Binary ? left.collation : right.collation;
    // A native type holds no empty text, against which many checks guard.
    if (right.constant == "" && !left.isNumber() && left.sort > Sort::Bytes &&
        (operation == "<>" || operation == "=")) {
        return truth(fmt::format("{0} {1} {0}", left.sql, operation == "=" ? "<>" : "="));
    }
    const bool isFlag =
        left.sort == Sort::Boolean && right.sort == Sort::Integer && (right.constant == "0" || right.constant == "1");
    const Sort sort = isFlag ? Sort::Boolean : commonSort(left, right);
    // Documents that differ in spaces or in the order of their keys are equal on the server.
    if (sort == Sort::Json && right.sort != Sort::Null &&
        (ranks || !contains(std::array{"{}", "[]", "null"}, right.constant.value_or("")))) {
        refuseToTranslate(labelOf(left) + " / " + labelOf(right));
    }
    return truth(fmt::format("{}{} {} {}", collationKey(converted(left, sort), collation),
                             ranks && sort == Sort::Text ? " COLLATE \"C\"" : "",
                             Term{.sort = sort}.isTime() ? operationOnTimes(left, operation, right) : operation,
                             collationKey(converted(right, sort), collation)));
}

/// In SQLite, a division by zero gives NULL.
Term arithmetic(const Term& left, const std::string& operation, const Term& right) {
    if (operation == "||") {
        return {"(" + asText(left) + " || " + asText(right) + ")", Sort::Text};
    }
    const Term one = asNumber(left);
    const Term other = asNumber(right);
    const Sort sort = std::max(one.sort, other.sort);
    const bool real = one.surelyReal || other.surelyReal;
    if (sort == Sort::Real && operation.find_first_of(real ? "+-*/" : "+-*") != 0) {
        refuseToTranslate(operation);
    }
    const bool mayBeZero = (operation == "/" || operation == "%") &&
                           other.constant.value_or("0").find_first_of("123456789") == std::string::npos;
    // SQLite's integers all have 64 bits.
    const bool widens = sort == Sort::Integer && !one.sql.ends_with("::bigint");
    return {.sql = fmt::format("({}{} {} {})", one.sql, widens ? "::bigint" : "", operation,
                               mayBeZero ? "nullif(" + other.sql + ", 0)"
                                         : other.sql + (operation == "<<" || operation == ">>" ? "::integer" : "")),
            .sort = sort,
            .surelyReal = real};
}

Term logical(const Term& left, const std::string& operation, const Term& right) {
    const std::string one = asCondition(left);
    const std::string other = asCondition(right);
    if (one == "true" || other == "true") {
        return {operation == "OR" ? "true" : one == "true" ? other : one, Sort::Boolean};
    }
    return truth(one + " " + operation + " " + other);
}

Term likeness(const Term& text, const Term& pattern, const Term& escape) {
    const auto lowered = [](const Term& term) { return collationKey(converted(term, Sort::Text), Collation::NoCase); };
    return truth(fmt::format("{} LIKE {} ESCAPE {}", lowered(text), lowered(pattern), asText(escape)));
}

Term globbing(const Term& text, const Term& pattern) {
    if (!pattern.constant) {
        refuseToTranslate("GLOB");
    }
    const std::string& glob = *pattern.constant;
    std::string regex = "^";
    for (std::size_t i = 0; i < glob.size(); ++i) {
        if (const char c = glob[i]; c == '[') {
            const std::size_t end = glob.find(']', i + (glob.substr(i).starts_with("[^") ? 3 : 2));
            if (end == std::string::npos || glob.find_first_of("[\\", i + 1) < end) {
                refuseToTranslate("GLOB");
            }
            regex += glob.substr(i, end + 1 - i);
            i = end;
        } else {
            regex += c == '*'                                           ? ".*"
                     : c == '?'                                         ? "."
                     : std::ispunct(static_cast<unsigned char>(c)) != 0 ? std::string{'\\', c}
                                                                        : std::string{c};
        }
    }
    return truth(asText(text) + " COLLATE \"C\" ~ " + literal(regex + "$"));
}

Term cast(const Term& term, Affinity affinity) {
    if (affinity == Affinity::Text || affinity == Affinity::Blob) {
        return converted(term, affinity == Affinity::Text ? Sort::Text : Sort::Bytes);
    }
    Term number = asNumber(term);
    number.text.clear();
    return affinity == Affinity::Real
               ? Term{.sql = number.sql + "::double precision", .sort = Sort::Real, .surelyReal = true}
           : affinity == Affinity::Integer && number.sort == Sort::Real
               ? Term{"trunc(" + number.sql + ")::bigint", Sort::Integer}
               : number;
}

} // namespace redoweave::postgres
