#include "engine/backends/sqlite/schema/Alteration.h"

#include "engine/base/Sqlite.h"

#include <algorithm>
#include <array>

namespace redoweave::sqlite {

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
        if (std::ranges::count(change.columnSources, i) == 0) {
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

} // namespace redoweave::sqlite
