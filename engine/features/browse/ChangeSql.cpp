#include "engine/features/browse/ChangeSql.h"

#include "engine/backends/sqlite/schema/Alteration.h"
#include "engine/base/SqlText.h"
#include "engine/features/browse/PostgresSql.h"
#include "engine/model/ChangeValues.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace redoweave {
namespace {

bool inKey(const TableShape& table, std::size_t column) {
    return std::count(table.key().begin(), table.key().end(), column) > 0;
}

std::string rowidName(const TableShape& table) {
    for (const char* name : {"rowid", "_rowid_"}) {
        if (std::none_of(table.columns().begin(), table.columns().end(),
                         [&](const std::string& column) { return sql::sameName(column, name); })) {
            return name;
        }
    }
    return "oid";
}

SchemaChange reversed(const SchemaChange& change) {
    SchemaChange back{change.after, change.before};
    if (change.before && change.after) {
        back.columnSources.resize(change.before->columns.size());
        for (std::size_t i = 0; i < change.columnSources.size(); ++i) {
            if (change.columnSources[i]) {
                back.columnSources[*change.columnSources[i]] = i;
            }
        }
    }
    return back;
}

} // namespace

LogEntry ChangeSql::entryOf(const RowChange& change, bool swapsUnique) {
    Row after = change.after;
    for (std::size_t i = 0; i < after.size() && i < change.before.size(); ++i) {
        after[i] = after[i].type == ValueType::Unchanged ? change.before[i] : after[i];
    }

    return {.table = change.table->name(),
            .operation = nameOf(change.operation),
            .where = oldValues(change),
            .redo = statement(*change.table, change.before, after, swapsUnique).value_or(""),
            .undo = change.operation == Operation::Truncate
                        ? std::nullopt
                        : statement(*change.table, after, change.before, swapsUnique)};
}

std::vector<LoggedValue> ChangeSql::oldValues(const RowChange& change) const {
    const TableShape& table = *change.table;
    std::vector<LoggedValue> values;
    for (std::size_t i = 0; i < change.before.size(); ++i) {
        const bool changed = change.after.empty() ? m_level == LogLevel::None : change.after[i] != change.before[i];
        const bool identifying = inKey(table, i) || !identifies(table.key(), change.before);
        const bool byKey = m_level == LogLevel::Key || !table.hasRowids();
        if (change.before[i].known() && (m_level == LogLevel::All || changed || (byKey && identifying))) {
            values.push_back(m_literals.logged(table.columns()[i], change.before[i]));
        }
    }
    if (m_level == LogLevel::None && table.hasRowids() && !change.before.empty()) {
        values.push_back(m_literals.logged(rowidName(table), Value::ofInteger(change.rowid)));
    }
    return values;
}

std::optional<std::string> ChangeSql::statement(const TableShape& table, const Row& from, const Row& to,
                                                bool swapsUnique) {
    if (!table.traits().forms.empty()) {
        return postgresStatement(table, from, to, m_level);
    }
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

std::string ChangeSql::insert(const TableShape& table, const Row& row, bool swapsUnique) {
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (std::size_t i = 0; i < row.size(); ++i) {
        names.push_back(sql::quoted(table.columns()[i]));
        values.push_back(m_literals.of(row[i]));
    }
    return fmt::format("INSERT {}INTO {}({}) VALUES ({})", swapsUnique ? "OR REPLACE " : "", sql::quoted(table.name()),
                       fmt::join(names, ", "), fmt::join(values, ", "));
}

/// The WHERE condition. It matches by key or values, never by a logged rowid, which differs between databases.
std::string ChangeSql::condition(const TableShape& table, const Row& from, const Row& to) {
    const bool keyed = identifies(table.key(), from);
    std::vector<std::string> terms;
    for (std::size_t i = 0; i < from.size(); ++i) {
        const Value& value = from[i];
        if (!value.known() ||
            (keyed && m_level != LogLevel::All && !inKey(table, i) && (to.empty() || to[i] == value))) {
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
    return fmt::format("{0} = (SELECT {0} FROM {1} WHERE {2} LIMIT 1)", rowidName(table), sql::quoted(table.name()),
                       sql::allOf(terms));
}

LogEntry ChangeSql::entryOf(const SchemaChange& change) {
    return {.table = (change.after ? change.after : change.before)->table,
            .operation = "ddl",
            .redo = statement(change),
            .undo = statement(reversed(change))};
}

std::string ChangeSql::statement(const SchemaChange& change) {
    if ((change.after ? change.after : change.before)->native) {
        return postgresStatement(change);
    }
    if (change.before && change.after) {
        std::vector<std::string> steps;
        for (const sqlite::AlterStep& step : sqlite::stepsOf(change)) {
            steps.push_back(sql::onOneLine(step.sql));
        }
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
    return change.after ? sql::onOneLine(object.sql) : sqlite::dropOf(object);
}

} // namespace redoweave
