#include "tests/engine/backends/sqlite/RandomSql.h"

#include <fmt/core.h>

#include <algorithm>

namespace redoweave::test {
namespace {

constexpr std::int64_t mostRows = 300;

std::string series(std::size_t count) {
    return fmt::format("WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {}) ", count);
}

} // namespace

std::string RandomSql::tableName() {
    return sql::quoted(m_dice.among({"t", "T", "u", "v", "order", "it's \"odd\"", "表", "main.t"}));
}

std::string RandomSql::columnName() {
    return sql::quoted(m_dice.among({"a", "b", "c", "d", "e", "f", "A", "rowid", "select", "x, (y", "列", "q\"q"}));
}

std::optional<RandomSql::Table> RandomSql::anyTable() {
    const Lines names = listOf(m_database, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB "
                                           "'sqlite_*' AND name NOT GLOB 'virtual*' ORDER BY name");
    if (names.empty()) {
        return std::nullopt;
    }
    const std::string name = m_dice.among(names);
    Table table{sql::quoted(name)};
    sql::Statement columns = m_database.prepare("SELECT name, type, hidden FROM pragma_table_xinfo(?)");
    for (columns.with(name); columns.step();) {
        if (columns.integer(2) == 0) {
            table.columns.push_back(sql::quoted(columns.text(0)));
            table.types.emplace_back(columns.text(1));
        } else {
            table.generates = true;
        }
    }
    return table;
}

std::string RandomSql::columnDefinition(const std::string& name, bool strict) {
    std::string text = name + " " +
                       (strict ? m_dice.among({"INT", "INTEGER", "TEXT", "REAL", "BLOB", "ANY"})
                               : m_dice.among({"", "", "INTEGER", "TEXT", "REAL", "BLOB", "NUMERIC", "VARCHAR(9)",
                                               "DECIMAL(5, 2)", "FLOATING POINT", "DOUBLE", "ANY"}));
    text += m_dice.sometimes(8, " NOT NULL");
    text += m_dice.sometimes(6, " COLLATE " + m_dice.among({"NOCASE", "RTRIM"}));
    if (!strict && m_dice.oneIn(2)) {
        text += " DEFAULT " + m_dice.among({"7", "-1.50", "3.0", "'12'", "'a,b)'", "x'00ff'", "NULL", "TRUE", "(-4)",
                                            "'1e2'", "0x10", "(1 + 2)", "-0.0", "9223372036854775808"});
    }
    text += m_dice.sometimes(12, " REFERENCES " + tableName() + " ON DELETE CASCADE");
    return text + m_dice.sometimes(12, fmt::format(" /* a comment, ( */ CHECK ({} IS NOT 3)", name));
}

std::string RandomSql::createTable(const std::string& name, Lines columns) {
    for (std::size_t left = columns.empty() ? 2 + m_dice.below(5) : m_dice.below(2); left > 0; --left) {
        const std::string column = columnName();
        if (std::none_of(columns.begin(), columns.end(), [&](auto& other) { return sql::sameName(other, column); })) {
            columns.push_back(column);
        }
    }
    const bool strict = m_dice.oneIn(6);
    Lines elements;
    for (const std::string& column : columns) {
        elements.push_back(columnDefinition(column, strict));
        elements.back() += m_dice.sometimes(10, " UNIQUE" + m_dice.among({"", "", " ON CONFLICT REPLACE"}));
    }
    const std::size_t key = m_dice.below(columns.size());
    const std::string other = m_dice.among(columns);
    std::string constraint;
    switch (m_dice.below(8)) {
    case 0:
    case 1:
        elements[key] = columns[key] + " INTEGER PRIMARY KEY" + m_dice.among({"", "", " DESC", " AUTOINCREMENT"});
        break;
    case 2:
        elements[key] += " PRIMARY KEY" + m_dice.among({"", " DESC", " ON CONFLICT IGNORE"});
        break;
    case 3:
    case 4:
        constraint = fmt::format(", PRIMARY KEY({}, {}{})", columns[key], other,
                                 m_dice.among({"", "", " DESC", " COLLATE NOCASE"}));
        break;
    case 5:
        elements[key] += " NOT NULL UNIQUE";
        break;
    default:
        break;
    }
    if (m_dice.oneIn(4)) {
        elements.insert(elements.begin() + static_cast<std::ptrdiff_t>(m_dice.below(elements.size() + 1)),
                        fmt::format("g TEXT AS (typeof({})) {}", other, m_dice.among({"VIRTUAL", "STORED"})));
    }
    const std::string body = joined(elements, ", ") + constraint;
    Lines options;
    if (body.find("PRIMARY") != std::string::npos && m_dice.oneIn(3)) {
        options.emplace_back("WITHOUT ROWID");
    }
    if (strict) {
        options.emplace_back("STRICT");
    }
    return fmt::format("CREATE TABLE {}({}){}", name, body, joined(options, ", "));
}

std::string RandomSql::value(const std::string& type) {
    if (type.starts_with("INT") && !m_dice.oneIn(5)) {
        return std::to_string(m_dice.below(40));
    }
    if (m_dice.oneIn(5)) { // Around the sizes at which a record overflows.
        const auto pageSize = static_cast<std::size_t>(m_database.integer("PRAGMA page_size"));
        const std::size_t size = m_dice.among<std::size_t>({pageSize / 4, pageSize, 3 * pageSize}) - m_dice.below(80);
        return fmt::format("CAST(printf('%.*c', {}, 'x') || {} AS {})", size, m_dice.below(10),
                           type == "TEXT" ? type : m_dice.among({"TEXT", "BLOB"}));
    }
    if (m_dice.oneIn(20) && m_database.text("PRAGMA encoding") == "UTF-8") {
        return "CAST(x'61ffc0' AS TEXT)";
    }
    return m_dice.among({"NULL",
                         "NULL",
                         "0",
                         "1",
                         "1.0",
                         "2",
                         "2.0",
                         "-0.0",
                         "0.1",
                         "1e999",
                         "-129",
                         "8388608",
                         "140737488355328",
                         "-9223372036854775808",
                         "9007199254740993",
                         "1e18",
                         "''",
                         "'a'",
                         "'A'",
                         "'a '",
                         "'1'",
                         "'é表😀'",
                         "'a' || char(0) || 'b'",
                         "char(65279) || 'a'",
                         "x''",
                         "x'00'",
                         "x'61'"});
}

std::string RandomSql::valueOfSeries(const std::string& type) {
    const std::string number = fmt::format("(i * {} % 1009)", 1 + m_dice.below(500));
    if (type.starts_with("INT") || type == "REAL") {
        return number + m_dice.sometimes(4, " + 1000");
    }
    const std::string text =
        fmt::format("printf('%d%.*c', {}, i * 37 % {}, 'x')", number, m_dice.among({"5", "60", "300", "1500"}));
    return type == "BLOB" ? "CAST(" + text + " AS BLOB)"
                          : m_dice.among({text, text, text, number, number + " / 4.0", "i % 2", "nullif(i % 3, 0)"});
}

std::string RandomSql::someRows(const Table& table) {
    const std::string column = m_dice.among(table.columns);
    const std::size_t divisor = m_dice.among<std::size_t>({2, 3, 17});
    const std::string remainder = fmt::format(" % {} = {}", divisor, m_dice.below(divisor));
    return " WHERE " + m_dice.among({"_rowid_" + remainder, "length(" + column + ")" + remainder,
                                     "CAST(" + column + " AS INT)" + remainder, column + " < 300", column + " > '5'",
                                     column + " IS " + value("")});
}

std::string RandomSql::insert(const Table& table, bool many) {
    Lines columns;
    Lines values;
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        if (i == 0 || !m_dice.oneIn(8)) {
            columns.push_back(table.columns[i]);
            values.push_back(many ? valueOfSeries(table.types[i]) : value(table.types[i]));
        }
    }
    const std::string start = series(1 + m_dice.below(many ? 200 : 2));
    return fmt::format("{}INSERT {} INTO {}({}) SELECT {} FROM n", start, m_dice.among({"", "OR IGNORE", "OR REPLACE"}),
                       table.name, joined(columns, ","), joined(values, ","));
}

Lines RandomSql::swapValues(const Table& table) {
    const std::string column = m_dice.among(table.columns);
    const Lines values = listOf(
        m_database, fmt::format("SELECT quote({0}) FROM {1} WHERE length({0}) < 99 LIMIT 20", column, table.name));
    if (values.empty()) {
        return {};
    }
    const std::string first = m_dice.among(values);
    const std::string second = m_dice.among(values);
    const auto move = [&](const std::string& from, const std::string& to) {
        return fmt::format("UPDATE {0} SET {1} = {3} WHERE {1} = {2}", table.name, column, from, to);
    };
    return {move(first, "77777"), move(second, first), move("77777", second)};
}

Lines RandomSql::changeRows(const Table& table) {
    const std::int64_t count = m_database.integer("SELECT count(*) FROM " + table.name);
    const std::size_t column = m_dice.below(table.columns.size());
    const std::string& name = table.columns[column];
    const std::string update =
        fmt::format("UPDATE {} {} SET {} = ", m_dice.among({"", "OR IGNORE", "OR REPLACE"}), table.name, name);
    const std::string rows = someRows(table);
    switch (count == 0 ? m_dice.below(4) : count > mostRows ? 4 + m_dice.below(3) : m_dice.below(14)) {
    case 0:
    case 1:
        return {insert(table, true)};
    case 2:
    case 3:
        return {insert(table, false)};
    case 4:
    case 5:
        return {"DELETE FROM " + table.name + (m_dice.oneIn(8) ? "" : rows)};
    case 6:
        return {update + "replace(" + name + ", 'x', 'y')" + rows};
    case 7:
        return {update + m_dice.among({name + " + 1", "upper(" + name + ")", name, name + " * 1.0"}) + rows};
    case 8:
        return {fmt::format("REPLACE INTO {0} SELECT {1} FROM {0}{2}", table.name, joined(table.columns, ","), rows)};
    case 9:
        return {"UPDATE OR IGNORE " + table.name + " SET _rowid_ = _rowid_ + 3" + rows};
    case 10:
    case 11:
        return swapValues(table);
    default:
        return {update + value(table.types[column]) + rows + (count > 20 ? " AND length(" + name + ") % 7 < 2" : "")};
    }
}

std::string RandomSql::dependentObject(const Table& table) {
    const std::string column = m_dice.among(table.columns);
    const std::string other = m_dice.among(table.columns);
    const std::size_t number = m_dice.below(3);
    const Table written = *anyTable();
    switch (m_dice.below(6)) {
    case 0:
        return fmt::format("CREATE VIEW w{} AS SELECT {} FROM {}", number, column, table.name);
    case 1:
        return fmt::format("CREATE TRIGGER r{} AFTER {} ON {} BEGIN INSERT OR IGNORE INTO {}({}) VALUES (5); END",
                           number, m_dice.among({"INSERT", "UPDATE", "DELETE"}), table.name, written.name,
                           written.columns.front());
    case 2:
        return fmt::format("CREATE TRIGGER s{0} INSTEAD OF DELETE ON w{0} BEGIN SELECT 1; END", number);
    default:
        const std::string unique = m_dice.sometimes(2, "UNIQUE");
        const std::string terms = m_dice.among(
            {column, column + " COLLATE NOCASE", column + " DESC, " + other, "length(" + column + "), " + other});
        return fmt::format("CREATE {} INDEX i{} ON {}({}){}", unique, number, table.name, terms,
                           m_dice.sometimes(5, " WHERE " + other + " NOTNULL"));
    }
}

Lines RandomSql::changeSchema(const Table& table) {
    const std::string alter = "ALTER TABLE " + table.name;
    const std::string column = m_dice.among(table.columns);
    const std::string newColumn = columnName();
    const std::string other = anyTable()->name;
    const Lines drops = listOf(m_database, "SELECT printf('DROP %s \"%w\"', type, name) FROM sqlite_schema "
                                           "WHERE type != 'table' AND sql NOTNULL");
    switch (m_dice.below(18)) {
    case 0:
    case 1:
        return {m_dice.oneIn(5) ? "CREATE TABLE " + tableName() + " AS SELECT * FROM " + table.name : createTable()};
    case 2:
        return {"DROP TABLE " + table.name};
    case 3:
    case 4:
    case 5:
        return {alter + " ADD " + columnDefinition(newColumn, m_dice.oneIn(6))};
    case 6:
        return {alter + m_dice.among({" ADD h TEXT AS (typeof(" + column + "))", " DROP g", " DROP h"})};
    case 7:
        return {alter + " DROP " + column};
    case 8:
        return {alter + " RENAME " + column + " TO " + newColumn};
    case 9:
        return {alter + " RENAME TO " + tableName()};
    case 10: // Two tables, or two columns, change places.
        if (const std::string& first = table.columns.front(); m_dice.oneIn(2)) {
            return {alter + " RENAME " + column + " TO z", alter + " RENAME " + first + " TO " + column,
                    alter + " RENAME z TO " + first};
        }
        return {alter + " RENAME TO z", "ALTER TABLE " + other + " RENAME TO " + table.name,
                "ALTER TABLE z RENAME TO " + other};
    case 11:
    case 12:
    case 13:
        return {dependentObject(table)};
    case 14:
        return {m_dice.among({"ANALYZE", "REINDEX", "PRAGMA user_version = 4", "PRAGMA user_version = -2",
                              "PRAGMA application_id = 99", "UPDATE sqlite_sequence SET seq = seq / 2",
                              "DELETE FROM sqlite_sequence"})};
    default:
        return {drops.empty() ? createTable() : m_dice.among(drops)};
    }
}

Lines RandomSql::rebuild(const Table& table) {
    Lines kept = table.columns;
    if (kept.size() > 2 && m_dice.oneIn(3)) {
        kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(m_dice.below(kept.size())));
    }
    const bool renameFirst = m_dice.oneIn(2);
    const std::string filled = renameFirst ? table.name : "rebuilt";
    const std::string dropped = renameFirst ? "rebuilt" : table.name;
    std::string create = createTable(filled, kept);
    if (m_dice.oneIn(3)) { // Just as it was.
        sql::Statement text = m_database.prepare("SELECT sql FROM sqlite_schema WHERE printf('\"%w\"', name) = ?");
        text.with(table.name).step();
        create = "CREATE TABLE " + filled + std::string(text.text(0).substr(text.text(0).find('(')));
    }
    Lines statements{
        create, fmt::format("INSERT OR IGNORE INTO {0}({1}) SELECT {1} FROM {2}", filled, joined(kept, ","), dropped),
        "DROP TABLE " + dropped};
    if (renameFirst) {
        statements.insert(statements.begin(), "ALTER TABLE " + table.name + " RENAME TO rebuilt");
    } else {
        statements.push_back("ALTER TABLE rebuilt RENAME TO " + table.name);
    }
    return statements;
}

Lines RandomSql::useVirtualTable() {
    const bool text = m_dice.oneIn(2);
    const std::string name = text ? "virtual_text" : "virtual_box";
    const std::size_t step = 1 + m_dice.below(50);
    const std::string insert =
        series(1 + m_dice.below(60)) +
        (text ? fmt::format("INSERT INTO {} SELECT 'word' || (i * {} % 31) || ' common' FROM n", name, step)
              : fmt::format("REPLACE INTO {} SELECT i * {} % 199, i, i + 2 FROM n", name, step));
    return {"CREATE VIRTUAL TABLE IF NOT EXISTS " + name + (text ? " USING fts5(body)" : " USING rtree(id, low, high)"),
            m_dice.among({insert, insert, insert, "DELETE FROM " + name + " WHERE rowid % 3 > 0",
                          "INSERT INTO virtual_text(virtual_text) VALUES ('optimize')", "DROP TABLE " + name,
                          "ALTER TABLE " + name + " RENAME TO virtual_old", "DROP TABLE virtual_old"})};
}

} // namespace redoweave::test
