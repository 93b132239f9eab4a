#include "engine/model/Renaming.h"

#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave {

void followAlteration(const SchemaChange& alteration, std::vector<std::string>& columns) {
    for (std::string& name : columns) {
        const std::vector<Column>& old = alteration.before->columns;
        const auto column =
            std::find_if(old.begin(), old.end(), [&](const Column& each) { return sql::sameName(each.name, name); });
        const auto& sources = alteration.columnSources;
        const auto now = std::find(sources.begin(), sources.end(), static_cast<std::size_t>(column - old.begin()));
        if (column != old.end()) {
            name = now != sources.end()
                       ? alteration.after->columns[static_cast<std::size_t>(now - sources.begin())].name
                       : "";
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
