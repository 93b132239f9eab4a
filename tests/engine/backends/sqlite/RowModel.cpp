#include "tests/engine/backends/sqlite/RowModel.h"

#include "engine/api/ChangeValues.h"

#include <algorithm>
#include <utility>

namespace redoweave::test {
namespace {

void require(bool holds, const char* fault, const std::string& subject) {
    if (!holds) {
        throw std::logic_error(fault + subject);
    }
}

Lines writableColumns(const SchemaObject& table) {
    Lines names;
    for (const Column& column : table.columns) {
        if (!column.generated) {
            names.push_back(column.name);
        }
    }
    return names;
}

/// What SQL shows for a column that was added after a row was written.
std::string addedValue(const SchemaObject& table, const Column& column) {
    sql::Database database;
    // A rebuild can add one whose default is no constant. The old rows then count as NULL.
    const bool constant = !column.defaultSql.empty() && column.defaultSql.find('+') == std::string::npos;
    database.execute(std::string("CREATE TABLE t(old INT)") + (table.sql.ends_with("STRICT") ? " STRICT" : "") +
                     "; INSERT INTO t VALUES (1); ALTER TABLE t ADD new " + column.type + " DEFAULT (" +
                     (constant ? column.defaultSql : "NULL") + ")");
    sql::Statement row = database.prepare("SELECT new FROM t");
    row.step();
    return textOf(row.value(0));
}

std::pair<std::string, Lines> entryOf(Lines values) {
    return {"(" + joined(values, ",") + ")", std::move(values)};
}

} // namespace

RowModel::Table& RowModel::tableNamed(const std::string& name) {
    require(m_tables.contains(name), "No such table: ", name);
    return m_tables[name];
}

void RowModel::add(const RowChange& change) {
    if (movesOnly(change)) {
        require(change.oldRowid != change.rowid, "A row that did not move: ", textOf(change));
        return;
    }
    Table& table = tableNamed(change.table->name());
    require(change.table->columns() == table.columns, "Wrong columns for ", change.table->name());
    if (!change.before.empty()) {
        const std::string old = textOf(change.before);
        require(!table.rows.extract(old).empty(), "Old values that no row has: ", change.table->name() + old);
        table.removed.insert(old);
    }
    if (!change.after.empty()) {
        Lines values;
        for (const Value& value : change.after) {
            values.push_back(textOf(value));
        }
        table.added.insert(entryOf(std::move(values)));
    }
    if (const Row& row = change.after.empty() ? change.before : change.after; identifies(change.table->key(), row)) {
        std::string key = change.table->name();
        for (const std::size_t column : change.table->key()) {
            key += "/" + textOf(row[column]);
        }
        require(table.keys.insert(key).second || table.rekeyed, "Two changes to one key: ", key);
    }
}

void RowModel::add(const SchemaChange& change) {
    if (change.before && change.after) {
        alter(change);
    } else if (change.after && change.after->type == ObjectType::Table) {
        require(m_tables.try_emplace(change.after->name, Table{writableColumns(*change.after)}).second,
                "Created twice: ", change.after->name);
    } else if (change.before && change.before->type == ObjectType::Table) {
        require(m_tables.erase(change.before->name) == 1, "No such table to drop: ", change.before->name);
    }
}

void RowModel::alter(const SchemaChange& change) {
    const Table old = std::move(tableNamed(change.before->name));
    m_tables.erase(change.before->name);
    std::vector<Lines> rows(old.rows.size());
    for (std::size_t i = 0; i < change.after->columns.size() && !rows.empty(); ++i) {
        const Column& column = change.after->columns[i];
        if (column.generated) {
            continue;
        }
        const std::optional<std::size_t>& source = change.columnSources[i];
        const std::string added = source ? "" : addedValue(*change.after, column);
        const auto position = static_cast<std::size_t>(
            std::find(old.columns.begin(), old.columns.end(), source ? change.before->columns[*source].name : "") -
            old.columns.begin());
        auto row = rows.begin();
        for (const auto& [text, values] : old.rows) {
            (row++)->push_back(source ? values.at(position) : added);
        }
    }
    Table table{.columns = writableColumns(*change.after), .sequence = old.sequence, .rekeyed = changesKey(change)};
    for (Lines& values : rows) {
        table.rows.insert(entryOf(std::move(values)));
    }
    require(m_tables.emplace(change.after->name, std::move(table)).second, "Renamed onto ", change.after->name);
}

void RowModel::add(const CounterChange& change) {
    require(change.before != change.after, "An unchanged counter: ", change.table);
    if (change.type == CounterType::Sequence) {
        require(std::exchange(tableNamed(change.table).sequence, change.after) == change.before,
                "A wrong old counter: ", textOf(change));
    }
}

void RowModel::end() {
    for (auto& [name, table] : m_tables) {
        for (const auto& [text, values] : table.added) {
            require(!table.removed.contains(text) || table.rekeyed, "A row that did not change: ", name + text);
        }
        table.rows.merge(table.added);
        table.removed.clear();
        table.keys.clear();
        table.rekeyed = false;
    }
}

Lines RowModel::rows() const {
    Lines lines;
    for (const auto& [name, table] : m_tables) {
        Lines columns;
        for (const std::string& column : table.columns) {
            columns.push_back(sql::quoted(column));
        }
        lines.push_back(name + " has " + joined(columns, ","));
        for (const auto& [text, values] : table.rows) {
            lines.push_back(name + text);
        }
    }
    return lines;
}

std::map<std::string, std::int64_t> RowModel::sequences() const {
    std::map<std::string, std::int64_t> sequences;
    for (const auto& [name, table] : m_tables) {
        if (table.sequence != 0) {
            sequences[name] = table.sequence;
        }
    }
    return sequences;
}

} // namespace redoweave::test
