#include "engine/backends/sqlite/target/Adaptation.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/schema/SqliteVersion.h"
#include "engine/backends/sqlite/target/ExpressionChecker.h"
#include "engine/backends/sqlite/target/SharedTable.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Storage.h"
#include "engine/rules/SchemaTransform.h"
#include "engine/spi/dialect/ParsableTable.h"
#include "engine/topology/Topology.h"

#include <fmt/format.h>

namespace redoweave::sqlite {
namespace {

using Kind = sql::Clause::Kind;

SchemaObject parsableTable(SchemaObject table, std::vector<Notice>& remarks) {
    const ParsableTable parsable(table.sql);
    table.sql = parsable.sql;
    for (const std::string& clause : parsable.clausesLeftOut) {
        remarks.push_back(notices::clauseLeftOut(table.name, clause, ourSqlite()));
    }
    if (parsable.unknownFormulas.empty()) {
        return table;
    }
    // As a rule would drop them: with all that depends on them.
    SchemaObject narrower = transformedTable(
        table, {TransformStep{.kind = TransformStep::Kind::DropColumn, .names = parsable.unknownFormulas}});
    for (const Column& column : table.columns) {
        if (named(narrower.columns, column.name) == nullptr) {
            remarks.push_back(notices::clauseLeftOut(table.name, sql::onOneLine(column.sql), ourSqlite()));
        }
    }
    return narrower;
}

} // namespace

SchemaObject adaptedTable(const SchemaObject& table, std::vector<Notice>& remarks) {
    if (table.native) {
        return table;
    }
    SchemaObject result = parsableTable(table, remarks);
    TableExpressions expressions(result.sql);
    sql::TableDefinition definition = expressions.definition();
    bool changed = false;
    const auto dropsUnique = [&](const sql::Clause& clause, std::string_view terms) {
        const std::vector<std::string> columns =
            clause.kind == Kind::Unique ? expressions.columnsIn(terms) : std::vector<std::string>();
        if (std::ranges::all_of(columns,
                                [&](const std::string& name) { return expressions.isSupported(sql::quoted(name)); })) {
            return false;
        }
        remarks.push_back(
            notices::clauseLeftOut(table.name, fmt::format("UNIQUE ({})", sql::onOneLine(terms)), ourSqlite()));
        return changed = true;
    };
    std::erase_if(definition.constraints,
                  [&](const sql::Clause& clause) { return dropsUnique(clause, sql::firstGroupOf(clause.text)); });
    for (std::size_t i = 0; i < definition.columns.size() && i < result.columns.size(); ++i) {
        sql::ColumnDefinition& column = definition.columns[i];
        const std::string name = sql::quoted(column.name);
        std::erase_if(column.clauses, [&](const sql::Clause& clause) { return dropsUnique(clause, name); });
        for (sql::Clause& clause : column.clauses) {
            if (clause.kind == Kind::Generated && isStored(clause) &&
                (!expressions.isSupported(name) ||
                 (isOtherRelease(table.sqliteVersion) && !expressions.isPortable(name)))) {
                clause.text.replace(clause.text.size() - std::string_view("STORED").size(), std::string::npos,
                                    "VIRTUAL");
                remarks.push_back(notices::columnMadeVirtual(table.name, column.name, ourSqlite()));
                changed = true;
            }
        }
        result.columns[i].sql = changed || result.sql != table.sql ? column.text() : result.columns[i].sql;
    }
    result.sql = changed ? definition.text() : result.sql;
    return result;
}

void createAdapted(sql::Database& database, const SchemaObject& table) {
    try {
        sql::run(database, table.sql);
        return;
    } catch (const Error& error) {
        if (!notices::statementFailed.matches(error.notice()) || !sql::ScratchDatabase().tryRun(table.sql)) {
            throw;
        }
    }
    // SQLite looks for the functions only when it creates a table, and not when it reads the definition later.
    sql::TableDefinition bare = definitionOf(table.sql);
    const auto isCheck = [](const sql::Clause& clause) { return clause.kind == Kind::Check; };
    std::erase_if(bare.constraints, isCheck);
    for (sql::ColumnDefinition& column : bare.columns) {
        std::erase_if(column.clauses, isCheck);
        for (sql::Clause& clause : column.clauses) {
            clause.text = clause.kind == Kind::Generated ? withoutFormula(clause) : clause.text;
        }
    }
    sql::run(database, bare.text());
    storeDefinition(database, table.name, table.sql);
}

void addAdapted(sql::Database& database, const std::string& table, const Column& column) {
    const std::string start = "ALTER TABLE main." + sql::quoted(table) + " ADD COLUMN ";
    // For a check, or a generated column's NOT NULL, SQLite would go through the rows and compute all their virtual
    // columns. So the column is added without these clauses, with a placeholder that then gives way to them in
    // sqlite_schema.
    sql::ColumnDefinition bare = sql::TableDefinition("(" + column.sql + "\n)", 1).columns.at(0);
    if (std::erase_if(bare.clauses,
                      [&](const sql::Clause& clause) {
                          return clause.kind == Kind::Check || (clause.kind == Kind::NotNull && column.generated);
                      }) == 0 ||
        column.native) {
        sql::run(database, start + column.sql);
        return;
    }
    const std::string marked = bare.text() + " CONSTRAINT _redoweave";
    sql::run(database, start + marked);
    const char* unmarked =
        "SELECT replace(sql, ?2, ?3) FROM main.sqlite_schema WHERE type = 'table' AND name = ?1 COLLATE NOCASE";
    storeDefinition(database, table, sql::findText(database, unmarked, table, marked, column.sql).value_or(""));
}

bool canMaintain(sql::Database& database, const SchemaObject& index) {
    const std::optional<std::string> createTable = storedDefinition(database, index.table);
    if (!createTable) {
        return true; // For CREATE INDEX to refuse.
    }
    TableExpressions table(*createTable);
    const std::vector<std::string> terms = termsOfIndex(index.sql);
    const auto anyTerm = [&](const auto& test) { return std::ranges::any_of(terms, test); };
    const bool lostColumn = std::ranges::any_of(index.columns, [&](const Column& column) {
        return column.generated && table.columnsIn(sql::quoted(column.name)).empty() &&
               anyTerm([&](const std::string& term) { return sql::mentions(term, column.name); });
    });
    if (lostColumn || anyTerm([&](const std::string& term) { return !table.isSupported(term); })) {
        return false;
    }
    if (!isOtherRelease(index.sqliteVersion) ||
        !anyTerm([&](const std::string& term) { return !table.isPortable(term); })) {
        return true;
    }
    return ExpressionChecker(table, terms).passesAllRows(database, index.table);
}

void createViewOrTrigger(WriterContext& context, const SchemaObject& object) {
    try {
        sql::run(context.database, sql::withPlainNumbers(object.sql));
    } catch (const Error& error) {
        // SQLite looks up no name in the body of either, so a refusal is about syntax, or about a trigger's table.
        const bool lacksTable = error.notice().arguments.back().starts_with("no such table") && !object.columns.empty();
        if (!notices::statementFailed.matches(error.notice()) || lacksTable) {
            throw;
        }
        context.remark(notices::objectLeftOut(object.name, ourSqlite()));
    }
}

} // namespace redoweave::sqlite
