#include "engine/backends/sqlite/schema/Schema.h"

#include "engine/backends/sqlite/pages/RecordReader.h"
#include "engine/backends/sqlite/schema/RowidReferences.h"
#include "engine/base/Lists.h"
#include "engine/base/SqlText.h"
#include "engine/base/Sqlite.h"

#include <algorithm>
#include <set>

namespace redoweave::sqlite {
namespace {

bool isInternal(std::string_view name) {
    return sql::sameName(name.substr(0, 7), "sqlite_") || sql::sameName(name.substr(0, 10), "_redoweave");
}

/// An object's type by its SQL text, so that nothing but a CREATE of that kind is ever run on our side or at a target.
std::optional<ObjectType> typeOf(std::string_view statement) {
    const std::vector<std::pair<std::vector<std::string_view>, ObjectType>> forms{
        {{"CREATE", "TABLE"}, ObjectType::Table}, {{"CREATE", "VIRTUAL", "TABLE"}, ObjectType::VirtualTable},
        {{"CREATE", "INDEX"}, ObjectType::Index}, {{"CREATE", "UNIQUE", "INDEX"}, ObjectType::Index},
        {{"CREATE", "VIEW"}, ObjectType::View},   {{"CREATE", "TRIGGER"}, ObjectType::Trigger}};
    const auto* form = firstWhere(forms, [&](const auto& each) { return sql::startsWithWords(statement, each.first); });
    return form != nullptr ? std::optional(form->second) : std::nullopt;
}

std::shared_ptr<const TableLayout> layoutFor(const SchemaObject& table, const Schema& schema, const Schema& previous,
                                             bool referenced) {
    std::vector<std::string> uniqueIndexes;
    for (const SchemaObject& other : schema.others) {
        if (other.type == ObjectType::Index && sql::sameName(other.table, table.name) &&
            sql::startsWithWords(other.sql, {"CREATE", "UNIQUE"})) {
            uniqueIndexes.push_back(other.sql);
        }
    }
    const auto needsRowids = [&](const TableLayout& layout) {
        return referenced && !layout.keyIsRowid && !layout.withoutRowid && table.owner.empty();
    };
    if (const auto known = previous.tables.find(table.name); known != previous.tables.end()) {
        const TableLayout& old = *known->second.layout;
        if (old.object.sql == table.sql && old.object.owner == table.owner && old.uniqueIndexes == uniqueIndexes &&
            old.object.sqliteVersion == table.sqliteVersion && old.rowidsReferenced == needsRowids(old)) {
            return known->second.layout;
        }
    }
    auto layout = std::make_shared<TableLayout>(layoutOf(table, std::move(uniqueIndexes)));
    layout->rowidsReferenced = needsRowids(*layout);
    return layout;
}

} // namespace

void relate(Schema& schema) {
    std::map<std::string, const SchemaObject*> byName;
    for (const auto& [name, table] : schema.tables) {
        byName[sql::folded(name)] = &table.layout->object;
    }
    for (const SchemaObject& object : schema.others) {
        if (object.type == ObjectType::View || object.type == ObjectType::VirtualTable) {
            byName[sql::folded(object.name)] = &object;
        }
    }
    for (SchemaObject& object : schema.others) {
        const auto table = byName.find(sql::folded(object.table));
        if (table != byName.end() && table->second != &object) {
            object.columns = table->second->columns;
            object.owner = table->second->owner;
        }
        if (object.type != ObjectType::View && object.type != ObjectType::Trigger) {
            continue;
        }
        for (const std::string_view token : sql::tokensOf(object.sql)) {
            const auto used = byName.find(sql::folded(sql::unquoted(token)));
            if (used != byName.end() && used->second != &object) {
                appendOnce(object.uses, used->second->name);
            }
        }
    }
    // Makes `uses` transitive: a view also depends on all that the views under it use.
    for (SchemaObject& object : schema.others) {
        for (std::size_t i = 0; i < object.uses.size(); ++i) {
            for (const std::string& name : std::vector(byName.at(sql::folded(object.uses[i]))->uses)) {
                appendOnce(object.uses, name);
            }
        }
    }
}

Schema readSchema(const DatabaseImage& image, const Schema& previous) {
    Schema schema;
    schema.sqliteVersion = std::max(image.sqliteVersion(), previous.sqliteVersion);
    std::vector<std::pair<SchemaObject, PageNumber>> tables;
    RecordReader reader;
    forEachRow(image, 1, [&](const TreeCell& cell) {
        const Row& row = reader.read(image, cell);
        if (row.size() < 5 || row[3].integer < 0 || row[3].integer > image.pageCount()) {
            image.damaged(cell.page);
        }
        const auto root = static_cast<PageNumber>(row[3].integer);
        if (row[1].bytes == "sqlite_sequence") {
            schema.sequenceRoot = root;
        }
        constexpr std::array<std::string_view, OwnTableCount> ownNames{"_redoweave", "_redoweave_progress",
                                                                       "_redoweave_error", "_redoweave_tag"};
        for (std::size_t i = 0; i < ownNames.size() && row[0].bytes == "table"; ++i) {
            schema.ownRoots.at(i) = sql::sameName(row[1].bytes, ownNames.at(i)) ? root : schema.ownRoots.at(i);
        }
        schema.journalRoot = row[1].bytes == "_redoweave_journal" ? root : schema.journalRoot;
        if (isInternal(row[1].bytes) || isInternal(row[2].bytes)) {
            return;
        }
        const std::optional<ObjectType> type = typeOf(row[4].bytes);
        if (!type || (type == ObjectType::Table && (root < 2 || !sql::listsColumns(row[4].bytes)))) {
            image.damaged(cell.page);
        }
        SchemaObject object{*type, std::string(row[1].bytes), std::string(row[2].bytes), std::string(row[4].bytes)};
        object.sqliteVersion = schema.sqliteVersion;
        if (type == ObjectType::Table) {
            schema.tableOrder.push_back(object.name);
            tables.emplace_back(std::move(object), root);
        } else {
            schema.others.push_back(std::move(object));
        }
    });
    std::ranges::stable_sort(schema.others, {}, &SchemaObject::type);
    std::set<PageNumber> roots{schema.sequenceRoot};
    for (const PageNumber root : schema.ownRoots) {
        if (root == 1 || (root != 0 && !roots.insert(root).second)) {
            image.damaged(1);
        }
    }
    const RowidReferences references(schema.tableOrder, schema.others);
    for (auto& [table, root] : tables) {
        table.owner = ownerOf(table.name, schema.others);
        const StoredTable stored{layoutFor(table, schema, previous, !references.to(table.name).empty()), root};
        if (!roots.insert(root).second || !schema.tables.try_emplace(table.name, stored).second) {
            image.damaged(1);
        }
    }
    relate(schema);
    return schema;
}

std::map<std::string, std::int64_t> readSequences(const DatabaseImage& image, const Schema& schema) {
    std::map<std::string, std::int64_t> sequences;
    if (schema.sequenceRoot != 0) {
        RecordReader reader;
        forEachRow(image, schema.sequenceRoot, [&](const TreeCell& cell) {
            const Row& row = reader.read(image, cell);
            if (row.size() >= 2 && schema.tables.contains(std::string(row[0].bytes))) {
                sequences.try_emplace(std::string(row[0].bytes), row[1].integer);
            }
        });
    }
    return sequences;
}

} // namespace redoweave::sqlite
