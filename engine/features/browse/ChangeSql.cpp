#include "engine/features/browse/ChangeSql.h"

#include "engine/base/notices/Servers.h"
#include "engine/spi/Inspector.h"

#include <algorithm>

namespace redoweave {
namespace {

SchemaChange reversed(const SchemaChange& change) {
    SchemaChange back{change.after, change.before};
    if (change.before && change.after) {
        back.columnSources.resize(change.before->columns.size());
        for (std::size_t i = 0; i < change.columnSources.size(); ++i) {
            if (change.columnSources[i]) {
                back.columnSources[*change.columnSources[i]] = i;
            }
        }
    }
    return back;
}

/// The renderer of the dialect that a table or an object comes from.
template <typename Subject>
SqlRenderer& rendererOf(const std::vector<std::unique_ptr<SqlRenderer>>& renderers, const Subject& subject,
                        const std::string& name) {
    const auto found = std::ranges::find_if(renderers, [&](const auto& one) { return one && one->isOwn(subject); });
    if (found == renderers.end()) {
        throw Error(notices::backendLacks(name));
    }
    return **found;
}

} // namespace

ChangeSql::ChangeSql(std::string encoding, LogLevel level) : m_literals(std::move(encoding)), m_level(level) {
    m_renderers = mapEach(backends(), [&](const auto* each) { return inspectorOf(*each).renderer(m_literals, level); });
}

LogEntry ChangeSql::entryOf(const RowChange& change, bool swapsUnique) {
    Row after = change.after;
    for (std::size_t i = 0; i < after.size() && i < change.before.size(); ++i) {
        after[i] = after[i].type == ValueType::Unchanged ? change.before[i] : after[i];
    }
    SqlRenderer& renderer = rendererOf(m_renderers, *change.table, change.table->name());
    return {.table = change.table->name(),
            .operation = nameOf(change.operation),
            .where = oldValues(change),
            .redo = renderer.statement(*change.table, change.before, after, swapsUnique).value_or(""),
            .undo = change.operation == Operation::Truncate
                        ? std::nullopt
                        : renderer.statement(*change.table, after, change.before, swapsUnique)};
}

std::vector<LoggedValue> ChangeSql::oldValues(const RowChange& change) const {
    const TableShape& table = *change.table;
    std::vector<LoggedValue> values;
    for (std::size_t i = 0; i < change.before.size(); ++i) {
        const bool changed = change.after.empty() ? m_level == LogLevel::None : change.after[i] != change.before[i];
        const bool identifying = std::ranges::count(table.key(), i) > 0 || !identifies(table.key(), change.before);
        const bool byKey = m_level == LogLevel::Key || !table.hasRowids();
        if (change.before[i].known() && (m_level == LogLevel::All || changed || (byKey && identifying))) {
            values.push_back(m_literals.logged(table.columns()[i], change.before[i]));
        }
    }
    if (m_level == LogLevel::None && table.hasRowids() && !change.before.empty()) {
        values.push_back(m_literals.logged(rowidAlias(table), Value::ofInteger(change.rowid)));
    }
    return values;
}

LogEntry ChangeSql::entryOf(const SchemaChange& change) {
    const SchemaObject& object = change.after ? *change.after : *change.before;
    SqlRenderer& renderer = rendererOf(m_renderers, object, object.name);
    return {.table = object.table,
            .operation = "ddl",
            .redo = renderer.statement(change),
            .undo = renderer.statement(reversed(change))};
}

} // namespace redoweave
