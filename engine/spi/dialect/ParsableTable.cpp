#include "engine/spi/dialect/ParsableTable.h"

#include "engine/base/ScratchDatabase.h"
#include "engine/base/SqlText.h"

#include <algorithm>

namespace redoweave {
namespace {

using Kind = sql::Clause::Kind;

bool parses(const std::string& statement) {
    return sql::ScratchDatabase().tryRun(statement);
}

/// TableDefinition would lose any other option, and that may be about how rows are stored.
bool hasKnownOptions(std::string_view createTable) {
    const std::string_view body = sql::firstGroupOf(createTable);
    const std::vector<std::string_view> options =
        sql::tokensOf(createTable.substr(static_cast<std::size_t>(body.data() + body.size() - createTable.data())));
    return std::ranges::all_of(options, [](std::string_view token) {
        return sql::isAmong(token, {")", ",", ";", "WITHOUT", "ROWID", "STRICT"});
    });
}

} // namespace

sql::TableDefinition definitionOf(std::string_view createTable) {
    const std::vector<std::string> elements = sql::tableElements(createTable);
    const auto firstConstraint = std::ranges::find_if(elements, [](const std::string& element) {
        return element.empty() ||
               sql::isAmong(sql::tokensOf(element).front(), {"CONSTRAINT", "PRIMARY", "UNIQUE", "CHECK", "FOREIGN"});
    });
    return {createTable, static_cast<std::size_t>(firstConstraint - elements.begin())};
}

bool isStored(const sql::Clause& generated) {
    return sql::sameName(sql::tokensOf(generated.text).back(), "STORED");
}

std::string withoutFormula(const sql::Clause& generated) {
    return isStored(generated) ? "AS (NULL) STORED" : "AS (NULL)";
}

ParsableTable::ParsableTable(const std::string& createTable) : sql(sql::withPlainNumbers(createTable)) {
    if (parses(sql) || sql::firstGroupOf(sql).empty() || !hasKnownOptions(sql)) {
        return;
    }
    sql::TableDefinition table = definitionOf(sql);
    // Each clause is tried alone, on a spare column of a table that has all the names.
    std::string frame = table.head;
    for (const sql::ColumnDefinition& column : table.columns) {
        frame += sql::quoted(column.name) + ", ";
    }
    const auto isUnparsable = [&](const sql::Clause& clause) {
        return !parses(frame + "_redoweave " + clause.text + "\n)");
    };
    const auto leaveOut = [&](const sql::Clause& clause) {
        clausesLeftOut.push_back(sql::onOneLine(clause.text));
        return true;
    };
    const auto leavesOutCheck = [&](const sql::Clause& clause) {
        return clause.kind == Kind::Check && isUnparsable(clause) && leaveOut(clause);
    };
    std::erase_if(table.constraints, leavesOutCheck);
    for (sql::ColumnDefinition& column : table.columns) {
        std::erase_if(column.clauses, leavesOutCheck);
        if (std::erase_if(column.clauses, [&](const sql::Clause& clause) {
                return clause.kind == Kind::Other && sql::mentions(clause.text, "DEFAULT") && isUnparsable(clause) &&
                       leaveOut(clause);
            }) > 0) {
            unknownDefaults.push_back(column.name);
        }
        for (sql::Clause& clause : column.clauses) {
            if (clause.kind == Kind::Generated && isUnparsable(clause) &&
                sql::isAmong(sql::tokensOf(clause.text).back(), {")", "STORED", "VIRTUAL"})) {
                clause.text = withoutFormula(clause);
                unknownFormulas.push_back(column.name);
            }
        }
    }
    sql = table.text();
}

} // namespace redoweave
