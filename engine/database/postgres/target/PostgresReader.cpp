#include "engine/database/postgres/target/PostgresReader.h"

#include "engine/database/postgres/source/Snapshot.h"
#include "engine/database/postgres/target/Bookkeeping.h"
#include "engine/database/postgres/target/Mapping.h"
#include "engine/support/notices/Postgres.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

Keeping keepingOf(const BaseType& type, const TableShape& table, std::size_t column) {
    const std::vector<ValueForm>& forms = table.traits().forms;
    switch (type.rules.kind) {
    case Kind::Boolean:
    case Kind::Integer:
        return Keeping::Integer;
    case Kind::Float4:
        return Keeping::Float4;
    case Kind::Float8:
        return Keeping::Float8;
    case Kind::Decimal:
        // From one numeric column to another that sets no scale, a value keeps its trailing zeros.
        return !type.rules.places && column < forms.size() && forms[column] == ValueForm::Decimal ? Keeping::Parsed
                                                                                                  : Keeping::Decimal;
    case Kind::Bytes:
        return Keeping::Bytes;
    case Kind::Text:
        return type.name == "bpchar" ? Keeping::Parsed : Keeping::Text; // It pads.
    default:
        return Keeping::Parsed;
    }
}

} // namespace

PostgresReader::PostgresReader(const std::string& address, ApplySpec apply, Interrupt interrupt)
    : m_connection(address, std::move(interrupt)), m_apply(std::move(apply)) {
    // With row security off, a policy that would hide rows is an error.
    m_connection.script("BEGIN READ ONLY ISOLATION LEVEL REPEATABLE READ; SET LOCAL row_security = off");
    m_ledger = Bookkeeping(m_connection).read(m_apply.name);
}

Fillers PostgresReader::recordOf(const TableShape& table) {
    return m_ledger.progress.empty()
               ? Fillers()
               : Bookkeeping(m_connection).fillersOf(sqlNameOf(table.traits().schema, table.name()));
}

std::vector<TargetReader::Filler> PostgresReader::fillersOf(const TableShape& table) {
    std::vector<Filler> fillers;
    for (const Fillers::Source& source : recordOf(table).sources) {
        fillers.push_back({source.origin, source.capture, source.originName});
    }
    return fillers;
}

const TableSql& PostgresReader::sqlFor(const TableShape& table, const std::string& origin) {
    const auto known = m_tables.find({table.id(), origin});
    return known != m_tables.end()
               ? known->second
               : m_tables.try_emplace({table.id(), origin}, m_connection, table, m_apply, origin, recordOf(table))
                     .first->second;
}

TargetReader::Layout PostgresReader::layoutOf(const TableShape& table, const std::string& origin) {
    const TableSql& sql = sqlFor(table, origin);
    Layout layout{sql.shape().key()};
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
        layout.keeping.push_back(keepingOf(sql.columns()[i].type, table, i));
    }
    return layout;
}

void PostgresReader::scan(const TableShape& table, const std::string& origin,
                          const std::function<void(const Row&)>& visit) {
    const TableSql& sql = sqlFor(table, origin);
    std::vector<std::string> names;
    std::vector<Kind> kinds;
    std::string condition = "true";
    for (std::size_t i = 0; i < table.columns().size(); ++i) {
        names.push_back(sql.columns()[i].quoted);
        kinds.push_back(sql.columns()[i].type.rules.kind);
        if (!m_apply.originColumn.empty() && sql::sameName(table.columns()[i], m_apply.originColumn)) {
            condition = names.back() + " = " + literal(origin);
        }
    }
    Row row;
    readQuery(m_connection, fmt::format("SELECT {} FROM {} WHERE {}", fmt::join(names, ", "), sql.rows(), condition),
              kinds, row, [&](std::size_t /*length*/) {
                  visit(row);
                  return true;
              });
    // A table that has been truncated or rewritten since the snapshot seems empty in it.
    if (!m_connection
             .cached("SELECT FROM pg_class WHERE (oid = $1::oid OR pg_partition_root(oid) = $1::oid) "
                     "AND relkind = 'r' AND relfilenode <> pg_relation_filenode(oid)",
                     {std::to_string(sql.oid())})
             .empty()) {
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
        if (std::string text; keepingOf(type, table, i) == Keeping::Parsed && appendText(type.rules, values[i], text)) {
            columns.push_back(i);
            casts.push_back(fmt::format("CAST(${}::text AS {})", columns.size(), type.fullName));
            texts.emplace_back(std::move(text));
        }
    }
    if (columns.empty()) {
        return row;
    }
    try {
        const Record record = m_connection.attempt(fmt::format("SELECT {}", fmt::join(casts, ", ")), texts).first();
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
