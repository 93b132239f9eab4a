#include "engine/backends/sqlite/schema/SchemaDiff.h"

#include "engine/backends/sqlite/schema/Alteration.h"
#include "engine/base/ScratchDatabase.h"
#include "engine/base/SqlText.h"
#include "engine/spi/dialect/ParsableTable.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

using Lineages = std::map<std::string, Lineage>;

const SchemaObject& objectOf(const Schema& schema, const std::string& table) {
    return schema.tables.at(table).layout->object;
}

SchemaChange changeOf(const Schema& before, const Schema& after, const Lineages::value_type& lineage) {
    SchemaChange change{objectOf(before, lineage.second.before), objectOf(after, lineage.first),
                        lineage.second.columnSources};
    change.rebuilt = lineage.second.rebuilt;
    return change;
}

bool renames(const SchemaChange& change) {
    return std::ranges::any_of(stepsOf(change),
                               [](const AlterStep& step) { return !step.from.empty() && !step.to.empty(); });
}

/// Renames come first, since they also rewrite the foreign keys of tables that a rebuild then defines anew.
std::vector<SchemaChange> alterationsOf(const Schema& before, const Schema& after, const Lineages& lineages) {
    std::vector<SchemaChange> alterations;
    for (const auto& lineage : lineages) {
        const bool same = objectOf(before, lineage.second.before).sql == objectOf(after, lineage.first).sql;
        if (same && !lineage.second.rebuilt) {
            continue;
        }
        if (SchemaChange change = changeOf(before, after, lineage); change.rebuilt || !stepsOf(change).empty()) {
            alterations.push_back(std::move(change));
        }
    }
    std::ranges::stable_partition(alterations, renames);
    return alterations;
}

/// SQLite adds some columns only to an empty table, and the target's is not empty when the statement runs.
bool canAddToRows(const SchemaChange& change) {
    std::string columns = "_redoweave";
    for (std::size_t i = 0; i < change.columnSources.size(); ++i) {
        columns += change.columnSources[i] ? "," + sql::quoted(change.after->columns[i].name) : "";
    }
    sql::ScratchDatabase scratch;
    scratch.database().execute("PRAGMA ignore_check_constraints = ON; CREATE TABLE t(" + columns +
                               "); INSERT INTO t DEFAULT VALUES");
    for (std::size_t i = 0; i < change.columnSources.size(); ++i) {
        if (!change.columnSources[i] && !scratch.tryRun("ALTER TABLE t ADD COLUMN " + change.after->columns[i].sql)) {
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
    if (std::ranges::all_of(lineages, unchanged)) {
        return {};
    }
    sql::ScratchDatabase scratch;
    for (const auto& [name, lineage] : lineages) {
        scratch.run(ParsableTable(objectOf(before, lineage.before).sql).sql);
    }
    for (const SchemaChange& change : alterationsOf(before, after, lineages)) {
        for (const AlterStep& step : stepsOf(change)) {
            if (!scratch.tryRun(step.sql) && !change.rebuilt) {
                return {change.after->name};
            }
        }
    }
    std::vector<std::string> failed;
    sql::Statement text = scratch.database().prepare("SELECT sql FROM sqlite_schema WHERE type = 'table' AND name = ?");
    for (const auto& [name, lineage] : lineages) {
        const std::string& wanted = objectOf(after, name).sql;
        if (!lineage.rebuilt &&
            (!text.with(name).step() || (!sql::sameStatement(text.text(0), wanted) &&
                                         !sql::sameStatement(text.text(0), ParsableTable(wanted).sql)))) {
            failed.push_back(name);
        }
    }
    return failed;
}

bool contains(const std::vector<SchemaObject>& objects, const SchemaObject& wanted) {
    return std::ranges::any_of(objects, [&](const SchemaObject& object) {
        return object.name == wanted.name && object.sql == wanted.sql && object.table == wanted.table;
    });
}

/// Whether an alteration takes away a name that the object uses. The target would rewrite the object or refuse, while
/// the source, which may have gone another way, still has it as it was.
bool disturbs(const SchemaChange& alteration, const SchemaObject& object) {
    if (!sql::mentions(object.sql, alteration.before->name) && !sql::mentions(object.sql, alteration.after->name)) {
        return false;
    }
    // The old rows need not fit an index on a column whose type or collation a rebuild changes.
    for (std::size_t i = 0;
         alteration.rebuilt && object.type == ObjectType::Index && i < alteration.columnSources.size(); ++i) {
        const Column& column = alteration.after->columns[i];
        const std::optional<std::size_t> source = alteration.columnSources[i];
        const Column& old = source ? alteration.before->columns[*source] : column;
        const bool computed = column.generated || sql::mentions(old.sql + " " + column.sql, "COLLATE");
        if ((!source || old.type != column.type || (computed && old.sql != column.sql)) &&
            (column.generated || sql::mentions(object.sql, column.name))) {
            return true;
        }
    }
    return std::ranges::any_of(stepsOf(alteration), [&](const AlterStep& step) {
        return step.kind != AlterStep::Kind::AddColumn && sql::mentions(object.sql, step.from);
    });
}

/// The objects besides tables that are the same in both schemas and stand on something that stays.
std::vector<SchemaObject> surviving(const Schema& before, const Schema& after, const Lineages& lineages,
                                    const std::vector<SchemaChange>& alterations) {
    std::vector<SchemaObject> kept;
    for (const SchemaObject& object : before.others) {
        const bool dependent = object.type == ObjectType::Index || object.type == ObjectType::Trigger;
        const bool onTable = std::ranges::any_of(lineages, [&](const auto& lineage) {
            return sql::sameName(lineage.first, object.table) && lineage.first == lineage.second.before;
        });
        const bool onView = std::ranges::any_of(kept, [&](const SchemaObject& view) {
            return view.type == ObjectType::View && sql::sameName(view.name, object.table);
        });
        const bool disturbed = std::ranges::any_of(
            alterations, [&](const SchemaChange& alteration) { return disturbs(alteration, object); });
        if (contains(after.others, object) && (!dependent || onTable || onView) && !disturbed) {
            kept.push_back(object);
        }
    }
    return kept;
}

} // namespace

SchemaDiff diffSchemas(const SampledSchema& old, const SampledSchema& now) {
    const Schema& before = old.schema;
    const Schema& after = now.schema;
    SchemaDiff diff{.matches = matchTables(old, now)};
    Lineages& lineages = diff.matches.lineages;
    std::vector<std::string> rebuilt;
    for (const auto& lineage : lineages) {
        const auto& sources = lineage.second.columnSources;
        if (std::count(sources.begin(), sources.end(), std::nullopt) > 0 &&
            !canAddToRows(changeOf(before, after, lineage))) {
            rebuilt.push_back(lineage.first);
        }
    }
    do {
        for (const std::string& name : rebuilt) {
            // The tables of a virtual table are its module's to define, and a target has nothing of its own in them.
            if (objectOf(after, name).owner.empty() && objectOf(before, lineages.at(name).before).owner.empty()) {
                lineages.at(name).rebuilt = true;
            } else {
                lineages.erase(name);
            }
        }
        rebuilt = unexplained(before, after, lineages);
    } while (!rebuilt.empty());

    const std::vector<SchemaChange> alterations = alterationsOf(before, after, lineages);
    const std::vector<SchemaObject> kept = surviving(before, after, lineages, alterations);
    for (auto object = before.others.rbegin(); object != before.others.rend(); ++object) {
        if (!contains(kept, *object)) {
            diff.beforeRows.push_back({*object, std::nullopt});
        }
    }
    for (const std::string& name : before.tableOrder) {
        if (std::ranges::none_of(lineages, [&](const auto& lineage) { return lineage.second.before == name; })) {
            diff.beforeRows.push_back(
                {.before = objectOf(before, name), .superseded = diff.matches.superseded.contains(name)});
        }
    }
    diff.beforeRows.insert(diff.beforeRows.end(), alterations.begin(), alterations.end());
    for (const std::string& name : after.tableOrder) {
        if (!lineages.contains(name)) {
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
