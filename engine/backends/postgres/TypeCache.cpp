#include "engine/backends/postgres/TypeCache.h"

#include "engine/backends/postgres/CodePage.h"
#include "engine/base/Lists.h"
#include "engine/base/Sqlite.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

constexpr Oid firstUserObject = 16384;
constexpr int lengthHeader = 4;

/// `name` is that of a type in pg_catalog.
ValueRules rulesOf(std::string_view name, int modifier) {
    static const std::map<std::string_view, TypeKind> kinds{
        {"bool", TypeKind::Boolean},  {"int2", TypeKind::Integer},        {"int4", TypeKind::Integer},
        {"int8", TypeKind::Integer},  {"oid", TypeKind::Integer},         {"float4", TypeKind::Float4},
        {"float8", TypeKind::Float8}, {"numeric", TypeKind::Decimal},     {"bytea", TypeKind::Bytes},
        {"text", TypeKind::Text},     {"varchar", TypeKind::Text},        {"bpchar", TypeKind::Text},
        {"date", TypeKind::Date},     {"timestamp", TypeKind::Timestamp}, {"timestamptz", TypeKind::TimestampTz}};
    ValueRules rules{kinds.contains(name) ? kinds.at(name) : TypeKind::Other};
    rules.subkind = name == "interval"                   ? Subkind::Interval
                    : name == "time" || name == "timetz" ? Subkind::TimeOfDay
                    : name == "uuid"                     ? Subkind::Uuid
                                                         : Subkind::None;
    const std::string_view element = name.substr(name.starts_with('_') ? 1 : 0);
    if (element == "numeric" && modifier >= lengthHeader) {
        constexpr unsigned signBit = 1024;
        rules.places = static_cast<int>((static_cast<unsigned>(modifier - lengthHeader) & 0x7ffU) ^ signBit) -
                       static_cast<int>(signBit);
    } else if (element.starts_with("time") || element == "interval") {
        rules.places = static_cast<int>(std::min(static_cast<unsigned>(modifier) & 0xffffU, 6U));
    } else if (name == "name") {
        rules.length = 63;
    } else if (rules.kind == TypeKind::Text && modifier >= lengthHeader) {
        rules.length = modifier - lengthHeader;
    }
    return rules;
}

/// For `money`, and for an array of it, whose text stays in the session's locale.
ValueRules moneyRules(Connection& connection, bool array) {
    const ResultRow locale =
        connection.cached("SELECT scale(0::money::numeric), substring(0::money::text FROM '0(.)0')").first();
    const auto places = static_cast<int>(locale.integer(0));
    const char point = locale.isNull(1) ? '.' : locale.view(1).front();
    if (!array && (places == 0 || places == 3)) {
        return {.kind = places == 0 ? TypeKind::WholeMoney : TypeKind::MilliMoney, .places = places, .point = point};
    }
    return {.places = point == '.' ? std::optional(places) : std::nullopt};
}

} // namespace

std::string resolvedType(Connection& connection, const std::string& typed) {
    const QueryResult found = connection.run("SELECT to_regtype($1)", {typed});
    if (!found.first().isNull(0)) {
        return typed + "\n"; // The user's text may end in a -- comment.
    }
    connection.run("SELECT $1::regtype", {"public." + typed});
    return "public." + typed + "\n";
}

const BaseType& TypeCache::baseOf(Oid type, int modifier) {
    if (const auto found = m_bases.find({type, modifier}); found != m_bases.end()) {
        return found->second;
    }
    const QueryResult found = m_connection.cached(R"(
        SELECT t.typbasetype, t.typtypmod, CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname END,
            format_type(t.oid, -1), format_type(t.oid, nullif($2, -1)),
            (SELECT o.oprnamespace::regnamespace FROM pg_operator o
             WHERE o.oprname = '=' AND o.oprleft = t.oid AND o.oprright = t.oid LIMIT 1),
            getdatabaseencoding()
        FROM pg_type t WHERE t.oid = $1)",
                                                  {std::to_string(type), std::to_string(modifier)});
    // A type that has been dropped since can only be taken as text.
    BaseType base;
    if (!found.empty() && found.first().oid(0) != 0) {
        base = baseOf(found.first().oid(0), static_cast<int>(found.first().integer(1)));
    } else if (!found.empty()) {
        const ResultRow& row = found.first();
        base = {row.text(3), row.text(modifier < 0 ? 3 : 4), row.isNull(5) ? "=" : "OPERATOR(" + row.text(5) + ".=)",
                rulesOf(row.view(2), modifier)};
        if (row.view(2) == "money" || row.view(2) == "_money") {
            base.rules = moneyRules(m_connection, row.view(2) == "_money");
        }
        base.rules.anyBytes = row.view(6) == "SQL_ASCII" || CodePage::of(row.view(6)).active();
    }
    return m_bases[{type, modifier}] = std::move(base);
}

const std::vector<Prerequisite>& TypeCache::needsOf(Oid type) {
    const auto [entry, isNew] = m_needs.try_emplace(type);
    std::vector<Prerequisite>& needs = entry->second;
    if (!isNew || type < firstUserObject) {
        return needs;
    }
    for (const ResultRow& row : m_connection.cached(R"(
        SELECT n.nspname, format_type(t.oid, NULL), t.typtype, (SELECT e.oid FROM pg_type e WHERE e.typarray = t.oid),
            (SELECT x.extname FROM pg_depend d JOIN pg_extension x ON x.oid = d.refobjid
             WHERE d.classid = 'pg_type'::regclass AND d.objid = t.oid AND d.deptype = 'e')
        FROM pg_type t JOIN pg_namespace n ON n.oid = t.typnamespace WHERE t.oid = $1)",
                                                    {std::to_string(type)})) {
        Prerequisite need{Prerequisite::Kind::Type, row.text(0), row.text(1)};
        if (!row.isNull(3)) {
            appendAllOnce(needs, needsOf(row.oid(3)));
        } else if (!row.isNull(4)) {
            need.kind = Prerequisite::Kind::Extension;
            need.sql = fmt::format("CREATE EXTENSION IF NOT EXISTS {} SCHEMA {} CASCADE", sql::quoted(row.view(4)),
                                   sql::quoted(need.schema));
        } else {
            need.sql = definitionOf(type, row.view(2).front(), need, needs);
        }
        if (!need.sql.empty()) {
            needs.push_back(std::move(need));
        }
    }
    return needs;
}

std::map<Oid, std::string> TypeCache::labelsOf(Oid type) {
    std::map<Oid, std::string> labels;
    for (const Prerequisite& need : needsOf(type)) {
        const std::map<Oid, std::string>& own = m_labels[need.name];
        labels.insert(own.begin(), own.end());
    }
    return labels;
}

/// The CREATE statement of an enumeration, composite, range or domain. Empty for any other type, such as a base type.
std::string TypeCache::definitionOf(Oid type, char category, Prerequisite& need, std::vector<Prerequisite>& needs) {
    // By typtype: the statement's pattern, and a query of its parts, each with the OID of the type that it uses.
    static const std::map<char, std::pair<const char*, const char*>> categories{
        {'e',
         {"CREATE TYPE {} AS ENUM ({})", "SELECT 0, quote_literal(enumlabel), enumlabel, oid FROM pg_enum WHERE "
                                         "enumtypid = $1 ORDER BY enumsortorder"}},
        {'c', {"CREATE TYPE {} AS ({})", R"(
            SELECT a.atttypid, quote_ident(a.attname) || ' ' || format_type(a.atttypid, a.atttypmod)
            FROM pg_type t JOIN pg_attribute a ON a.attrelid = t.typrelid
            WHERE t.oid = $1 AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum)"}},
        {'r',
         {"CREATE TYPE {} AS RANGE (SUBTYPE = {})",
          "SELECT rngsubtype, format_type(rngsubtype, NULL) FROM pg_range WHERE rngtypid = $1"}},
        {'d', {"CREATE DOMAIN {} AS {}", R"(
            SELECT typbasetype, concat_ws(' ', format_type(typbasetype, typtypmod),
                'DEFAULT ' || pg_get_expr(typdefaultbin, 0), CASE WHEN typnotnull THEN 'NOT NULL' END,
                (SELECT string_agg(format('CONSTRAINT %I %s', conname, pg_get_constraintdef(c.oid)), ' ' ORDER BY conname)
                 FROM pg_constraint c WHERE contypid = t.oid AND contype = 'c' AND convalidated))
            FROM pg_type t WHERE oid = $1)"}}};
    const auto found = categories.find(category);
    if (found == categories.end()) {
        return {};
    }
    std::vector<std::string> parts;
    for (const ResultRow& row : m_connection.cached(found->second.second, {std::to_string(type)})) {
        appendAllOnce(needs, needsOf(row.oid(0)));
        parts.push_back(row.text(1));
        if (category == 'e') {
            need.labels.push_back(row.text(2));
            m_labels[need.name][row.oid(3)] = row.text(2);
        }
    }
    return fmt::format(fmt::runtime(found->second.first), need.name, fmt::join(parts, ", "));
}

} // namespace redoweave::postgres
