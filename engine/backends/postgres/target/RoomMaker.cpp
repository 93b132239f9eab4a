#include "engine/backends/postgres/target/RoomMaker.h"

#include "engine/backends/postgres/cutover/Withdrawal.h"
#include "engine/backends/postgres/target/NativeTypes.h"

#include <fmt/format.h>

#include <numeric>

namespace redoweave::postgres {

bool RoomMaker::isMisfit(std::size_t column, const Value& value, bool first) const {
    const TableSql::ColumnInfo& held = m_writer.sql().columns()[column];
    if (m_settled[column] || belongsIn(held.type.rules.kind, value)) {
        return false;
    }
    if (isNativeType(held.declared)) {
        return nativeTypeHolding(held.declared, value) != held.declared;
    }
    std::string text;
    return first || !appendText(held.type.rules, value, text);
}

bool RoomMaker::lacksKey(const Row& row) const {
    return !m_keyIsLoose && !m_writer.key().empty() && !identifies(m_writer.key(), row);
}

std::optional<std::pair<PlainIndex, std::string>> RoomMaker::overfullIndex(const Row& row) const {
    for (const PlainIndex& index : *m_indexes) {
        std::size_t total = 0;
        std::pair<std::size_t, std::string> longest;
        for (std::size_t i = 0; i < row.size(); ++i) {
            if (const std::string& name = m_writer.sql().columns()[i].name; contains(index.columns, name)) {
                total += row[i].bytes.size();
                longest = std::max(longest, {row[i].bytes.size(), name});
            }
        }
        if (total > longestIndexEntry) {
            return std::pair(index, longest.second);
        }
    }
    return std::nullopt;
}

bool RoomMaker::mayLackRoom(const Row& row, bool first) const {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (isMisfit(i, row[i], first)) {
            return true;
        }
        bytes += row[i].bytes.size();
    }
    return lacksKey(row) || (bytes > longestIndexEntry && (!m_indexes || overfullIndex(row)));
}

RoomMaker::Outcome RoomMaker::retype(const RowChange& change, std::size_t column,
                                     const SchemaWriter::Context& context) {
    const TableSql::ColumnInfo& held = m_writer.sql().columns()[column];
    const Value& value = change.after[column];
    m_settled[column] = true;
    if (chosenTypeOf(context.apply, change.table->name(), change.table->columns()[column])) {
        return Outcome::Unchanged;
    }
    const std::string anyValue =
        fmt::format("SELECT FROM {} WHERE {} IS NOT NULL LIMIT 1", m_writer.sql().table(), held.quoted);
    const bool used = !context.connection.run(anyValue).empty();
    const bool native = isNativeType(held.declared);
    std::string type = native ? nativeTypeHolding(held.declared, value) : "";
    if (type.empty()) {
        const char* other =
            used ? widerTypeFor(native ? TypeKind::Other : held.type.rules.kind, value) : typeFor(value);
        type = other == nullptr ? "" : used && native ? "text" : other;
    }
    if (type.empty() || type == held.declared) {
        return Outcome::Unchanged;
    }
    withdrawTranslations(context.connection, m_writer.sql().oid());
    SchemaWriter(context).retype(m_writer.shape(), held.name, type);
    return used && native && type == "text" ? Outcome::Respelt : Outcome::Altered;
}

/// Turns the primary key into a unique constraint, under which rows with a NULL need not differ.
bool RoomMaker::loosenKey(Connection& connection) {
    m_keyIsLoose = true;
    const QueryResult statements = connection.run(
        R"(
        SELECT format('ALTER TABLE %s DROP CONSTRAINT %I, ADD %s', conrelid::regclass, conname,
                      regexp_replace(pg_get_constraintdef(oid), '^PRIMARY KEY', 'UNIQUE')), 1
        FROM pg_constraint WHERE conrelid = $1::regclass AND contype = 'p'
        UNION ALL SELECT format('ALTER TABLE %s ALTER %2$I DROP IDENTITY IF EXISTS, ALTER %2$I DROP NOT NULL',
                                attrelid::regclass, attname), 2
        FROM pg_attribute WHERE attrelid = $1::regclass AND attnotnull AND attnum = ANY ($2::int2[]) ORDER BY 2)",
        {m_writer.sql().table(),
         fmt::format("{{{}}}", fmt::join(mapEach(m_writer.key(),
                                                 [&](std::size_t i) { return m_writer.sql().columns()[i].number; }),
                                         ","))});
    if (!statements.empty()) {
        withdrawTranslations(connection, m_writer.sql().oid());
    }
    connection.atomically([&] {
        for (const ResultRow& statement : statements) {
            connection.run(statement.text(0));
        }
    });
    return !statements.empty();
}

RoomMaker::Outcome RoomMaker::makeRoom(const RowChange& change, bool first, const SchemaWriter::Context& context) {
    const Row& row = change.after;
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (const Outcome outcome = isMisfit(i, row[i], first) ? retype(change, i, context) : Outcome::Unchanged;
            outcome != Outcome::Unchanged) {
            return outcome;
        }
    }
    Connection& connection = context.connection;
    const std::string& table = m_writer.sql().table();
    // A substitute key is not the table's.
    m_keyIsLoose = m_keyIsLoose || m_writer.key() != change.table->key();
    if (!m_indexes) {
        m_indexes =
            concatenated(translatedIndexesOf(connection, m_writer.sql().oid()), plainIndexesOf(connection, table));
    }
    if (const auto overfull = overfullIndex(row)) {
        withdrawTranslations(connection, m_writer.sql().oid());
        if (const PlainIndex& index = overfull->first; !index.removal.empty()) {
            connection.atomically([&] {
                connection.run(index.removal);
                createHashedIndex(connection, table, index, overfull->second);
            });
        } else if (contains(mapEach(translatedIndexesOf(connection, m_writer.sql().oid()), &PlainIndex::name),
                            index.name)) {
            return Outcome::Unchanged; // Something of the target's own depends on it.
        }
    } else if (!lacksKey(row) || !loosenKey(connection)) {
        return Outcome::Unchanged;
    }
    SchemaWriter(context).announce(m_writer.sql().oid(), table);
    return Outcome::Altered;
}

} // namespace redoweave::postgres
