#include "engine/backends/postgres/target/UnquotedNames.h"

#include "engine/backends/postgres/Catalog.h"
#include "engine/backends/postgres/target/TypeMapping.h"
#include "engine/base/SqlText.h"

namespace redoweave::postgres {
namespace {

/// The spelling of the target's table that one of SQLite's meets.
class MetTable {
public:
    MetTable(Connection& connection, const SchemaObject& object) {
        const std::string table = metTableName(connection, object.table);
        m_foldsTable = table != object.table;
        m_columns = mapEach(
            connection
                .cached("SELECT attname FROM pg_attribute WHERE attrelid = to_regclass($1)", {sqlNameOf({}, table)})
                .rows,
            [](const ResultRow& row) { return row.text(0); });
        m_foldsColumns = m_foldsTable || std::ranges::any_of(object.columns, [&](const Column& column) {
                             return columnOf(column.name) != column.name;
                         });
    }

    [[nodiscard]] std::string columnOf(const std::string& name) const {
        const std::string lower = sql::folded(name);
        return !contains(m_columns, clipped(name)) && (m_foldsColumns || contains(m_columns, clipped(lower))) ? lower
                                                                                                              : name;
    }

    void respell(std::vector<std::string>& columns) const {
        std::ranges::transform(columns, columns.begin(), [this](const std::string& name) { return columnOf(name); });
    }

    void respell(SchemaObject& object) const {
        if (const std::string lower = sql::folded(object.table); m_foldsTable && lower != object.table) {
            object.originName = object.originName.empty() ? object.table : object.originName;
            object.table = lower;
        }
        object.name = m_foldsTable ? sql::folded(object.name) : object.name;
        for (Column& column : object.columns) {
            column.name = columnOf(column.name);
        }
        respell(object.key);
    }

private:
    bool m_foldsTable = false;
    bool m_foldsColumns = false;
    std::vector<std::string> m_columns;
};

} // namespace

std::string metTableName(Connection& connection, const std::string& table) {
    const std::string lower = sql::folded(table);
    const bool folds = lower != table && relationNamed(connection, sqlNameOf({}, table)) == 0 &&
                       relationNamed(connection, sqlNameOf({}, lower)) != 0;
    return folds ? lower : table;
}

TableShape metShape(Connection& connection, const TableShape& shape) {
    const std::string name = shape.isNative() ? shape.name() : metTableName(connection, shape.name());
    if (name == shape.name()) {
        return shape;
    }
    TableTraits traits = shape.traits();
    traits.originName = traits.originName.empty() ? shape.name() : traits.originName;
    return {name, shape.columns(), shape.key(), shape.uniques(), shape.hasRowids(), std::move(traits)};
}

SchemaChange metChange(Connection& connection, SchemaChange change) {
    if (const SchemaObject& held = change.before ? *change.before : *change.after; !held.native) {
        const MetTable table(connection, held);
        for (std::optional<SchemaObject>* object : {&change.before, &change.after}) {
            if (*object) {
                table.respell(**object);
            }
        }
    }
    return change;
}

Refill metRefill(Connection& connection, Refill refill) {
    if (refill.held.native) {
        return refill;
    }
    const MetTable table(connection, refill.held);
    table.respell(refill.held);
    table.respell(refill.table);
    for (auto& [before, after] : refill.key) {
        before = table.columnOf(before);
        after = table.columnOf(after);
    }
    if (refill.edit) {
        table.respell(refill.edit->dropped);
        table.respell(refill.edit->masked);
    }
    return refill;
}

} // namespace redoweave::postgres
