#include "engine/backends/postgres/target/TableDdl.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/TypeCache.h"
#include "engine/backends/postgres/Widening.h"
#include "engine/backends/postgres/target/DependentViews.h"
#include "engine/backends/postgres/target/LongValueIndexes.h"
#include "engine/backends/postgres/target/NativeTypes.h"
#include "engine/backends/postgres/target/SqliteDefinitions.h"
#include "engine/base/ScratchDatabase.h"
#include "engine/base/SqlText.h"
#include "engine/model/ValueText.h"
#include "engine/spi/dialect/ColumnFallback.h"
#include "engine/spi/dialect/ParsableTable.h"
#include "engine/spi/dialect/UniqueKeys.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

using NativeKind = NativeObject::Kind;

} // namespace

void TableDdl::alter(const std::string& action) {
    m_connection.run("ALTER TABLE " + m_table + " " + action);
}

bool TableDdl::tryAlter(const std::string& action) {
    return m_connection.tryRun("ALTER TABLE " + m_table + " " + action);
}

bool TableDdl::isTaken(const std::string& name) {
    return !m_connection.cached("SELECT to_regclass($1)", {quotedName(m_object.schema, name)}).first().isNull(0);
}

std::string TableDdl::typeOf(const Column& column) {
    if (const std::optional<ChosenType> chosen = chosenTypeOf(m_apply, m_object.table, column.name)) {
        return resolvedType(m_connection, chosen->type);
    }
    if (!column.native) {
        std::string type = m_nativeTypes && !column.generated ? nativeTypeFor(m_connection, column.type) : "";
        if (const std::optional<StoredRow> constant = type.empty() ? std::nullopt : constantOf(column)) {
            type = nativeTypeHolding(type, constant->values().front());
        }
        if (const std::optional<StoredRow> constant = column.type.empty() ? constantOf(column) : std::nullopt;
            constant && constant->values().front().type == ValueType::Integer) {
            return "bigint";
        }
        return type.empty() ? typeForDeclared(column.type) : type;
    }
    m_prerequisites.ensure(*column.native);
    return column.native->type + (column.native->collation.empty() ? "" : " COLLATE " + column.native->collation);
}

std::string TableDdl::clauseOf(const GeneratedColumn& column) {
    return fmt::format("{} {} GENERATED ALWAYS AS ({}) {}", sql::quoted(column.name),
                       typeOf({.name = column.name, .native = column.native}), column.native.defaultSql,
                       column.stored || m_connection.version() < 180000 ? "STORED" : "VIRTUAL");
}

/// Such a column holds nothing that the others do not, and a cut-over adds it once it has carried the function.
bool TableDdl::lacksFunctionFor(const GeneratedColumn& column, const std::vector<std::string>& elements) {
    const std::string clause = clauseOf(column);
    try {
        m_connection.atomically([&] {
            m_connection.run(fmt::format("CREATE TABLE {}({}, {})", m_table, fmt::join(elements, ", "), clause));
            m_connection.run("DROP TABLE " + m_table);
        });
        return false;
    } catch (const Error& error) {
        return isForMissingFunction(error) ? true : throw error;
    }
}

void TableDdl::createTable() {
    m_prerequisites.ensureSchema(m_object.schema);
    const NativeObject native = m_object.native.value_or(NativeObject());
    std::vector<std::string> elements;
    for (const Column& column : m_object.columns) {
        if (!column.generated) {
            elements.push_back(sql::quoted(column.name) + " " + typeOf(column) + (column.notNull ? " NOT NULL" : ""));
        }
    }
    for (const GeneratedColumn& column : native.generated) {
        if (lacksFunctionFor(column, elements)) {
            continue;
        }
        elements.insert(elements.begin() + static_cast<std::ptrdiff_t>(std::min(column.position, elements.size())),
                        clauseOf(column));
    }
    appendAll(elements,
              mapEach(uniquesOf(m_object), [](const auto& unique) { return "UNIQUE (" + quotedList(unique) + ")"; }));
    m_connection.run(fmt::format("CREATE TABLE {}({}){}", m_table, fmt::join(elements, ", "),
                                 native.definition.empty() ? "" : " PARTITION BY " + native.definition));
    addKeyIfNone();
    for (const Column& column : m_object.columns) {
        setDefault(column);
    }
    followPartitions({});
}

void TableDdl::addKeyIfNone() {
    const std::optional<NativeObject>& native = m_object.native;
    if (m_object.key.empty() || !allStored(m_object, m_object.key) || (native && native->keyName.empty()) ||
        !m_connection.run("SELECT FROM pg_index WHERE indrelid = $1::regclass AND indisprimary", {m_table}).empty()) {
        return;
    }
    const bool named = native && m_object.originName.empty() && !isTaken(native->keyName);
    alter(fmt::format("ADD {}PRIMARY KEY ({}) {}", named ? "CONSTRAINT " + sql::quoted(native->keyName) + " " : "",
                      quotedList(m_object.key), native ? native->keyTiming : ""));
}

/// Every row arrives with all its values, so a default that needs a function which the target lacks can be left out.
void TableDdl::setDefault(const Column& column) {
    const std::string action = "ALTER " + sql::quoted(column.name);
    if (column.generated) {
        return;
    }
    if (column.native && !column.native->identity.empty()) {
        tryAlter(action + " ADD " + column.native->identity);
    } else if (column.native && !column.native->defaultSql.empty()) {
        tryAlter(action + " SET DEFAULT " + column.native->defaultSql);
        if (!column.native->sequence.empty() && m_object.originName.empty()) {
            m_connection.tryRun(fmt::format("ALTER SEQUENCE {} OWNED BY {}.{}", column.native->sequence, m_table,
                                            sql::quoted(column.name)));
        }
    } else if (!column.native && m_object.key == std::vector{column.name} && sql::sameName(column.type, "INTEGER")) {
        tryAlter(action + " ADD GENERATED BY DEFAULT AS IDENTITY");
    } else if (const std::optional<StoredRow> constant = column.native ? std::nullopt : constantOf(column)) {
        runsWithout(notices::valueUnfit, [&] { tryAlter(action + " SET DEFAULT " + literalOf(column, *constant)); });
    }
}

std::string TableDdl::fillOf(const Column& column) {
    const std::optional<ChosenType> chosen = chosenTypeOf(m_apply, m_object.table, column.name);
    if (column.native && !chosen) {
        return column.native->fill ? literal(*column.native->fill) : "NULL";
    }
    const StoredRow fill =
        column.native ? constantOf(column).value_or(StoredRow(Row(1))) : fallbackOf(m_object, column);
    return fill.values().front() == Value() ? "NULL" : literalOf(column, fill);
}

std::string TableDdl::literalOf(const Column& column, const StoredRow& constant) {
    const std::optional<ChosenType> chosen = chosenTypeOf(m_apply, m_object.table, column.name);
    const std::string type = typeOf(column);
    const ResultRow found = m_connection.run("SELECT $1::regtype::oid", {type}).first();
    ValueRules rules = TypeCache(m_connection).baseOf(found.oid(0), -1).rules;
    rules.reading = chosen ? chosen->reading : Reading();
    std::string text;
    if (const Value& value = constant.values().front(); !appendText(rules, value, text)) {
        throw Error(notices::valueUnfit(m_object.table, "DEFAULT", column.name, briefText(value), type));
    }
    return literal(text);
}

void TableDdl::addColumn(const Column& column, bool shared) {
    if (column.generated) {
        return;
    }
    const std::string name = sql::quoted(column.name);
    alter(fmt::format("ADD {} {} DEFAULT {}", name, typeOf(column), fillOf(column)));
    alter("ALTER " + name + " DROP DEFAULT");
    if (column.notNull && !shared) {
        tryAlter("ALTER " + name + " SET NOT NULL");
    }
    setDefault(column);
}

void TableDdl::followGenerated(const GeneratedColumn* old, const GeneratedColumn& column) {
    if (old == nullptr && !hasColumn(column.name)) {
        alter("ADD " + clauseOf(column));
    }
    if (old == nullptr ||
        (old->native.defaultSql == column.native.defaultSql && old->native.type == column.native.type)) {
        return;
    }
    const QueryResult indexes = m_connection.run(R"(
        SELECT DISTINCT coalesce('ALTER TABLE ' || $1::text || ' ADD CONSTRAINT ' || quote_ident(c.conname) || ' ' ||
            pg_get_constraintdef(c.oid), pg_get_indexdef(i.indexrelid))
        FROM pg_attribute a JOIN pg_depend d ON d.refobjid = a.attrelid AND d.refobjsubid = a.attnum
            LEFT JOIN pg_index i ON d.classid = 'pg_class'::regclass AND i.indexrelid = d.objid
            LEFT JOIN pg_constraint c ON d.classid = 'pg_constraint'::regclass AND c.oid = d.objid AND c.contype IN ('u', 'c')
        WHERE a.attrelid = $1::text::regclass AND a.attname = $2 AND (i.indexrelid IS NOT NULL OR c.oid IS NOT NULL))",
                                                 {m_table, clipped(column.name)});
    withViewsDropped(m_connection, m_table, column.name,
                     [&] { alter("DROP IF EXISTS " + sql::quoted(column.name) + ", ADD " + clauseOf(column)); });
    for (const ResultRow& index : indexes) {
        m_connection.tryRun(index.text(0));
    }
}

std::string TableDdl::heldTypeOf(const std::string& column) {
    const QueryResult found = m_connection.cached("SELECT format_type(atttypid, atttypmod) FROM pg_attribute "
                                                  "WHERE attrelid = $1::text::regclass AND attname = $2 AND attnum > 0",
                                                  {m_table, clipped(column)});
    return found.empty() ? "" : found.first().text(0);
}

/// Converts through text, which loses no digit, unless the new type is simply wider. A boolean becomes the 0 or 1 that
/// it was at the origin, and a whole real number keeps its decimal point.
void TableDdl::retype(const std::string& column, const std::string& type) {
    const std::string name = sql::quoted(column);
    const std::string held = heldTypeOf(column);
    if (held == type) {
        return;
    }
    if (widens(held, type) && held != "real") {
        withViewsDropped(m_connection, m_table, column, [&] {
            if (!widens(type, "numeric")) {
                alter("ALTER " + name + " DROP IDENTITY IF EXISTS");
            }
            alter("ALTER " + name + " TYPE " + type);
        });
        return;
    }
    tryAlter("ALTER " + name + " DROP DEFAULT");
    const std::string text = held == "boolean" ? name + "::int::text"
                             : held == "double precision" && (type == "text" || type == "bytea") && !m_object.native
                                 ? fmt::format(R"(regexp_replace({}::text, '^(-?\d+)$', '\1.0'))", name)
                                 : name + "::text";
    const std::string value =
        type == "bytea" && !m_object.native ? "convert_to(" + text + ", 'UTF8')" : text + "::" + type;
    withViewsDropped(m_connection, m_table, column,
                     [&] { alter(fmt::format("ALTER {} TYPE {} USING {}", name, type, value)); });
}

void TableDdl::followPartitions(const std::vector<Partition>& before) {
    if (!m_object.native || m_object.native->definition.empty() ||
        m_connection.run("SELECT FROM pg_partitioned_table WHERE partrelid = $1::regclass", {m_table}).empty()) {
        return;
    }
    const std::vector<Partition>& after = m_object.native->partitions;
    const auto find = [](const std::vector<Partition>& partitions, std::uint64_t id) {
        return std::ranges::find_if(partitions, [&](const Partition& each) { return each.id == id; });
    };
    const auto nameOf = [](const Partition& partition) { return quotedName(partition.schema, partition.name); };
    const auto isOurs = [&](const Partition& partition) {
        const std::string query = "SELECT WHERE pg_partition_root(to_regclass($1)) = $2::regclass";
        return !m_connection.run(query, {nameOf(partition), m_table}).empty();
    };
    for (auto old = before.rbegin(); old != before.rend(); ++old) {
        const auto now = find(after, old->id);
        if (!isOurs(*old)) {
            continue;
        }
        // A partition that still has rows is not dropped: they are another origin's, or the rules have kept them here.
        if ((now == after.end() || now->bound != old->bound || now->parent != old->parent) &&
            m_connection.run("SELECT FROM " + nameOf(*old) + " LIMIT 1").empty()) {
            m_connection.run("DROP TABLE " + nameOf(*old));
        } else if (now != after.end() && now->name != old->name) {
            m_connection.run("ALTER TABLE " + nameOf(*old) + " RENAME TO " + sql::quoted(now->name));
        }
    }
    for (const Partition& partition : after) {
        const auto parent = find(after, partition.parent);
        if (const auto old = find(before, partition.id); isOurs(partition) || (old != before.end() && isOurs(*old))) {
            continue;
        }
        m_prerequisites.ensureSchema(partition.schema);
        // A table that was attached at the origin is still here under its name.
        const std::string name = relationNamed(m_connection, nameOf(partition)) == 0
                                     ? nameOf(partition)
                                     : quotedName(partition.schema, shortened(partition.name + "_partition"));
        m_connection.tryRun(fmt::format(
            "CREATE TABLE {} PARTITION OF {} {}{}", name, parent != after.end() ? nameOf(*parent) : m_table,
            partition.bound, partition.partitioning.empty() ? "" : " PARTITION BY " + partition.partitioning));
    }
}

/// Origins may use one name for indexes on different tables. The later one then gets its table's name added.
std::optional<std::string> TableDdl::findIndex() {
    const QueryResult found =
        m_connection.run(R"(
        SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) FROM pg_constraint
        WHERE conrelid = to_regclass($1) AND conname IN ($2, $3)
        UNION ALL SELECT 'DROP INDEX ' || indexrelid::regclass FROM pg_index JOIN pg_class c ON c.oid = indexrelid
        WHERE indrelid = to_regclass($1) AND relname IN ($2, $3))",
                         {m_table, shortened(m_object.name), shortened(m_object.name + "_" + m_object.table)});
    return found.empty() ? std::nullopt : std::optional(found.first().text(0));
}

void TableDdl::createSqliteIndex(const std::string& name) {
    PlainIndex index{name, sql::startsWithWords(m_object.sql, {"CREATE", "UNIQUE"})};
    std::vector<std::string> terms;
    for (const auto& [column, descends] : termsOf(m_object)) {
        index.columns.push_back(column);
        terms.push_back(sql::quoted(column) + (descends ? " DESC" : ""));
    }
    if (terms.empty()) {
        return;
    }
    try {
        m_connection.attempt(fmt::format("CREATE {}INDEX {} ON {} ({})", index.unique ? "UNIQUE " : "",
                                         sql::quoted(name), m_table, fmt::join(terms, ", ")),
                             {}, false);
    } catch (const Error& error) {
        if (stateOf(error) != "54000") { // A value is too long for a B-tree.
            throw;
        }
        const auto lengthOf = [&](const std::string& column) {
            return m_connection.run(fmt::format("SELECT max(pg_column_size({})) FROM {}", sql::quoted(column), m_table))
                .first()
                .integer(0);
        };
        createHashedIndex(m_connection, m_table, index, std::ranges::max(index.columns, {}, lengthOf));
    }
}

void TableDdl::createIndex() {
    if (findIndex()) {
        return;
    }
    const bool check = m_object.native && m_object.native->definition.starts_with("CHECK");
    const std::string name =
        shortened(!check && isTaken(shortened(m_object.name)) ? m_object.name + "_" + m_object.table : m_object.name);
    if (!m_object.native) {
        createSqliteIndex(name);
        return;
    }
    const std::string& terms = m_object.native->definition;
    if (check) {
        tryAlter("ADD CONSTRAINT " + sql::quoted(name) + " " + terms); // The origin has checked the rows.
        return;
    }
    const bool unique = m_object.native->kind == NativeKind::UniqueIndex;
    const std::string statement =
        m_object.native->kind == NativeKind::Constraint
            ? fmt::format("ALTER TABLE {} ADD CONSTRAINT {} {}", m_table, sql::quoted(name), terms)
            : fmt::format("CREATE {}INDEX {} ON {} {}", unique ? "UNIQUE " : "", sql::quoted(name), m_table, terms);
    try {
        m_connection.attempt(statement, {}, false);
    } catch (const Error& error) {
        // On a cycle, only the index would show that two nodes have given out one value.
        if (!isForMissingFunction(error) || (m_cyclic && m_object.native->kind != NativeKind::Index)) {
            throw;
        }
    }
}

void TableDdl::dropIndex() {
    if (const std::optional<std::string> statement = findIndex()) {
        m_connection.run(*statement);
    }
}

} // namespace redoweave::postgres
