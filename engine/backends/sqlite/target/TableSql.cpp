#include "engine/backends/sqlite/target/TableSql.h"

#include "engine/backends/sqlite/target/TableOwners.h"
#include "engine/backends/sqlite/target/WorkingSchema.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Replication.h"
#include "engine/spi/SqlLiterals.h"
#include "engine/spi/dialect/UniqueKeys.h"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

namespace redoweave::sqlite {
namespace {

template <typename TextOf>
std::string listOf(std::size_t count, const TextOf& textOf) {
    std::string list;
    for (std::size_t i = 0; i < count; ++i) {
        if (const std::string text = textOf(i); !text.empty()) {
            list += (list.empty() ? "" : ", ") + text;
        }
    }
    return list;
}

bool has(const Uses& uses, std::size_t column, Use use) {
    return (static_cast<std::uint8_t>(uses[column]) & use) != 0;
}

} // namespace

TableSql::TableSql(sql::Database& database, const TableShape& shape, const ApplySpec& apply, const std::string& origin)
    : m_table("main." + sql::quoted(shape.name())), m_columns(shape.columns().size()) {
    sql::Statement options =
        database.prepare("SELECT strict FROM pragma_table_list(?) WHERE schema = 'main' AND type != 'view'");
    if (!options.with(shape.name()).step()) {
        requireLoaded(database, shape.name());
        throw Error(notices::tableMissing(shape.name()));
    }
    std::vector<std::string> wanted = shape.columns();
    for (std::string& name : wanted) {
        const std::optional<std::string> alias = TableOwners(database).aliasOf(shape.name(), origin, name);
        name = alias && !sql::indexIn(shape.columns(), *alias) ? *alias : name;
    }
    std::vector<std::string> names;
    sql::Statement rows = database.prepare("SELECT name, type, hidden FROM pragma_table_xinfo(?, 'main')");
    for (rows.with(shape.name()); rows.step();) {
        names.emplace_back(rows.text(0));
        if (const std::optional<std::size_t> column = sql::indexIn(wanted, rows.text(0))) {
            m_columns[*column].name = sql::quoted(rows.text(0));
            m_columns[*column].type = rows.text(1);
            m_columns[*column].affinity = sql::affinityOf(rows.text(1), options.integer(0) != 0);
        } else if (rows.integer(2) == 0) {
            m_ownColumns.push_back(sql::quoted(rows.text(0)));
        }
    }
    for (std::size_t i = 0; i < m_columns.size(); ++i) {
        if (m_columns[i].name.empty()) {
            throw Error(notices::columnMissing(shape.name(), shape.columns()[i]));
        }
    }
    m_locator = rowidBeside(names);
    findKey(database, shape, wanted, apply);
}

void TableSql::findKey(sql::Database& database, const TableShape& shape, const std::vector<std::string>& names,
                       const ApplySpec& apply) {
    m_key = shape.key();
    for (const auto& [table, columns] : apply.keys) {
        if (sql::sameName(table, shape.name())) {
            m_key.clear();
            if (const std::optional<std::size_t> leader = sql::indexIn(names, apply.originColumn);
                leader && !sql::indexIn(columns, apply.originColumn)) {
                m_key.push_back(*leader);
            }
            for (const std::string& name : columns) {
                const std::optional<std::size_t> column =
                    sql::indexIn(names, name) ? sql::indexIn(names, name) : sql::indexIn(shape.columns(), name);
                if (!column) {
                    throw Error(notices::keyNotLogged(shape.name(), name));
                }
                m_key.push_back(*column);
            }
        }
    }
    const std::vector<UniqueKey> keys = uniqueKeysOf(database, shape.name());
    for (const UniqueKey& key : keys) {
        const bool within = std::ranges::all_of(key.columns, [&](const std::string& name) {
            return std::count(m_key.begin(), m_key.end(), sql::indexIn(names, name)) > 0;
        });
        for (std::size_t i = 0; within && !m_keyEnforced && i < key.columns.size(); ++i) {
            m_columns[*sql::indexIn(names, key.columns[i])].collation = key.collations[i];
        }
        m_keyEnforced = m_keyEnforced || within;

        std::vector<std::string> terms;
        for (std::size_t i = 0; i < key.columns.size(); ++i) {
            const std::optional<std::size_t> column = sql::indexIn(names, key.columns[i]);
            terms.push_back(column ? fmt::format("{} = ?{} COLLATE {}", m_columns[*column].name, *column + 1,
                                                 sql::quoted(key.collations[i]))
                                   : "0");
        }
        m_clashCondition = sql::allOf(terms) + (m_clashCondition == "0" ? "" : " OR " + m_clashCondition);
    }
    if (sql::hasRow(database, "SELECT 1 FROM pragma_table_list(?) WHERE schema = 'main' AND wr", shape.name())) {
        m_locator = sql::quotedList(keys.front().columns);
    }
}

void TableSql::prepareConnection(sql::Database& database) {
    // SQL's own comparison takes 2 for 2.0. Text is left to it, since reading text here would convert it.
    const auto sameNumber = [](sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
        const int type = sqlite3_value_type(arguments[0]);
        const bool same = type == sqlite3_value_type(arguments[1]) &&
                          (type != SQLITE_FLOAT || sql::valueOf(arguments[0]) == sql::valueOf(arguments[1]));
        sqlite3_result_int(context, same ? 1 : 0);
    };
    sqlite3_create_function(database.handle(), "redoweave_same", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                            sameNumber, nullptr, nullptr);
}

std::string TableSql::newValue(std::size_t column) const {
    return fmt::format("?{}", m_columns.size() + column + 1);
}

std::string TableSql::columns() const {
    return listOf(m_columns.size(), [&](std::size_t i) { return m_columns[i].name; });
}

std::string TableSql::allColumns() const {
    return updatedRow(Uses(m_columns.size(), 0));
}

std::string TableSql::parameters() const {
    return listOf(m_columns.size(), [&](std::size_t i) { return newValue(i); });
}

std::string TableSql::assignments(const Uses& uses) const {
    return listOf(m_columns.size(),
                  [&](std::size_t i) { return has(uses, i, Assigned) ? m_columns[i].name + " = " + newValue(i) : ""; });
}

std::string TableSql::updatedRow(const Uses& uses) const {
    return listOf(m_columns.size() + m_ownColumns.size(), [&](std::size_t i) {
        if (i >= m_columns.size()) {
            return m_ownColumns[i - m_columns.size()];
        }
        return has(uses, i, Assigned) ? newValue(i) : m_columns[i].name;
    });
}

std::string TableSql::condition(const Uses& uses) const {
    std::vector<std::string> terms;
    for (std::size_t i = 0; i < m_columns.size(); ++i) {
        const ColumnInfo& column = m_columns[i];
        if (has(uses, i, ByKey)) {
            terms.push_back(fmt::format("{} = ?{} COLLATE {}", column.name, i + 1, sql::quoted(column.collation)));
        }
        if (has(uses, i, ByValue)) {
            terms.push_back(fmt::format("{} IS ?{} COLLATE BINARY", column.name, i + 1));
        }
        if (has(uses, i, Exactly) && column.affinity == Affinity::Blob) {
            terms.push_back(fmt::format("redoweave_same({}, ?{})", column.name, i + 1));
        }
    }
    return sql::allOf(terms);
}

std::string TableSql::conditionForOne(const Uses& uses) const {
    return fmt::format("({0}) IN (SELECT {0} FROM {1} WHERE {2} LIMIT 1)", m_locator, m_table, condition(uses));
}

std::string TableSql::rowidOfOne(const Uses& uses) const {
    return fmt::format(
        "SELECT coalesce((SELECT {0} FROM {1} WHERE {0} = ?{3} AND {2}), (SELECT max({0}) FROM {1} WHERE {2}))",
        m_locator, m_table, condition(uses), guessParameter());
}

std::string TableSql::lookupColumns() const {
    constexpr std::size_t enough = 8;
    return listOf(m_key.empty() ? std::min(m_columns.size(), enough) : m_key.size(),
                  [&](std::size_t i) { return m_columns[m_key.empty() ? i : m_key[i]].name + " COLLATE BINARY"; });
}

} // namespace redoweave::sqlite
