#include "engine/backends/sqlite/source/Copier.h"

#include "engine/backends/sqlite/source/Miner.h"
#include "engine/backends/sqlite/source/RowReader.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave::sqlite {

std::vector<std::string> copyTables(const DatabaseImage& image, const Schema& schema, std::uint64_t ownedPages,
                                    const std::vector<std::string>& tables, ChangeSink& sink,
                                    const Source::CopyObserver& observer, const KeyRanges& ranges) {
    // A virtual table brings the tables that it keeps its data in.
    const auto isWanted = [&](const std::string& table) {
        return tables.empty() || sql::isAmong(table, tables) ||
               std::ranges::any_of(schema.others, [&](const SchemaObject& object) {
                   return sql::isAmong(object.name, tables) && mayHoldDataOf(table, object);
               });
    };
    std::uint64_t pages = 0;
    for (const std::string& name : schema.tableOrder) {
        if (!isWanted(name)) {
            continue;
        }
        const TableLayout& layout = *schema.tables.at(name).layout;
        sink.add(SchemaChange{std::nullopt, layout.object});
        RowReader reader(image, layout.fields);
        RowChange change{Operation::Insert, &layout.shape};
        PageNumber page = 0;
        const auto range = ranges.find(name);
        const bool seeks = range != ranges.end() && layout.keyIsRowid && layout.shape.key().size() == 1 &&
                           layout.shape.columns()[layout.shape.key().front()] == range->second.column;
        const auto copyRow = [&](const TreeCell& cell) {
            if (cell.page != page || cell.overflow != 0) {
                pages += (cell.page != page ? 1 : 0) + overflowPages(image, cell);
                page = cell.page;
                observer(name, std::min(1.0, static_cast<double>(pages) / static_cast<double>(ownedPages)));
            }
            reader.read(cell, change.after);
            change.rowid = cell.rowid;
            change.oldRowid = layout.rowidsReferenced ? std::optional(cell.rowid) : std::nullopt;
            sink.add(change);
        };
        forEachRow(image, schema.tables.at(name).root, copyRow, seeks ? range->second : KeyRange());
    }
    for (const SchemaObject& object : schema.others) {
        if (isWanted(object.table)) {
            sink.add(SchemaChange{std::nullopt, object});
        }
    }
    for (const auto& [table, value] : readSequences(image, schema)) {
        if (isWanted(table)) {
            sink.add(CounterChange{CounterType::Sequence, table, 0, value});
        }
    }
    if (tables.empty()) {
        mineHeader({}, image, sink);
    }
    const auto known = concatenated(schema.tableOrder, mapEach(schema.others, &SchemaObject::table));
    return allWhere(tables, [&](const std::string& table) { return !sql::isAmong(table, known); });
}

} // namespace redoweave::sqlite
