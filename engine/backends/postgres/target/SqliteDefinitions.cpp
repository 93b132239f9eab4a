#include "engine/backends/postgres/target/SqliteDefinitions.h"

#include "engine/base/ScratchDatabase.h"
#include "engine/base/SqlText.h"
#include "engine/spi/dialect/ColumnFallback.h"
#include "engine/spi/dialect/ParsableTable.h"
#include "engine/spi/dialect/UniqueKeys.h"

#include <fmt/core.h>

namespace redoweave::postgres {
namespace {

/// The object's own spelling of the columns that its SQL names.
std::vector<std::string> asSpelt(const SchemaObject& object, std::vector<std::string> names) {
    const std::vector<std::string> columns = columnNamesOf(object);
    for (std::string& name : names) {
        const std::optional<std::size_t> place = sql::indexIn(columns, name);
        name = place ? columns[*place] : name;
    }
    return names;
}

} // namespace

std::optional<StoredRow> constantOf(const Column& column) {
    const std::vector<std::string_view> tokens = sql::tokensOf(column.defaultSql);
    const auto varies = [](std::string_view token) { return sql::fits(token, "CURRENT_*") || token == "("; };
    sql::ScratchDatabase scratch;
    if (tokens.empty() || std::ranges::any_of(tokens, varies) ||
        !scratch.tryRun(fmt::format("CREATE TABLE t(c {} DEFAULT {}\n)", column.type, column.defaultSql)) ||
        !scratch.tryRun("INSERT INTO t DEFAULT VALUES")) {
        return std::nullopt;
    }
    sql::Statement row = scratch.database().prepare("SELECT c FROM t");
    row.step();
    return row.value(0).type == ValueType::Null ? std::nullopt : std::optional(StoredRow(Row{row.value(0)}));
}

bool allStored(const SchemaObject& object, const std::vector<std::string>& names) {
    return std::ranges::all_of(names, [&](const std::string& name) {
        const Column* column = named(object.columns, name);
        return column != nullptr && !column->generated;
    });
}

std::vector<std::pair<std::string, bool>> termsOf(const SchemaObject& index) {
    sql::ScratchDatabase scratch;
    if (!scratch.tryRun("CREATE TABLE " + sql::quoted(index.table) + "(" + sql::quotedList(columnNamesOf(index)) +
                        ")") ||
        !scratch.tryRun(index.sql)) {
        return {};
    }
    std::vector<std::pair<std::string, bool>> terms;
    sql::Statement rows = scratch.database().prepare("SELECT c.name, c.desc, i.partial FROM pragma_index_list(?) i, "
                                                     "pragma_index_xinfo(i.name) c WHERE c.key ORDER BY c.seqno");
    for (rows.with(index.table); rows.step();) {
        if (rows.integer(2) != 0 || !allStored(index, {std::string(rows.text(0))})) {
            return {};
        }
        terms.emplace_back(rows.text(0), rows.integer(1) != 0);
    }
    return terms;
}

std::vector<std::vector<std::string>> uniquesOf(const SchemaObject& table) {
    std::vector<std::vector<std::string>> found;
    sql::ScratchDatabase scratch;
    if (!table.native && scratch.tryRun(ParsableTable(table.sql).sql)) {
        for (const UniqueKey& key : uniqueKeysOf(scratch.database(), table.name)) {
            if (std::vector<std::string> columns = asSpelt(table, key.columns);
                columns != table.key && allStored(table, columns)) {
                found.push_back(std::move(columns));
            }
        }
    }
    return found;
}

} // namespace redoweave::postgres
