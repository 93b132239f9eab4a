#include "engine/model/Renaming.h"

#include "engine/base/Sqlite.h"

namespace redoweave {

void followAlteration(const SchemaChange& alteration, std::vector<std::string>& columns) {
    for (std::string& name : columns) {
        const auto column =
            indexWhere(alteration.before->columns, [&](const Column& old) { return sql::sameName(old.name, name); });
        if (column) {
            const auto now = indexWhere(alteration.columnSources, [&](const auto& source) { return source == column; });
            name = now ? alteration.after->columns[*now].name : "";
        }
    }
}

SchemaChange restampOf(const SchemaObject& object, Ancestry before, Ancestry after) {
    SchemaChange change{.before = object, .after = object, .restamped = true};
    change.before->ancestry = std::move(before);
    change.after->ancestry = std::move(after);
    for (std::size_t i = 0; i < object.columns.size(); ++i) {
        change.columnSources.emplace_back(i);
    }
    return change;
}

} // namespace redoweave
