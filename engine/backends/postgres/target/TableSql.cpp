#include "engine/backends/postgres/target/TableSql.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Replication.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

constexpr std::size_t statementsKept = 256;

/// Pairs each of the tables $1 with itself and its partitions at any depth. pg_partition_tree() would lock them all.
constexpr const char* withParts = R"(
    WITH RECURSIVE parts(root, part, divided) AS (
        SELECT oid, oid, relkind = 'p' FROM pg_class WHERE oid = ANY ($1)
        UNION ALL
        SELECT root, inhrelid, (SELECT relkind = 'p' FROM pg_class WHERE oid = inhrelid)
        FROM parts JOIN pg_inherits ON inhparent = part WHERE divided))";

/// The index of `name`: an exact match if there is one, and else one that ignores case, as in SQLite.
std::optional<std::size_t> placeOf(const std::vector<std::string>& names, const std::string& name) {
    const auto exact = std::ranges::find(names, name);
    return exact != names.end() ? std::optional<std::size_t>(exact - names.begin()) : sql::indexIn(names, name);
}

std::string joinedOver(std::size_t count, const char* separator, const auto& textOf) {
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < count; ++i) {
        if (std::string text = textOf(i); !text.empty()) {
            texts.push_back(std::move(text));
        }
    }
    return fmt::format("{}", fmt::join(texts, separator));
}

std::vector<std::size_t> substituteKey(const TableShape& shape, const ApplySpec& apply,
                                       const std::vector<std::string>& key) {
    std::vector<std::size_t> columns;
    if (const std::optional<std::size_t> originColumn = placeOf(shape.columns(), apply.originColumn);
        originColumn && !placeOf(key, apply.originColumn)) {
        columns.push_back(*originColumn);
    }
    for (const std::string& name : key) {
        const std::optional<std::size_t> column = placeOf(shape.columns(), name);
        columns.push_back(column ? *column : throw Error(notices::keyNotLogged(shape.name(), name)));
    }
    return columns;
}

} // namespace

TableSql::TableSql(Connection& connection, const TableShape& shape, const ApplySpec& apply, const std::string& origin,
                   const TableOwners& owners)
    : m_table(sqlNameOf(shape.traits().schema, shape.name())) {
    m_oid = relationNamed(connection, m_table);
    if (m_oid == 0) {
        throw Error(notices::tableMissing(shape.name()));
    }
    const std::string query = std::string(withParts) + R"(
        SELECT relkind = 'p', row_security_active(c.oid),
            EXISTS (SELECT FROM parts JOIN pg_trigger ON tgrelid = part WHERE tgenabled IN ('A', 'R')
                    AND tgname <> '_redoweave_written')
            OR EXISTS (SELECT FROM pg_rewrite WHERE ev_class = c.oid AND ev_enabled IN ('A', 'R'))
        FROM pg_class c WHERE oid = ANY ($1))";
    const ResultRow table = connection.cached(query, {fmt::format("{{{}}}", m_oid)}).first();
    m_rows = (table.flag(0) ? "" : "ONLY ") + m_table;
    m_secured = table.flag(1);
    m_hasEffects = table.flag(2);

    const std::vector<std::string> names = mapEach(shape.columns(), [&](const std::string& name) {
        const std::string alias = owners.nameOf(origin, name);
        return clipped(contains(shape.columns(), alias) ? name : alias);
    });
    findColumns(connection, shape, apply, names);
    for (ColumnInfo& column : m_columns) {
        column.type.rules.takesDigits =
            owners.created && !shape.isNative() && !chosenTypeOf(apply, shape.name(), column.name);
    }
    findKey(connection, shape, apply);
}

void TableSql::findColumns(Connection& connection, const TableShape& shape, const ApplySpec& apply,
                           const std::vector<std::string>& names) {
    TypeCache types(connection);
    std::vector<ColumnInfo> own;
    for (const ResultRow& row : connection.cached(R"(
        SELECT attname, atttypid, atttypmod, t.typtype = 'd', attidentity = 'a', format_type(atttypid, atttypmod),
            attnum
        FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
        WHERE attrelid = $1 AND attnum > 0 AND attgenerated = '' ORDER BY attnum)",
                                                  {std::to_string(m_oid)})) {
        own.push_back({row.text(0), sql::quoted(row.view(0)), row.text(5),
                       types.baseOf(row.oid(1), static_cast<int>(row.integer(2))), row.flag(3), row.flag(4),
                       row.integer(6)});
    }
    std::vector<std::string> ownNames = mapEach(own, &ColumnInfo::name);
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::optional<std::size_t> place = placeOf(ownNames, names[i]);
        if (!place) {
            throw Error(notices::columnMissing(shape.name(), shape.columns()[i]));
        }
        m_columns.push_back(own[*place]);
        m_columns.back().type.rules.reading =
            chosenTypeOf(apply, shape.name(), shape.columns()[i]).value_or(ChosenType()).reading;
        own.erase(own.begin() + static_cast<std::ptrdiff_t>(*place));
        ownNames.erase(ownNames.begin() + static_cast<std::ptrdiff_t>(*place));
    }
    m_columns.insert(m_columns.end(), own.begin(), own.end());
}

void TableSql::findKey(Connection& connection, const TableShape& shape, const ApplySpec& apply) {
    std::optional<std::vector<std::size_t>> key = shape.traits().partial ? std::nullopt : std::optional(shape.key());
    for (const auto& [table, columns] : apply.keys) {
        key = sql::sameName(table, shape.name()) ? substituteKey(shape, apply, columns) : key;
    }
    m_unique.resize(count());
    m_unchecked.resize(count());
    const std::string query = std::string(withParts) + R"(
        SELECT indimmediate, indexprs IS NULL AND indpred IS NULL AND indisunique AND indisvalid, indnkeyatts,
            (SELECT ' ' || string_agg(r.attnum::text, ' ') || ' ' FROM pg_attribute r JOIN pg_attribute p USING (attname)
             WHERE r.attrelid = root AND p.attrelid = part AND p.attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1])),
            nullif(part, root), CASE WHEN NOT indimmediate THEN coalesce(pg_get_partition_constraintdef(part), 'true') END
        FROM parts JOIN pg_index ON indrelid = part
        WHERE (indisunique OR indisexclusion) AND (part = root OR NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = indexrelid))
        ORDER BY NOT indisprimary, indnkeyatts)";
    for (const ResultRow& row : connection.cached(query, {fmt::format("{{{}}}", m_oid)})) {
        std::vector<std::size_t> unique;
        for (std::size_t i = 0; i < shape.columns().size(); ++i) {
            if (row.view(3).find(fmt::format(" {} ", m_columns[i].number)) != std::string_view::npos) {
                unique.push_back(i);
            }
        }
        const bool plain = row.flag(1) && unique.size() == static_cast<std::size_t>(row.integer(2));
        if (!row.isNull(4)) { // A partition's own unique index is no key of the table, but orders changes as one does.
            m_unique.assign(count(), true);
            if (plain && !row.flag(0)) {
                m_unchecked.assign(count(), true); // An update of other columns may move a row into the partition.
                m_deferrables.emplace_back(std::move(unique), row.oid(4), row.text(5));
            }
            continue;
        }
        key = plain && !key ? unique : key; // A user's LCR takes the first unique index that it covers.
        const bool servesKey =
            plain && row.flag(0) && std::ranges::all_of(unique, [&](std::size_t i) { return contains(*key, i); });
        for (std::size_t i = 0; i < count() && !(servesKey && !m_keyEnforced); ++i) {
            const bool listed = contains(unique, i);
            m_unique[i] = m_unique[i] || listed || !plain;
            m_unchecked[i] = m_unchecked[i] || (listed && plain && !row.flag(0));
        }
        m_keyEnforced = m_keyEnforced || servesKey;
        if (plain) {
            m_uniques.push_back(std::move(unique));
        }
    }
    TableTraits traits = shape.traits();
    traits.forms.resize(shape.columns().size());
    for (std::size_t i = 0; i < traits.forms.size(); ++i) {
        traits.forms[i] = m_columns[i].type.rules.kind == TypeKind::Decimal ? ValueForm::Decimal : traits.forms[i];
    }
    m_shape = {shape.name(), shape.columns(), key.value_or(std::vector<std::size_t>()), {}, false, std::move(traits)};
}

std::map<Oid, std::string> TableSql::versionsOf(Connection& connection, const std::vector<Oid>& tables) {
    std::map<Oid, std::string> versions;
    const std::string query = std::string(withParts) + R"(
        SELECT root, concat_ws(' ', (SELECT xmin FROM pg_class WHERE oid = root),
            (SELECT sum(xmin::text::int8) FROM pg_attribute WHERE attrelid = root),
            (SELECT sum(xmin::text::int8) FROM pg_rewrite WHERE ev_class = root),
            sum((SELECT sum(xmin::text::int8) FROM pg_index WHERE indrelid = part)),
            sum((SELECT sum(xmin::text::int8) FROM pg_trigger WHERE tgrelid = part)))
        FROM parts GROUP BY root)";
    for (const ResultRow& row : connection.cached(query, {fmt::format("{{{}}}", fmt::join(tables, ","))})) {
        versions[row.oid(0)] = row.text(1);
    }
    return versions;
}

std::string TableSql::value(std::size_t column, bool old, bool full) const {
    const BaseType& type = m_columns[column].type;
    return fmt::format("CAST(v.p{} AS {})", old ? column : count() + column,
                       full || type.rules.reading.rounded ? type.fullName : type.name);
}

std::string TableSql::shapeColumns(const char* prefix) const {
    return joinedOver(m_shape.columns().size(), ", ", [&](std::size_t i) { return prefix + m_columns[i].quoted; });
}

std::string TableSql::equality(std::size_t column) const {
    const ColumnInfo& known = m_columns[column];
    return fmt::format("t.{}{} {} {}", known.quoted, known.domain ? "::" + known.type.name : "", known.type.equals,
                       value(column, true));
}

std::string TableSql::condition(const Uses& uses) const {
    const std::string terms = joinedOver(uses.size(), " AND ", [&](std::size_t i) -> std::string {
        const TypeKind kind = m_columns[i].type.rules.kind;
        if (has(uses, i, ByNull)) {
            // IS NULL would also hold for a composite value whose fields are all NULL.
            return "t." + m_columns[i].quoted + " IS NOT DISTINCT FROM NULL";
        }
        const bool loose = kind == TypeKind::Float4 || kind == TypeKind::Float8 || kind == TypeKind::Decimal;
        const std::string byText =
            fmt::format(R"(t.{}::text = {}::text COLLATE "C")", m_columns[i].quoted, value(i, true, true));
        if (has(uses, i, ByKey)) {
            return equality(i);
        }
        return !has(uses, i, ByValue)                                        ? ""
               : kind == TypeKind::Other || (loose && has(uses, i, Exactly)) ? byText
                                                                             : equality(i);
    });
    return terms.empty() ? "true" : terms;
}

bool TableSql::findsOneRow(const Uses& uses) const {
    return m_keyEnforced && std::ranges::any_of(uses, [](char use) { return (use & ByKey) != 0; });
}

std::string TableSql::clashCondition(const Uses& uses) const {
    const auto sameIn = [&](const std::vector<std::size_t>& unique) {
        return std::ranges::all_of(unique, [&](std::size_t i) { return has(uses, i, ByValue); })
                   ? joinedOver(unique.size(), " AND ", [&](std::size_t i) { return equality(unique[i]); })
                   : "false";
    };
    std::string any = "false";
    for (const std::vector<std::size_t>& unique : m_uniques) {
        any += " OR " + sameIn(unique);
    }
    for (const auto& [unique, partition, bound] : m_deferrables) {
        const std::string row = joinedOver(count(), ", ", [&](std::size_t i) {
            return fmt::format("CAST({} AS {}) AS {}", has(uses, i, ByValue) ? value(i, true) : "NULL",
                               m_columns[i].declared, m_columns[i].quoted);
        });
        any += fmt::format(
            " OR {} AND t.tableoid IN (SELECT relid FROM pg_partition_tree({})) AND (SELECT {} FROM (SELECT {}) r)",
            sameIn(unique), partition, bound, row);
    }
    return any;
}

std::string TableSql::textOf(Verb verb, const Uses& uses, Scope scope, const std::string& source) const {
    const auto assigned = [&](std::size_t i) { return i < uses.size() && has(uses, i, Assigned); };
    const auto list = [&](const auto& textOf) { return joinedOver(count(), ", ", textOf); };
    const std::string names = list([&](std::size_t i) { return assigned(i) ? m_columns[i].quoted : ""; });
    const std::string values = list([&](std::size_t i) { return assigned(i) ? value(i, false) : ""; });
    const std::string updated = list([&](std::size_t i) {
        return fmt::format("{} AS c{}", assigned(i) ? value(i, false) : "t." + m_columns[i].quoted, i);
    });
    const std::string where =
        scope != Scope::OnlyOne
            ? condition(uses)
            : fmt::format("(t.tableoid, t.ctid) = (SELECT t.tableoid, t.ctid FROM {} t WHERE {} LIMIT 1)", m_rows,
                          condition(uses));
    const std::string remove = fmt::format("DELETE FROM {} t USING {} WHERE {}", m_rows, source, where);
    std::string insert =
        fmt::format("INSERT INTO {}({}) OVERRIDING SYSTEM VALUE SELECT {} FROM {}", m_table, names, values, source);
    const auto counted = [&](const std::string& change) {
        return scope != Scope::Set || findsOneRow(uses)
                   ? change
                   : fmt::format("WITH done AS ({} RETURNING v.n) SELECT count(*), count(DISTINCT n) FROM done",
                                 change);
    };
    switch (verb) {
    case Verb::Insert:
        return insert;
    case Verb::InsertAbsent:
        return fmt::format("{} WHERE NOT EXISTS (SELECT FROM {} t WHERE {})", insert, m_rows, where);
    case Verb::Update:
        return counted(
            fmt::format("UPDATE {} t SET ({}) = ROW({}) FROM {} WHERE {}", m_rows, names, values, source, where));
    case Verb::Delete:
        return counted(remove);
    case Verb::DeleteReturning:
        return remove + " RETURNING " + updated;
    case Verb::Hash:
        return fmt::format("SELECT md5(ROW({})::text) FROM {}",
                           list([&](std::size_t i) { return assigned(i) ? value(i, false, true) : ""; }), source);
    default:
        return fmt::format("SELECT {} FROM {} t, {} WHERE {}", shapeColumns("t."), m_rows, source,
                           verb == Verb::Fetch ? where + " LIMIT 2" : clashCondition(uses));
    }
}

const TableSql::Statement& TableSql::statement(Verb verb, const Uses& uses, Scope scope) {
    const std::string name = uses + static_cast<char>(verb) + static_cast<char>(scope);
    if (const auto found = m_statements.find(name); found != m_statements.end()) {
        return found->second;
    }
    Statement made;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        if (has(uses, i, ByKey | ByValue)) {
            made.slots.push_back(i);
        }
        if (has(uses, i, Assigned) && verb != Verb::Delete) {
            made.slots.push_back(count() + i);
        }
    }
    const auto each = [&](const char* pattern) {
        return joinedOver(made.slots.size(), ", ",
                          [&](std::size_t i) { return fmt::format(fmt::runtime(pattern), i + 1, made.slots[i]); });
    };
    // In a select list, arrays are unnested as they are read. In FROM, each would be stored first.
    const std::string source = scope != Scope::Set
                                   ? each("${0}::text AS p{1}")
                                   : each("unnest(${0}::text[]) AS p{1}") +
                                         (findsOneRow(uses) ? "" : ", generate_subscripts($1::text[], 1) AS n");
    made.text = textOf(verb, uses, scope, fmt::format("(SELECT {}) v", source));
    if (m_statements.size() >= statementsKept) {
        m_statements.clear();
    }
    return m_statements[name] = std::move(made);
}

std::string TableSql::copy() const {
    return fmt::format("COPY {}({}) FROM STDIN", m_table, shapeColumns(""));
}

std::string TableSql::hashes() const {
    const std::vector<std::size_t>& key = m_shape.key();
    return fmt::format("SELECT md5(ROW({})::text) FROM {} WHERE {}", shapeColumns(""), m_rows,
                       key.empty() ? "true" : joinedOver(key.size(), " OR ", [&](std::size_t i) {
                           return m_columns[key[i]].quoted + " IS NULL";
                       }));
}

} // namespace redoweave::postgres
