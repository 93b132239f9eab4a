#include "engine/backends/postgres/target/PostgresReader.h"

#include "engine/backends/postgres/Notices.h"
#include "engine/backends/postgres/PostgresInspector.h"
#include "engine/backends/postgres/RowReading.h"
#include "engine/backends/postgres/target/Bookkeeping.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/backends/postgres/target/UnquotedNames.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

/// SQLite spells values otherwise than the server prints them, and asking the server about each would take long.
std::optional<Coercion> shortcutFor(const BaseType& type) {
    const ValueRules& rules = type.rules;
    if ((rules.kind >= TypeKind::Date && rules.kind <= TypeKind::TimestampTz) || rules.subkind == Subkind::TimeOfDay ||
        rules.subkind == Subkind::Interval) {
        constexpr std::array byUnit{Coercion::Moment, Coercion::Seconds, Coercion::Milliseconds, Coercion::Microseconds,
                                    Coercion::JulianDays};
        const bool rounds = rules.reading.rounded && rules.reading.unit == Unit::None;
        return rounds ? Coercion::RoundedMoment : byUnit.at(static_cast<std::size_t>(rules.reading.unit));
    }
    return rules.subkind == Subkind::Uuid ? std::optional(Coercion::Uuid)
           : type.name == "jsonb"         ? std::optional(Coercion::Json)
                                          : std::nullopt;
}

Coercion coercionOf(const BaseType& type, const TableShape& table, std::size_t column) {
    const std::vector<ValueForm>& forms = table.traits().forms;
    if (const std::optional<Coercion> shortcut = table.isNative() ? std::nullopt : shortcutFor(type)) {
        return *shortcut;
    }
    if (type.rules.reading.rounded) {
        return Coercion::Parsed;
    }
    switch (type.rules.kind) {
    case TypeKind::Boolean:
    case TypeKind::Integer:
        return Coercion::Integer;
    case TypeKind::Float4:
        return Coercion::Float4;
    case TypeKind::Float8:
        return Coercion::Float8;
    case TypeKind::Decimal:
        // From one numeric column to another that sets no scale, a value keeps its trailing zeros.
        return !type.rules.places && column < forms.size() && forms[column] == ValueForm::Decimal ? Coercion::Parsed
                                                                                                  : Coercion::Decimal;
    case TypeKind::Bytes:
        return Coercion::Bytes;
    case TypeKind::Text:
        return type.name == "bpchar" ? Coercion::Parsed : Coercion::Text; // char(n) pads.
    default:
        return Coercion::Parsed;
    }
}

/// Matches by case, since in PostgreSQL names that differ in case are different columns.
std::size_t exactIndexOf(const TableShape& table, const std::string& column) {
    const std::vector<std::string>& names = table.columns();
    return static_cast<std::size_t>(std::ranges::find(names, column) - names.begin());
}

} // namespace

PostgresReader::PostgresReader(const std::string& address, ApplySpec apply, Interrupt interrupt)
    : m_someoneWaits(PostgresInspector().lockWaitCheck(address, interrupt)),
      m_connection(address, std::move(interrupt)), m_apply(std::move(apply)) {
    // With row security off, a policy that would hide rows is an error.
    m_connection.script("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ; SET LOCAL row_security = off");
    m_applyState = Bookkeeping(m_connection, m_apply.name).read();
}

TableOwners PostgresReader::recordOf(const TableShape& table) {
    if (m_applyState.progress.empty()) {
        return {};
    }
    return Bookkeeping(m_connection).ownersOf(sqlNameOf(table.traits().schema, metShape(m_connection, table).name()));
}

std::vector<TargetReader::TableOwner> PostgresReader::ownersOf(const TableShape& table) {
    return mapEach(recordOf(table).sources, [](const TableOwners::TableSource& source) {
        return TableOwner{source.origin, source.capture, source.originName};
    });
}

const TableSql& PostgresReader::sqlFor(const TableShape& table, const std::string& origin) {
    const auto known = m_tables.find({table.id(), origin});
    return known != m_tables.end() ? known->second
                                   : m_tables
                                         .try_emplace({table.id(), origin}, m_connection, metShape(m_connection, table),
                                                      m_apply, origin, recordOf(table))
                                         .first->second;
}

TargetReader::Layout PostgresReader::layoutOf(const TableShape& table, const std::string& origin) {
    const TableSql& sql = sqlFor(table, origin);
    Layout layout{sql.shape().key()};
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
        layout.coercions.push_back(coercionOf(sql.columns()[i].type, table, i));
    }
    return layout;
}

bool PostgresReader::hasColumn(const TableShape& table, const std::string& column) {
    const std::string query = "SELECT FROM pg_attribute WHERE attrelid = to_regclass($1) AND attname = $2::name";
    return !m_connection.cached(query, {sqlNameOf(table.traits().schema, table.name()), column}).empty();
}

std::optional<std::string> PostgresReader::originCondition(const TableShape& table, const std::string& origin) {
    const std::optional<std::size_t> originColumn =
        m_apply.originColumn.empty() ? std::nullopt : sql::indexIn(table.columns(), m_apply.originColumn);
    return originColumn ? std::optional(sqlFor(table, origin).columns()[*originColumn].quoted + " = " + literal(origin))
                        : std::nullopt;
}

std::optional<std::int64_t> PostgresReader::keyAfter(const TableShape& table, const std::string& origin,
                                                     const KeyRange& range, std::uint64_t rows) {
    const TableSql& sql = sqlFor(table, origin);
    const TableSql::ColumnInfo& column = sql.columns()[exactIndexOf(table, range.column)];
    const std::optional<std::string> ofOrigin = originCondition(table, origin);
    const QueryResult indexes = m_connection.cached(R"(
        SELECT FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[$3::int]
        WHERE indrelid = $1 AND attname = $2::name AND indisunique AND indisvalid AND indpred IS NULL)",
                                                    {std::to_string(sql.oid()), column.name, ofOrigin ? "1" : "0"});
    if (column.type.rules.kind != TypeKind::Integer || indexes.empty()) {
        return std::nullopt;
    }
    const QueryResult key = m_connection.run(
        fmt::format("SELECT {0} FROM {1} WHERE {2} AND {0} > $1::bigint ORDER BY {0} LIMIT 1 OFFSET {3}", column.quoted,
                    sql.rows(), ofOrigin.value_or("true"), rows),
        {std::to_string(range.from.value_or(INT64_MIN))});
    return key.empty() ? std::nullopt : std::optional(key.first().integer(0));
}

ChunkPtr PostgresReader::errorChunk(std::uint64_t number, std::uint64_t index) {
    return Bookkeeping(m_connection).errorChunk(number, index);
}

/// parsed() needs a transaction, and a read-committed one holds no snapshot between its statements.
void PostgresReader::release() {
    m_connection.script("COMMIT");
    m_connection.script("BEGIN READ ONLY ISOLATION LEVEL READ COMMITTED");
}

void PostgresReader::scan(const TableShape& table, const std::string& origin, const KeyRange& range,
                          const std::function<void(const Row&)>& visit) {
    const TableSql& sql = sqlFor(table, origin);
    std::vector<std::string> names;
    std::vector<TypeKind> kinds;
    std::string condition = originCondition(table, origin).value_or("true");
    if (!range.isWhole()) {
        condition += " AND " + range.condition(sql.columns()[exactIndexOf(table, range.column)].quoted);
    }
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
        names.push_back(sql.columns()[i].quoted);
        kinds.push_back(sql.columns()[i].type.rules.kind);
    }
    Row row;
    readQuery(m_connection, fmt::format("SELECT {} FROM {} WHERE {}", fmt::join(names, ", "), sql.rows(), condition),
              kinds, row, [&](std::size_t /*length*/) {
                  visit(row);
                  return true;
              });
    // A table that has been truncated or rewritten since the snapshot seems empty in it.
    const std::string rewritten = "SELECT FROM pg_class WHERE (oid = $1::oid OR pg_partition_root(oid) = $1::oid) "
                                  "AND relkind = 'r' AND relfilenode <> pg_relation_filenode(oid)";
    if (!m_connection.cached(rewritten, {std::to_string(sql.oid())}).empty()) {
        throw Error(notices::schemaMoving(m_connection.identity()));
    }
}

StoredRow PostgresReader::parsed(const TableShape& table, const std::string& origin, const StoredRow& row) {
    const TableSql& sql = sqlFor(table, origin);
    Row values = row.values();
    std::vector<std::size_t> columns;
    std::vector<std::string> casts;
    Parameters texts;
    for (std::size_t i = 0; i < values.size(); ++i) {
        const BaseType& type = sql.columns()[i].type;
        if (std::string text;
            coercionOf(type, table, i) >= Coercion::Parsed && appendText(type.rules, values[i], text)) {
            columns.push_back(i);
            casts.push_back(fmt::format("CAST(${}::text AS {})", columns.size(), type.fullName));
            texts.emplace_back(std::move(text));
        }
    }
    if (columns.empty()) {
        return row;
    }
    try {
        const ResultRow record = m_connection.attempt(fmt::format("SELECT {}", fmt::join(casts, ", ")), texts).first();
        std::vector<std::string> bytes(columns.size());
        for (std::size_t i = 0; i < columns.size(); ++i) {
            values[columns[i]] =
                valueOf(sql.columns()[columns[i]].type.rules.kind, record.view(static_cast<int>(i)), bytes[i]);
        }
        return StoredRow(values);
    } catch (const Error& error) {
        if (error.notice().nature() == Nature::Transient || !m_connection.inTransaction()) {
            throw;
        }
        return row; // No row that the target has can equal one that it refuses.
    }
}

} // namespace redoweave::postgres
