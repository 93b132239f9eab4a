#include "engine/api/ChangeValues.h"
#include "engine/backends/sqlite/SqliteInspector.h"
#include "engine/backends/sqlite/schema/Alteration.h"
#include "engine/base/Lists.h"
#include "engine/base/SqlQueries.h"
#include "engine/base/SqlText.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace redoweave::sqlite {
namespace {

class Renderer final : public SqlRenderer {
public:
    Renderer(SqlLiterals& literals, LogLevel level) : m_literals(literals), m_level(level) {}

    [[nodiscard]] bool isOwn(const TableShape& table) const override { return !table.isNative(); }
    [[nodiscard]] bool isOwn(const SchemaObject& object) const override { return !object.native; }
    std::optional<std::string> statement(const TableShape& table, const Row& from, const Row& to,
                                         bool swapsUnique) override;
    std::string statement(const SchemaChange& change) override;

private:
    std::string insert(const TableShape& table, const Row& row, bool swapsUnique);
    std::string condition(const TableShape& table, const Row& from, const Row& to);

    SqlLiterals& m_literals;
    LogLevel m_level;
};

std::optional<std::string> Renderer::statement(const TableShape& table, const Row& from, const Row& to,
                                               bool swapsUnique) {
    if (from.empty()) {
        return allKnown(to) ? std::optional(insert(table, to, swapsUnique)) : std::nullopt;
    }
    const std::string name = sql::quoted(table.name());
    const std::string where = condition(table, from, to);
    if (to.empty()) {
        return fmt::format("DELETE FROM {} WHERE {}", name, where);
    }
    if (swapsUnique &&
        allKnown(to)) { // Another change may already have pushed this row out, or may be pushed out by it.
        return fmt::format("DELETE FROM {} WHERE {}; {}", name, where, insert(table, to, true));
    }
    std::vector<std::string> assignments;
    for (std::size_t i = 0; i < to.size(); ++i) {
        if (from[i] != to[i]) {
            assignments.push_back(sql::quoted(table.columns()[i]) + " = " + m_literals.of(to[i]));
        }
    }
    return fmt::format("UPDATE {} SET {} WHERE {}", name, fmt::join(assignments, ", "), where);
}

std::string Renderer::insert(const TableShape& table, const Row& row, bool swapsUnique) {
    const auto values = mapEach(row, [&](const Value& value) { return m_literals.of(value); });
    return fmt::format("INSERT {}INTO {}({}) VALUES ({})", swapsUnique ? "OR REPLACE " : "", sql::quoted(table.name()),
                       sql::quotedList(table.columns()), fmt::join(values, ", "));
}

/// The WHERE condition. It matches by key or values, never by a logged rowid, which differs between databases.
std::string Renderer::condition(const TableShape& table, const Row& from, const Row& to) {
    const bool keyed = identifies(table.key(), from);
    std::vector<std::string> terms;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const Value& value = from[i];
        if (!value.known() || (keyed && m_level != LogLevel::All && std::ranges::count(table.key(), i) == 0 &&
                               (to.empty() || to[i] == value))) {
            continue;
        }
        const std::string column = sql::quoted(table.columns()[i]);
        terms.push_back(value.type == ValueType::Null ? column + " IS NULL" : column + " = " + m_literals.of(value));
        // With no key, a row that is only equal in SQL's eyes is another row.
        if (!keyed && value.type == ValueType::Text) {
            terms.back() += " COLLATE BINARY";
        } else if (!keyed && (value.type == ValueType::Integer ||
                              (value.type == ValueType::Real && value.real == std::trunc(value.real)))) {
            terms.push_back(
                fmt::format("typeof({}) = '{}'", column, value.type == ValueType::Real ? "real" : "integer"));
        }
    }
    if (keyed || !table.hasRowids()) {
        return sql::allOf(terms);
    }
    return fmt::format("{0} = (SELECT {0} FROM {1} WHERE {2} LIMIT 1)", rowidAlias(table), sql::quoted(table.name()),
                       sql::allOf(terms));
}

std::string Renderer::statement(const SchemaChange& change) {
    if (change.before && change.after) {
        const auto steps = mapEach(stepsOf(change), [](const AlterStep& step) { return sql::onOneLine(step.sql); });
        return fmt::format("{}", fmt::join(steps, "; "));
    }
    const SchemaObject& object = change.after ? *change.after : *change.before;
    // The tables that hold its data have their own entries, so the virtual table's module must not run.
    if (object.type == ObjectType::VirtualTable) {
        const std::string name = m_literals.of(Value::ofText(object.name));
        return fmt::format("PRAGMA writable_schema = ON; {}; PRAGMA writable_schema = RESET",
                           change.after ? fmt::format("INSERT INTO sqlite_schema VALUES ('table', {0}, {0}, 0, {1})",
                                                      name, m_literals.of(Value::ofText(object.sql)))
                                        : "DELETE FROM sqlite_schema WHERE type = 'table' AND name = " + name);
    }
    return change.after ? sql::onOneLine(object.sql) : dropOf(object);
}

} // namespace

std::unique_ptr<SqlRenderer> SqliteInspector::renderer(SqlLiterals& literals, LogLevel level) const {
    return std::make_unique<Renderer>(literals, level);
}

} // namespace redoweave::sqlite
