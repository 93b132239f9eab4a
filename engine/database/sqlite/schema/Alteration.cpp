#include "engine/database/sqlite/schema/Alteration.h"

#include "engine/support/Sqlite.h"

#include <algorithm>
#include <array>

namespace redoweave::sqlite {
namespace {

bool hasColumn(const SchemaObject& table, const std::string& name) {
    return std::any_of(table.columns.begin(), table.columns.end(),
                       [&](const Column& column) { return sql::sameName(column.name, name); });
}

bool alike(const Column& left, const Column& right) {
    return left.type == right.type && left.notNull == right.notNull && left.generated == right.generated &&
           left.defaultSql == right.defaultSql;
}

} // namespace

std::vector<AlterStep> stepsOf(const SchemaChange& change) {
    using Kind = AlterStep::Kind;
    const SchemaObject& before = *change.before;
    const SchemaObject& after = *change.after;
    const std::string alter = "ALTER TABLE main." + sql::quoted(after.name);
    std::vector<AlterStep> steps;
    if (before.name != after.name) {
        steps.push_back({Kind::RenameTable, before.name, after.name,
                         "ALTER TABLE main." + sql::quoted(before.name) + " RENAME TO " + sql::quoted(after.name)});
    }
    // Last first, since a generated column may use an earlier one.
    for (std::size_t i = before.columns.size(); i-- > 0;) {
        if (std::count(change.columnSources.begin(), change.columnSources.end(), i) == 0) {
            const std::string& name = before.columns[i].name;
            steps.push_back({Kind::DropColumn, name, {}, alter + " DROP COLUMN " + sql::quoted(name)});
        }
    }
    for (std::size_t i = 0; i < after.columns.size(); ++i) {
        const Column& column = after.columns[i];
        if (!change.columnSources[i]) {
            steps.push_back({Kind::AddColumn, {}, column.name, alter + " ADD COLUMN " + column.sql});
        } else if (const std::string& old = before.columns[*change.columnSources[i]].name; old != column.name) {
            steps.push_back({Kind::RenameColumn, old, column.name,
                             alter + " RENAME COLUMN " + sql::quoted(old) + " TO " + sql::quoted(column.name)});
        }
    }
    return steps;
}

std::string dropOf(const SchemaObject& object) {
    constexpr std::array words{"TABLE", "TABLE", "INDEX", "VIEW", "TRIGGER"};
    return std::string("DROP ") + words.at(static_cast<std::size_t>(object.type)) + " IF EXISTS main." +
           sql::quoted(object.name);
}

std::vector<std::optional<std::size_t>> matchColumns(const SchemaObject& before, const SchemaObject& after) {
    std::vector<std::optional<std::size_t>> sources(after.columns.size());
    std::size_t next = 0;
    for (std::size_t i = 0; i < before.columns.size() && next < after.columns.size(); ++i) {
        const Column& old = before.columns[i];
        const Column& candidate = after.columns[next];
        if (sql::sameName(old.name, candidate.name) ||
            (!hasColumn(after, old.name) && !hasColumn(before, candidate.name) && alike(old, candidate))) {
            sources[next++] = i;
        }
    }
    return sources;
}

} // namespace redoweave::sqlite
