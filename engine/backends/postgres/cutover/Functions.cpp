// The part of Term.h that translates calls of SQLite's functions.
#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/cutover/Term.h"
#include "engine/base/SqlText.h"
#include "engine/model/TimeText.h"
#include "engine/model/ValueText.h"

#include <fmt/args.h>
#include <fmt/format.h>

#include <regex>

namespace redoweave::postgres {
namespace {

using Sort = Term::Sort;

/// A function whose arguments need only be converted.
struct PlainFunction {
    const char* name;
    /// A letter for each: text, integer, number, a literal above 0, bytes, JSON, or any.
    std::string_view arguments;
    const char* sql;
    std::optional<Sort> result; ///< Absent for that of the first argument.
};

constexpr std::array<PlainFunction, 30> plainFunctions{{
    {"abs", "n", "abs({0})"},
    {"round", "n", "round({0}::numeric)", Sort::Real},
    {"round", "ni", "round({0}::numeric, greatest({1}, 0)::integer)", Sort::Real},
    {"length", "t", "length({0})", Sort::Integer},
    {"length", "b", "length({0})", Sort::Integer},
    {"lower", "t", "lower({0} COLLATE \"C\")", Sort::Text},
    {"upper", "t", "upper({0} COLLATE \"C\")", Sort::Text},
    {"trim", "t", "btrim({0})", Sort::Text},
    {"trim", "tt", "btrim({0}, {1})", Sort::Text},
    {"ltrim", "t", "ltrim({0})", Sort::Text},
    {"ltrim", "tt", "ltrim({0}, {1})", Sort::Text},
    {"rtrim", "t", "rtrim({0})", Sort::Text},
    {"rtrim", "tt", "rtrim({0}, {1})", Sort::Text},
    {"substr", "tp", "substr({0}, {1})", Sort::Text},
    {"substr", "tpp", "substr({0}, {1}, {2})", Sort::Text},
    {"replace", "ttt", "replace({0}, {1}, {2})", Sort::Text},
    {"instr", "tt", "strpos({0}, {1})", Sort::Integer},
    {"hex", "b", "upper(encode(coalesce({0}, ''), 'hex'))", Sort::Text},
    {"random", "", "((random() * 2 - 1) * 9e18)::bigint", Sort::Integer},
    {"json", "j", "{0}", Sort::Json},
    {"json_array", "", "'[]'::jsonb", Sort::Json},
    {"json_object", "", "'{{}}'::jsonb", Sort::Json},
    {"count", "", "count(*)", Sort::Integer},
    {"count", "a", "count({distinct}{0})", Sort::Integer},
    {"sum", "i", "sum({distinct}{0})::bigint", Sort::Integer},
    {"sum", "n", "sum({distinct}{0})", Sort::Real},
    {"total", "n", "coalesce(sum({distinct}{0}), 0)::double precision", Sort::Real},
    {"avg", "n", "avg({distinct}{0})::double precision", Sort::Real},
    {"group_concat", "t", "string_agg({distinct}{0}, ',')", Sort::Text},
    {"group_concat", "tt", "string_agg({distinct}{0}, {1})", Sort::Text},
}};

bool fits(char letter, const Term& term) {
    switch (letter) {
    case 't':
        return term.sort != Sort::Bytes;
    case 'b':
        return term.sort == Sort::Bytes;
    case 'i':
        return term.sort == Sort::Integer || term.sort == Sort::Boolean;
    case 'p':
        return term.sort == Sort::Integer && parseNumber<int>(term.constant.value_or("")).value_or(0) > 0;
    default:
        return true;
    }
}

std::optional<Term> plainCall(const Call& call) {
    const PlainFunction* function = firstWhere(plainFunctions, [&](const PlainFunction& each) {
        return each.name == call.name && std::ranges::equal(each.arguments, call.arguments, fits);
    });
    if (function == nullptr) {
        return std::nullopt;
    }
    fmt::dynamic_format_arg_store<fmt::format_context> arguments;
    for (std::size_t i = 0; i < call.arguments.size(); ++i) {
        const Term& term = call.arguments[i];
        const char letter = function->arguments[i];
        if (call.distinct) {
            requireOneSpelling(term);
        }
        arguments.push_back(letter == 't'                    ? asText(term)
                            : letter == 'j'                  ? converted(term, Sort::Json).sql + "::jsonb"
                            : letter == 'n' || letter == 'i' ? asNumber(term).sql
                            : call.distinct                  ? collationKey(term, term.collation)
                                                             : term.sql);
    }
    arguments.push_back(fmt::arg("distinct", call.distinct ? "DISTINCT " : ""));
    return Term{.sql = fmt::vformat(function->sql, arguments),
                .sort = function->result ? *function->result : asNumber(call.arguments.front()).sort,
                .surelyReal = contains(std::array{"round", "total", "avg"}, call.name) ||
                              (contains(std::array{"abs", "sum"}, call.name) && call.arguments.front().surelyReal)};
}

/// The time that a calendar function's arguments from `first` on stand for, in UTC.
std::string timestampOf(const Call& call, std::size_t first) {
    const Term time = first < call.arguments.size() ? call.arguments[first] : textTerm("now");
    std::string sql;
    for (std::size_t i = first + 1; i <= std::max(call.arguments.size(), first + 1); ++i) {
        const std::string modifier =
            i < call.arguments.size() ? sql::folded(call.arguments[i].constant.value_or("?")) : "";
        static const std::regex shift(R"([-+]?\d{1,9} (second|minute|hour|day)s?)");
        const bool isNow = sql::sameName(time.constant.value_or(""), "now");
        if (sql.empty() && (modifier == "unixepoch" || (modifier == "localtime" && isNow))) {
            sql = isNow ? "LOCALTIMESTAMP" : "(to_timestamp(" + asNumber(time).sql + ") AT TIME ZONE 'UTC')";
            continue;
        }
        sql = !sql.empty() ? sql
              : isNow      ? "(CURRENT_TIMESTAMP AT TIME ZONE 'UTC')"
                           : converted(time, Sort::Timestamp).sql;
        if (modifier.size() < 32 && std::regex_match(modifier, shift)) {
            sql = fmt::format("({} + interval '{}')", sql, modifier);
        } else if (modifier == "start of day" || modifier == "start of month" || modifier == "start of year") {
            sql = fmt::format("date_trunc('{}', {})", modifier.substr(modifier.rfind(' ') + 1), sql);
        } else if (!modifier.empty()) {
            refuseToTranslate(literal(modifier));
        }
    }
    return sql;
}

/// What strftime() makes of a timestamp. A text that spells the whole of it can also stand for it.
Term formatted(const std::string& format, std::string timestamp) {
    // SQLite counts in milliseconds, but rounds no fraction up into the next minute.
    if (format.find("%f") != std::string::npos) {
        timestamp =
            fmt::format("least({0}::timestamp(3), date_trunc('minute', {0}) + interval '59.999 seconds')", timestamp);
    }
    if (format == "%s") {
        const std::string seconds = "floor(extract(epoch FROM " + timestamp + "::timestamp(3)))::bigint";
        return {.sql = seconds, .sort = Sort::Integer, .text = seconds + "::text"};
    }
    static const std::map<char, std::pair<const char*, const char*>> fields{
        {'Y', {"YYYY", "YYYY"}}, {'m', {"MM", "MM"}}, {'d', {"DD", "DD"}},        {'H', {"HH24", "hh"}},
        {'M', {"MI", "mm"}},     {'S', {"SS", "ss"}}, {'f', {"SS.MS", "ss.fff"}}, {'j', {"DDD", "?"}}};
    std::string pattern;
    std::string picture;
    for (std::size_t i = 0; i < format.size(); ++i) {
        if (format[i] != '%' && format[i] != '"' && format[i] != '\\' && (format[i] & 0x80) == 0) {
            pattern += std::isalpha(format[i]) != 0 ? std::string{'"', format[i], '"'} : std::string{format[i]};
            picture += format[i];
        } else if (const auto field = fields.find(format[i] == '%' ? format[++i] : '\0'); field != fields.end()) {
            pattern += field->second.first;
            picture += field->second.second;
        } else {
            refuseToTranslate(literal(format));
        }
    }
    const std::string text = fmt::format("to_char({}, {})", timestamp, literal(pattern));
    const bool hasDate = picture.starts_with('Y');
    if (!isPicture(picture) || (picture.find("ss") == std::string::npos && !picture.ends_with('D'))) {
        return {text, Sort::Text};
    }
    const std::string shown =
        picture.ends_with('D')
            ? timestamp
            : fmt::format("date_trunc('{}', {})", contains(picture, 'f') ? "milliseconds" : "second", timestamp);
    Term time = converted({shown, Sort::Timestamp}, !hasDate                 ? Sort::Time
                                                    : picture.ends_with('D') ? Sort::Date
                                                                             : Sort::Timestamp);
    time.text = text;
    time.contents = [picture, hasDate] {
        const std::optional<std::int64_t> day = hasDate ? std::optional(0) : std::nullopt;
        const std::int64_t later = picture.ends_with('D') ? 0 : contains(picture, 'f') ? 1'001'000 : 1'000'000;
        ColumnContents contents;
        contents.add(Value::ofText(pictured({day, 0}, picture)));
        contents.add(Value::ofText(pictured({day, later}, picture)));
        return contents;
    };
    return time;
}

std::optional<Term> calendarCall(const Call& call) {
    static const std::map<std::string, std::string> formats{
        {"date", "%Y-%m-%d"}, {"time", "%H:%M:%S"}, {"datetime", "%Y-%m-%d %H:%M:%S"}, {"unixepoch", "%s"}};
    if (const auto format = formats.find(call.name); format != formats.end()) {
        const Term time = formatted(format->second, timestampOf(call, 0));
        return time.isNumber() ? cast(time, Affinity::Integer) : time;
    }
    if (call.name == "julianday") { // In SQLite's own steps, so that the last bit is the same.
        return Term{.sql = "((round(extract(epoch FROM " + timestampOf(call, 0) +
                           "::timestamp(3)) * 1000) + 210866760000000)::double precision / 86400000)",
                    .sort = Sort::Real,
                    .surelyReal = true};
    }
    const bool hasFormat = call.name == "strftime" && !call.arguments.empty() && call.arguments.front().constant;
    return hasFormat ? std::optional(formatted(*call.arguments.front().constant, timestampOf(call, 1))) : std::nullopt;
}

/// Those whose result is one of their arguments.
std::optional<Term> choiceCall(Call call) {
    std::vector<Term>& terms = call.arguments;
    const std::string condition = call.name == "iif" && terms.size() == 3 ? asCondition(terms.front()) : "";
    if (!condition.empty()) {
        terms.erase(terms.begin());
    } else if (terms.empty() || !contains(std::array{"coalesce", "ifnull", "nullif", "min", "max"}, call.name)) {
        return std::nullopt;
    }
    const bool ranks = call.name == "min" || call.name == "max";
    if (std::ranges::any_of(terms, [&](const Term& term) {
            // SQLite ranks the seconds of strftime() as text.
            return ((ranks || call.name == "nullif") && term.collation != Collation::Binary) ||
                   (ranks && term.isNumber() && !term.text.empty());
        })) {
        refuseToTranslate(call.name);
    }
    Term result = unify(terms);
    const Sort sort = result.sort;
    if (ranks || call.name == "nullif") {
        requireOneSpelling(result);
    }
    const std::vector<std::string> texts = mapEach(
        terms, [&](const Term& term) { return term.sql + (ranks && sort == Sort::Text ? " COLLATE \"C\"" : ""); });
    const char* ofFlags = call.name == "min" ? "bool_and" : "bool_or";
    if (!condition.empty()) {
        result.sql = fmt::format("CASE WHEN {} THEN {} ELSE {} END", condition, texts.front(), texts.back());
    } else if (ranks && terms.size() > 1) { // PostgreSQL's would pass over a NULL.
        result.sql = fmt::format("CASE WHEN num_nulls({0}) = 0 THEN {1}({0}) END", fmt::join(texts, ", "),
                                 call.name == "min" ? "least" : "greatest");
    } else {
        result.sql = fmt::format("{}({})",
                                 call.name == "ifnull"            ? "coalesce"
                                 : ranks && sort == Sort::Boolean ? ofFlags
                                                                  : call.name,
                                 fmt::join(texts, ", "));
    }
    return result;
}

/// Those that depend on their first argument's sort, or on a literal.
std::optional<Term> otherCall(const Call& call) {
    const Term first = call.arguments.empty() ? Term() : call.arguments.front();
    if (call.name == "json_valid" && call.arguments.size() == 1 && (first.sort == Sort::Json || call.inCheck)) {
        return Term{first.sort == Sort::Json ? "true"
                                             : fmt::format("({0} IS NULL OR {0}::json IS NOT NULL)", asText(first)),
                    Sort::Boolean};
    }
    if (call.name == "typeof" && !first.untyped && first.text.empty() && first.sort >= Sort::Boolean &&
        first.sort != Sort::Real && first.sort < Sort::Json) {
        return Term{fmt::format("CASE WHEN {} IS NULL THEN 'null' ELSE '{}' END", first.sql,
                                first.isNumber()            ? "integer"
                                : first.sort == Sort::Bytes ? "blob"
                                                            : "text"),
                    Sort::Text};
    }
    if (const int size = parseNumber<int>(first.constant.value_or("")).value_or(0);
        call.name == "randomblob" && size > 0 && size <= 32) {
        return Term{
            fmt::format("substr(sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())), 1, {})", size),
            Sort::Bytes};
    }
    static const std::regex simplePath(R"(\$(\.\w+|\[\d+\])+)");
    if (const std::string path = call.arguments.size() == 2 ? call.arguments.back().constant.value_or("") : "";
        call.name == "json_extract" && path.size() < 200 && std::regex_match(path, simplePath)) {
        const std::string steps = std::regex_replace(path.substr(1), std::regex(R"([.\[](\w+)\]?)"), ",\"$1\"");
        const std::string part =
            fmt::format("({}::jsonb #> '{{{}}}')", converted(first, Sort::Json).sql, steps.substr(1));
        return Term{
            .sql = fmt::format("(CASE {0} WHEN 'true' THEN '1' WHEN 'false' THEN '0' ELSE {0} #>> '{{}}' END)", part),
            .sort = Sort::Text,
            .untyped = true,
            .json = part};
    }
    return std::nullopt;
}

} // namespace

Term called(Call call) {
    call.name = call.name == "substring" ? "substr" : call.name;
    std::optional<Term> result = plainCall(call);
    result = result ? result : calendarCall(call);
    result = result ? result : choiceCall(call);
    result = result ? result : otherCall(call);
    if (!result) {
        refuseToTranslate(call.name + "()");
    }
    return *result;
}

} // namespace redoweave::postgres
