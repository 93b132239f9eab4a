#include "engine/backends/postgres/Connection.h"
#include "engine/backends/postgres/PostgresInspector.h"
#include "engine/backends/postgres/Values.h"
#include "engine/base/SqlQueries.h"

#include <fmt/format.h>

#include <algorithm>

namespace redoweave::postgres {
namespace {

using Texts = std::vector<std::string>;

std::string nameOf(const std::string& schema, const std::string& table) {
    return schema.empty() ? sql::quoted(table) : quotedName(schema, bareName(schema, table));
}

std::string literalOf(const Value& value, ValueForm form) {
    if (value.type == ValueType::Null) {
        return "NULL";
    }
    if (value.type == ValueType::Integer) {
        return form == ValueForm::Boolean ? (value.integer != 0 ? "true" : "false") : std::to_string(value.integer);
    }
    std::string text;
    appendText({value.type == ValueType::Blob   ? TypeKind::Bytes
                : value.type == ValueType::Real ? TypeKind::Float8
                                                : TypeKind::Text},
               value, text);
    const auto isControl = [](char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7f'; };
    if (std::ranges::none_of(text, isControl)) {
        return literal(text);
    }
    std::string escaped;
    for (const char c : text) {
        escaped += isControl(c) || c == '\\' ? fmt::format("\\x{:02x}", static_cast<int>(c)) : std::string{c};
    }
    return "E" + literal(escaped);
}

std::string conditionOf(const TableShape& table, const Row& from, const Row& to, LogLevel level) {
    const bool keyed = identifies(table.key(), from);
    Texts terms;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const bool inKey = keyed && std::ranges::count(table.key(), i) > 0;
        if (!from[i].known() || (keyed && level != LogLevel::All && !inKey && (to.empty() || to[i] == from[i]))) {
            continue;
        }
        const std::string column = sql::quoted(table.columns()[i]);
        const ValueForm form = table.traits().forms[i];
        const std::string literal = literalOf(from[i], form);
        if (from[i].type == ValueType::Null) {
            terms.push_back(column + " IS NULL");
        } else if (form == ValueForm::Opaque && !inKey) {
            // Not every type has an equality, but each has a text. CASE gives the literal the column's type.
            terms.push_back(fmt::format("{0}::text = (CASE WHEN false THEN {0} ELSE {1} END)::text", column, literal));
        } else {
            terms.push_back(fmt::format("{} = {}", column, literal));
        }
    }
    const std::string all = fmt::format("{}", fmt::join(terms, " AND "));
    return keyed ? all
                 : fmt::format("(tableoid, ctid) = (SELECT tableoid, ctid FROM {} WHERE {} LIMIT 1)",
                               nameOf(table.traits().schema, table.name()), all);
}

std::string typeOf(const Column& column) {
    return column.native ? column.native->type : column.type;
}

std::string creationOf(const SchemaObject& object) {
    const std::string table = nameOf(object.schema, object.table);
    const NativeObject& native = *object.native;
    if (native.kind == NativeObject::Kind::Constraint) {
        return fmt::format("ALTER TABLE {} ADD CONSTRAINT {} {}", table, sql::quoted(object.name), native.definition);
    }
    if (object.type == ObjectType::Index) {
        return fmt::format("CREATE {}INDEX {} ON {} {}", native.kind == NativeObject::Kind::Index ? "" : "UNIQUE ",
                           sql::quoted(object.name), table, native.definition);
    }
    Texts elements = mapEach(object.columns, [&](const Column& column) {
        return sql::quoted(column.name) + " " + typeOf(column) + (column.notNull ? " NOT NULL" : "");
    });
    if (!object.key.empty() && !native.keyName.empty()) {
        elements.push_back("PRIMARY KEY (" + sql::quotedList(object.key) + ")");
    }
    return fmt::format("CREATE TABLE {}({})", table, fmt::join(elements, ", "));
}

std::string removalOf(const SchemaObject& object) {
    const std::string table = nameOf(object.schema, object.table);
    if (object.native->kind == NativeObject::Kind::Constraint) {
        return "ALTER TABLE " + table + " DROP CONSTRAINT " + sql::quoted(object.name);
    }
    return object.type == ObjectType::Index ? "DROP INDEX " + nameOf(object.schema, object.name)
                                            : "DROP TABLE " + table;
}

/// What each ALTER TABLE does to the columns.
Texts actionsOf(const SchemaChange& change) {
    const std::vector<Column>& before = change.before->columns;
    Texts actions;
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (std::ranges::count(change.columnSources, i) == 0) {
            actions.push_back("DROP COLUMN " + sql::quoted(before[i].name));
        }
    }
    for (std::size_t i = 0; i < change.columnSources.size(); ++i) {
        const Column& column = change.after->columns[i];
        const std::string name = sql::quoted(column.name);
        if (!change.columnSources[i]) {
            const bool filled = column.native && column.native->fill;
            actions.push_back(
                "ADD COLUMN " + name + " " + typeOf(column) +
                (filled ? " DEFAULT " + literalOf(Value::ofText(*column.native->fill), ValueForm::Plain) : ""));
            continue;
        }
        const Column& old = before[*change.columnSources[i]];
        if (old.name != column.name) {
            actions.push_back("RENAME COLUMN " + sql::quoted(old.name) + " TO " + name);
        }
        if (typeOf(old) != typeOf(column)) {
            actions.push_back(fmt::format("ALTER COLUMN {0} TYPE {1} USING {0}::{1}", name, typeOf(column)));
        }
        if (old.notNull != column.notNull) {
            actions.push_back("ALTER COLUMN " + name + (column.notNull ? " SET NOT NULL" : " DROP NOT NULL"));
        }
    }
    return actions;
}

class Renderer final : public SqlRenderer {
public:
    explicit Renderer(LogLevel level) : m_level(level) {}

    [[nodiscard]] bool isOwn(const TableShape& table) const override { return table.isNative(); }
    [[nodiscard]] bool isOwn(const SchemaObject& object) const override { return static_cast<bool>(object.native); }
    std::optional<std::string> statement(const TableShape& table, const Row& from, const Row& to,
                                         bool swapsUnique) override;
    std::string statement(const SchemaChange& change) override;

private:
    LogLevel m_level;
};

std::optional<std::string> Renderer::statement(const TableShape& table, const Row& from, const Row& to,
                                               bool /*swapsUnique*/) {
    const std::string name = nameOf(table.traits().schema, table.name());
    if (to.empty()) {
        return from.empty() ? "TRUNCATE " + name
                            : "DELETE FROM " + name + " WHERE " + conditionOf(table, from, to, m_level);
    }
    Texts columns;
    Texts values;
    for (std::size_t i = 0; i < to.size(); ++i) {
        if (!from.empty() && from[i] == to[i]) {
            continue;
        }
        if (!to[i].known()) {
            return std::nullopt;
        }
        columns.push_back(sql::quoted(table.columns()[i]));
        values.push_back((from.empty() ? "" : columns.back() + " = ") + literalOf(to[i], table.traits().forms[i]));
    }
    if (from.empty()) {
        return fmt::format("INSERT INTO {}({}) OVERRIDING SYSTEM VALUE VALUES ({})", name, fmt::join(columns, ", "),
                           fmt::join(values, ", "));
    }
    return fmt::format("UPDATE {} SET {} WHERE {}", name, fmt::join(values, ", "),
                       conditionOf(table, from, to, m_level));
}

std::string Renderer::statement(const SchemaChange& change) {
    if (!change.before || !change.after) {
        return change.after ? creationOf(*change.after) : removalOf(*change.before);
    }
    const SchemaObject& before = *change.before;
    const SchemaObject& after = *change.after;
    const std::string bare = bareName(after.schema, after.name);
    Texts statements;
    if (bare != bareName(before.schema, before.name)) {
        statements.push_back("ALTER TABLE " + nameOf(before.schema, before.name) + " RENAME TO " + sql::quoted(bare));
    }
    if (before.schema != after.schema) {
        statements.push_back("ALTER TABLE " + quotedName(before.schema, bare) + " SET SCHEMA " +
                             sql::quoted(after.schema.empty() ? "public" : after.schema));
    }
    for (const std::string& action : actionsOf(change)) {
        statements.push_back("ALTER TABLE " + nameOf(after.schema, after.name) + " " + action);
    }
    return statements.empty() ? "/* A change of defaults, keys, labels or partitions. */"
                              : fmt::format("{}", fmt::join(statements, "; "));
}

} // namespace

std::unique_ptr<SqlRenderer> PostgresInspector::renderer(SqlLiterals& /*literals*/, LogLevel level) const {
    return std::make_unique<Renderer>(level);
}

} // namespace redoweave::postgres
