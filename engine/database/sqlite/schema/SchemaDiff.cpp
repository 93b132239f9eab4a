#include "engine/database/sqlite/schema/SchemaDiff.h"

#include "engine/database/sqlite/schema/Alteration.h"
#include "engine/database/sqlite/schema/Legible.h"
#include "engine/support/SqlText.h"
#include "engine/support/Workbench.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

using Lineages = std::map<std::string, Lineage>;

const SchemaObject& objectOf(const Schema& schema, const std::string& table) {
    return schema.tables.at(table).layout->object;
}

/// Tables are known by name. A name that went and one that came on the same root page are taken for a rename.
Lineages guessLineages(const Schema& before, const Schema& after) {
    Lineages lineages;
    for (const auto& entry : after.tables) {
        auto old = before.tables.find(entry.first);
        if (old == before.tables.end()) {
            old = std::find_if(before.tables.begin(), before.tables.end(), [&](const auto& candidate) {
                return candidate.second.root == entry.second.root && !after.tables.contains(candidate.first);
            });
        }
        if (old != before.tables.end()) {
            lineages[entry.first] = {old->first, matchColumns(old->second.layout->object, entry.second.layout->object)};
        }
    }
    return lineages;
}

SchemaChange changeOf(const Schema& before, const Schema& after, const Lineages::value_type& lineage) {
    return {objectOf(before, lineage.second.before), objectOf(after, lineage.first), lineage.second.columnSources};
}

/// SQLite adds some columns only to an empty table, and the target's is not empty when the statement runs.
bool canAddToRows(const SchemaChange& change) {
    std::string columns = "_redoweave";
    for (std::size_t i = 0; i < change.columnSources.size(); ++i) {
        columns += change.columnSources[i] ? "," + sql::quoted(change.after->columns[i].name) : "";
    }
    sql::Workbench bench;
    bench.database().execute("PRAGMA ignore_check_constraints = ON; CREATE TABLE t(" + columns +
                             "); INSERT INTO t DEFAULT VALUES");
    for (std::size_t i = 0; i < change.columnSources.size(); ++i) {
        if (!change.columnSources[i] && !bench.tryRun("ALTER TABLE t ADD COLUMN " + change.after->columns[i].sql)) {
            return false;
        }
    }
    return true;
}

/// The tables that do not come out as the source has them. A rename also rewrites the tables that refer to it.
std::vector<std::string> unexplained(const Schema& before, const Schema& after, const Lineages& lineages) {
    const auto unchanged = [&](const auto& lineage) {
        return objectOf(before, lineage.second.before).sql == objectOf(after, lineage.first).sql;
    };
    if (std::all_of(lineages.begin(), lineages.end(), unchanged)) {
        return {};
    }
    sql::Workbench bench;
    for (const auto& [name, lineage] : lineages) {
        bench.run(LegibleTable(objectOf(before, lineage.before).sql).sql);
    }
    for (const auto& lineage : lineages) {
        for (const AlterStep& step : stepsOf(changeOf(before, after, lineage))) {
            if (!bench.tryRun(step.sql)) {
                return {lineage.first};
            }
        }
    }
    std::vector<std::string> failed;
    sql::Statement text = bench.database().prepare("SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = ?");
    for (const auto& [name, lineage] : lineages) {
        const std::string& wanted = objectOf(after, name).sql;
        if (!text.with(name).step() || (!sql::sameStatement(text.text(0), wanted) &&
                                        !sql::sameStatement(text.text(0), LegibleTable(wanted).sql))) {
            failed.push_back(name);
        }
    }
    return failed;
}

bool contains(const std::vector<SchemaObject>& objects, const SchemaObject& wanted) {
    return std::any_of(objects.begin(), objects.end(), [&](const SchemaObject& object) {
        return object.name == wanted.name && object.sql == wanted.sql && object.table == wanted.table;
    });
}

/// Whether an alteration takes away a name that the object uses. The target would rewrite the object or refuse, while
/// the source, which may have gone another way, still has it as it was.
bool disturbs(const SchemaChange& alteration, const SchemaObject& object) {
    if (!sql::mentions(object.sql, alteration.before->name) && !sql::mentions(object.sql, alteration.after->name)) {
        return false;
    }
    const std::vector<AlterStep> steps = stepsOf(alteration);
    return std::any_of(steps.begin(), steps.end(), [&](const AlterStep& step) {
        return step.kind != AlterStep::Kind::AddColumn && sql::mentions(object.sql, step.from);
    });
}

std::vector<SchemaChange> alterationsOf(const Schema& before, const Schema& after, const Lineages& lineages) {
    std::vector<SchemaChange> alterations;
    for (const auto& lineage : lineages) {
        if (SchemaChange change = changeOf(before, after, lineage); !stepsOf(change).empty()) {
            alterations.push_back(std::move(change));
        }
    }
    return alterations;
}

/// The objects besides tables that are the same in both schemas and stand on something that stays.
std::vector<SchemaObject> surviving(const Schema& before, const Schema& after, const Lineages& lineages,
                                    const std::vector<SchemaChange>& alterations) {
    std::vector<SchemaObject> kept;
    for (const SchemaObject& object : before.others) {
        const bool dependent = object.type == ObjectType::Index || object.type == ObjectType::Trigger;
        const bool onTable = std::any_of(lineages.begin(), lineages.end(), [&](const auto& lineage) {
            return sql::sameName(lineage.first, object.table) && lineage.first == lineage.second.before;
        });
        const bool onView = std::any_of(kept.begin(), kept.end(), [&](const SchemaObject& view) {
            return view.type == ObjectType::View && sql::sameName(view.name, object.table);
        });
        const bool disturbed = std::any_of(alterations.begin(), alterations.end(), [&](const SchemaChange& alteration) {
            return disturbs(alteration, object);
        });
        if (contains(after.others, object) && (!dependent || onTable || onView) && !disturbed) {
            kept.push_back(object);
        }
    }
    return kept;
}

} // namespace

SchemaDiff diffSchemas(const Schema& before, const Schema& after,
                       const std::function<bool(const StoredTable&)>& hadRows) {
    SchemaDiff diff{.lineages = guessLineages(before, after)};
    std::erase_if(diff.lineages, [&](const auto& lineage) {
        const auto& sources = lineage.second.columnSources;
        return std::count(sources.begin(), sources.end(), std::nullopt) > 0 &&
               hadRows(before.tables.at(lineage.second.before)) && !canAddToRows(changeOf(before, after, lineage));
    });
    for (std::size_t erased = 1; erased > 0;) {
        erased = 0;
        for (const std::string& name : unexplained(before, after, diff.lineages)) {
            erased += diff.lineages.erase(name);
        }
    }

    const std::vector<SchemaChange> alterations = alterationsOf(before, after, diff.lineages);
    const std::vector<SchemaObject> kept = surviving(before, after, diff.lineages, alterations);
    for (auto object = before.others.rbegin(); object != before.others.rend(); ++object) {
        if (!contains(kept, *object)) {
            diff.beforeRows.push_back({*object, std::nullopt});
        }
    }
    for (const std::string& name : before.tableOrder) {
        if (std::none_of(diff.lineages.begin(), diff.lineages.end(),
                         [&](const auto& lineage) { return lineage.second.before == name; })) {
            diff.beforeRows.push_back({objectOf(before, name), std::nullopt});
        }
    }
    diff.beforeRows.insert(diff.beforeRows.end(), alterations.begin(), alterations.end());
    for (const std::string& name : after.tableOrder) {
        if (!diff.lineages.contains(name)) {
            diff.beforeRows.push_back({std::nullopt, objectOf(after, name)});
        }
    }
    for (const SchemaObject& object : after.others) {
        if (!contains(kept, object)) {
            diff.afterRows.push_back({std::nullopt, object});
        }
    }
    return diff;
}

} // namespace redoweave::sqlite
