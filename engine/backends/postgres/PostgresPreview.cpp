// The TablePreview for PostgreSQL, and the part of PostgresInspector that serves a plan.

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/PostgresInspector.h"
#include "engine/backends/postgres/target/NativeTypes.h"
#include "engine/backends/postgres/target/SqliteDefinitions.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/base/SqlText.h"
#include "engine/base/TableDefinition.h"
#include "engine/model/ValueText.h"
#include "engine/spi/TablePreview.h"

#include <fmt/format.h>

namespace redoweave::postgres {
namespace {

/// A column of SQLite's, whose values decide its type as they do for RoomMaker and adoptNativeTypes().
class ColumnGuess {
public:
    ColumnGuess(const Column& column, std::string native)
        : m_type(typeForDeclared(column.type)), m_native(std::move(native)) {
        if (const std::optional<StoredRow> constant = constantOf(column)) {
            m_native = nativeTypeHolding(m_native, constant->values().front());
            m_type = column.type.empty() && constant->values().front().type == ValueType::Integer ? "bigint" : m_type;
        }
    }

    void see(const Value& value) {
        static const std::map<std::string, TypeKind> kinds{
            {"boolean", TypeKind::Boolean}, {"bigint", TypeKind::Integer}, {"double precision", TypeKind::Float8},
            {"numeric", TypeKind::Decimal}, {"bytea", TypeKind::Bytes},    {"text", TypeKind::Text}};
        if (const TypeKind kind = kinds.at(m_type); !belongsIn(kind, value)) {
            const char* other = m_used ? widerTypeFor(kind, value) : typeFor(value);
            m_type = other != nullptr ? other : m_type;
        }
        m_used = m_used || value.type != ValueType::Null;
        m_native = nativeTypeHolding(m_native, value);
    }

    [[nodiscard]] const std::string& type() const { return m_native.empty() ? m_type : m_native; }

private:
    std::string m_type;
    std::string m_native; ///< Empty once a value has not fitted.
    bool m_used = false;
};

class PostgresPreview final : public TablePreview {
public:
    PostgresPreview(const SchemaObject& table, const DraftTerms& terms) : m_table(table), m_terms(terms) {
        const bool ofDjango = named(terms.arriving, "django_migrations") != nullptr;
        const bool choosesNativeTypes = terms.alone && terms.apply.originColumn.empty();
        for (const Column& column : table.columns) {
            if (!column.native && !column.generated) {
                m_guesses.try_emplace(column.name, column,
                                      choosesNativeTypes ? nativeTypeFor(column.type, ofDjango) : "");
            }
        }
    }

    void see(const RowChange& insert) override {
        for (std::size_t i = 0; i < insert.after.size() && !m_guesses.empty(); ++i) {
            if (const auto guess = m_guesses.find(insert.table->columns()[i]); guess != m_guesses.end()) {
                guess->second.see(insert.after[i]);
            }
        }
    }

    [[nodiscard]] TableDraft draft() const override {
        TableDraft made;
        std::vector<std::string> elements;
        for (const Column& column : m_table.columns) {
            made.types.push_back(typeOf(column));
            if (!column.generated) {
                elements.push_back(fmt::format("{} {}{}{}", sql::quoted(column.name), made.types.back(),
                                               column.notNull ? " NOT NULL" : "", defaultOf(column, made)));
            }
        }
        const NativeObject native = m_table.native.value_or(NativeObject());
        for (const GeneratedColumn& column : native.generated) {
            elements.insert(elements.begin() + static_cast<std::ptrdiff_t>(std::min(column.position, elements.size())),
                            fmt::format("{} {} GENERATED ALWAYS AS ({}) STORED", sql::quoted(column.name),
                                        column.native.type, column.native.defaultSql));
        }
        if (!m_table.key.empty() && allStored(m_table, m_table.key) && !(m_table.native && native.keyName.empty())) {
            elements.push_back("PRIMARY KEY (" + quotedList(m_table.key) + ")");
        }
        appendAll(elements, mapEach(uniquesOf(m_table),
                                    [](const auto& unique) { return "UNIQUE (" + quotedList(unique) + ")"; }));
        made.statements.push_back(fmt::format("CREATE TABLE {} (\n    {}\n){}", sqlName(),
                                              fmt::join(elements, ",\n    "),
                                              native.definition.empty() ? "" : " PARTITION BY " + native.definition));
        listClauses(made);
        for (const SchemaObject& object : m_terms.arriving) {
            if (object.type == ObjectType::Index && sql::sameName(object.table, m_table.name)) {
                addIndex(object, made);
            } else if (object.type == ObjectType::Trigger && sql::sameName(object.table, m_table.name)) {
                made.leftOut.push_back("TRIGGER " + object.name);
            }
        }
        return made;
    }

private:
    [[nodiscard]] std::string sqlName() const { return sqlNameOf(m_table.schema, m_table.name); }

    [[nodiscard]] std::string typeOf(const Column& column) const {
        const std::optional<ChosenType> chosen = chosenTypeOf(m_terms.apply, m_table.name, column.name);
        return column.generated ? ""
               : chosen         ? chosen->type
               : column.native  ? column.native->type
                                : m_guesses.at(column.name).type();
    }

    std::string defaultOf(const Column& column, TableDraft& made) const {
        if (column.native) {
            return !column.native->identity.empty()    ? " " + column.native->identity
                   : column.native->defaultSql.empty() ? ""
                                                       : " DEFAULT " + column.native->defaultSql;
        }
        if (m_table.key == std::vector{column.name} && sql::sameName(column.type, "INTEGER")) {
            return " GENERATED BY DEFAULT AS IDENTITY";
        }
        if (const std::optional<StoredRow> constant = constantOf(column)) {
            const Value& value = constant->values().front();
            return " DEFAULT " + literal(value.type == ValueType::Text   ? std::string(value.bytes)
                                         : value.type == ValueType::Blob ? byteaOf(value.bytes)
                                                                         : briefText(value));
        }
        if (!column.defaultSql.empty() && !sql::sameName(column.defaultSql, "NULL")) {
            made.leftOut.push_back(column.name + " DEFAULT " + column.defaultSql);
        }
        return {};
    }

    /// Those that only a cut-over translates.
    void listClauses(TableDraft& made) const {
        using Kind = sql::Clause::Kind;
        const auto list = [&](const std::string& lead, const std::vector<sql::Clause>& clauses) {
            for (const sql::Clause& clause : clauses) {
                if (clause.kind == Kind::Check || clause.kind == Kind::References || clause.kind == Kind::Generated) {
                    made.leftOut.push_back(lead + sql::onOneLine(clause.text));
                }
            }
        };
        const sql::TableDefinition definition(m_table.sql, m_table.columns.size());
        for (const sql::ColumnDefinition& column : definition.columns) {
            list(column.name + " ", column.clauses);
        }
        list({}, definition.constraints);
    }

    void addIndex(const SchemaObject& index, TableDraft& made) const {
        const std::string name = sql::quoted(shortened(index.name));
        if (index.native && (index.native->kind == NativeObject::Kind::Constraint)) {
            made.statements.push_back(
                fmt::format("ALTER TABLE {} ADD CONSTRAINT {} {}", sqlName(), name, index.native->definition));
            return;
        }
        const std::vector<std::string> terms =
            index.native ? std::vector<std::string>() : mapEach(termsOf(index), [](const auto& term) {
                return sql::quoted(term.first) + (term.second ? " DESC" : "");
            });
        if (!index.native && terms.empty()) {
            made.leftOut.push_back("INDEX " + index.name);
            return;
        }
        const bool unique = index.native ? index.native->kind == NativeObject::Kind::UniqueIndex
                                         : sql::startsWithWords(index.sql, {"CREATE", "UNIQUE"});
        made.statements.push_back(
            fmt::format("CREATE {}INDEX {} ON {} {}", unique ? "UNIQUE " : "", name, sqlName(),
                        index.native ? index.native->definition : fmt::format("({})", fmt::join(terms, ", "))));
    }

    const SchemaObject& m_table;
    DraftTerms m_terms;
    std::map<std::string, ColumnGuess> m_guesses;
};

} // namespace

std::unique_ptr<TablePreview> PostgresInspector::previewOf(const SchemaObject& table, const DraftTerms& terms) const {
    return std::make_unique<PostgresPreview>(table, terms);
}

std::vector<SchemaObject> PostgresInspector::nativeIndexes(const std::string& location) const {
    Connection connection(location, shortTimeout(location));
    std::vector<SchemaObject> indexes;
    for (const auto& [oid, table] : readCatalog(connection).tables) {
        for (const auto& [id, index] : table.indexes) {
            indexes.push_back(definitionOf(table, index));
        }
    }
    return indexes;
}

std::vector<Reference> PostgresInspector::references(const std::string& location) const {
    Connection connection(location, shortTimeout(location));
    std::vector<Reference> found;
    for (const ResultRow& row : connection.run(R"(
        SELECT place, nullif(cn.nspname, 'public'), c.relname, ca.attname, nullif(pn.nspname, 'public'), p.relname, pa.attname
        FROM pg_constraint k CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY pair(child, parent, place)
        JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace cn ON cn.oid = c.relnamespace
        JOIN pg_class p ON p.oid = confrelid JOIN pg_namespace pn ON pn.oid = p.relnamespace
        JOIN pg_attribute ca ON (ca.attrelid, ca.attnum) = (conrelid, child)
        JOIN pg_attribute pa ON (pa.attrelid, pa.attnum) = (confrelid, parent)
        WHERE contype = 'f' AND conparentid = 0 ORDER BY k.oid, place)")) {
        if (row.integer(0) == 1) {
            found.push_back(
                {.table = qualifiedName(row.text(1), row.text(2)), .parent = qualifiedName(row.text(4), row.text(5))});
        }
        found.back().columns.push_back(row.text(3));
        found.back().parentColumns.push_back(row.text(6));
    }
    return found;
}

} // namespace redoweave::postgres
