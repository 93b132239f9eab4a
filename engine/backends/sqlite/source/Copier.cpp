#include "engine/backends/sqlite/source/Copier.h"

#include "engine/backends/sqlite/source/Miner.h"
#include "engine/backends/sqlite/source/RowReader.h"
#include "engine/base/Sqlite.h"

#include <algorithm>

namespace redoweave::sqlite {
namespace {

/// Which objects a request means. A virtual table brings the tables that it keeps its data in.
class CopySelection {
public:
    CopySelection(const Schema& schema, const std::vector<std::string>& tables) : m_schema(schema), m_tables(tables) {}

    [[nodiscard]] bool has(const std::string& table) const {
        return m_tables.empty() || isNamed(table) ||
               std::any_of(m_schema.others.begin(), m_schema.others.end(), [&](const SchemaObject& object) {
                   return isNamed(object.name) && mayHoldDataOf(table, object);
               });
    }

    [[nodiscard]] std::vector<std::string> unknown() const {
        std::vector<std::string> known = m_schema.tableOrder;
        for (const SchemaObject& object : m_schema.others) {
            known.push_back(object.table);
        }
        std::vector<std::string> missing;
        std::copy_if(m_tables.begin(), m_tables.end(), std::back_inserter(missing),
                     [&](const std::string& table) { return !sql::isAmong(table, known); });
        return missing;
    }

private:
    [[nodiscard]] bool isNamed(const std::string& table) const { return sql::isAmong(table, m_tables); }

    const Schema& m_schema;
    const std::vector<std::string>& m_tables;
};

} // namespace

std::vector<std::string> copyTables(const DatabaseImage& image, const Schema& schema, std::uint64_t ownedPages,
                                    const std::vector<std::string>& tables, ChangeSink& sink,
                                    const Source::CopyObserver& observer, const KeyRanges& ranges) {
    const CopySelection selection(schema, tables);
    std::uint64_t pages = 0;
    for (const std::string& name : schema.tableOrder) {
        if (!selection.has(name)) {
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
        forEachRow(image, schema.tables.at(name).root, seeks ? range->second : KeyRange(), [&](const TreeCell& cell) {
            if (cell.page != page || cell.overflow != 0) {
                pages += (cell.page != page ? 1 : 0) + overflowPages(image, cell);
                page = cell.page;
                observer(name, std::min(1.0, static_cast<double>(pages) / static_cast<double>(ownedPages)));
            }
            reader.read(cell, change.after);
            change.rowid = cell.rowid;
            change.oldRowid = layout.rowidsReferenced ? std::optional(cell.rowid) : std::nullopt;
            sink.add(change);
        });
    }
    for (const SchemaObject& object : schema.others) {
        if (selection.has(object.table)) {
            sink.add(SchemaChange{std::nullopt, object});
        }
    }
    for (const auto& [table, value] : readSequences(image, schema)) {
        if (selection.has(table)) {
            sink.add(CounterChange{CounterType::Sequence, table, 0, value});
        }
    }
    if (tables.empty()) {
        mineHeader({}, image, sink);
    }
    return selection.unknown();
}

} // namespace redoweave::sqlite
