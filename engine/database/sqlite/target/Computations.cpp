#include "engine/database/sqlite/target/Computations.h"

#include "engine/database/sqlite/schema/Alteration.h"
#include "engine/database/sqlite/schema/Legible.h"
#include "engine/database/sqlite/schema/Release.h"
#include "engine/database/sqlite/target/CreatedObjects.h"
#include "engine/support/SqlText.h"
#include "engine/support/notices/Schemas.h"

namespace redoweave::sqlite {
namespace {

using Kind = sql::Clause::Kind;
using Names = std::vector<std::string>;

void append(Names& names, const Names& more) {
    names.insert(names.end(), more.begin(), more.end());
}

/// The columns of a table's UNIQUE constraints, each of which has an index.
Names uniqueColumns(const TableExpressions& table) {
    Names names;
    for (const sql::Clause& clause : table.definition().constraints) {
        append(names, clause.kind == Kind::Unique ? table.columnsIn(sql::firstGroupOf(clause.text)) : Names());
    }
    for (const sql::ColumnDefinition& column : table.definition().columns) {
        for (const sql::Clause& clause : column.clauses) {
            append(names, clause.kind == Kind::Unique ? Names{column.name} : Names());
        }
    }
    return names;
}

/// Spares an ordinary table the cost of asking SQLite about it.
bool mayCompute(const std::string& createTable) {
    const std::vector<std::string_view> tokens = sql::tokensOf(createTable);
    return std::any_of(tokens.begin(), tokens.end(), [](std::string_view token) {
        return sql::sameName(token, "AS") || sql::sameName(token, "CHECK") || sql::sameName(token, "DEFAULT");
    });
}

} // namespace

Computations::Computations(WriterContext& context, std::string table, std::uint32_t sqliteVersion)
    : m_context(context), m_table(std::move(table)), m_otherRelease(isOtherRelease(sqliteVersion)) {
    prepare();
}

void Computations::prepare() {
    m_trials.clear();
    std::vector<WorkingSchema::Definition> definitions; // The table's comes first.
    sql::Statement rows = m_context.database.prepare(
        "SELECT name, sql FROM main.sqlite_schema WHERE tbl_name = ? COLLATE NOCASE AND rootpage > 0 AND sql NOTNULL "
        "ORDER BY type DESC");
    for (rows.with(m_table); rows.step();) {
        definitions.push_back(
            {std::string(rows.text(0)), std::string(rows.text(1)), sql::withPlainNumbers(rows.text(1))});
    }
    if (definitions.empty()) {
        return;
    }
    WorkingSchema::Definition& own = definitions.front();
    Names unknownFormulas;
    if (mayCompute(own.real)) {
        const LegibleTable legible(own.real);
        own.working = legible.sql;
        unknownFormulas = legible.unknownFormulas;
        for (const std::string& clause : legible.clausesLeftOut) {
            if (sql::mentions(clause, "CHECK")) {
                m_context.remark(notices::checkNotTested(m_table, clause, ourSqlite()));
            }
        }
    }
    TableExpressions table(own.working);

    std::vector<Stored> stored;
    const Names unique = uniqueColumns(table);
    for (const sql::ColumnDefinition& column : table.definition().columns) {
        const sql::Clause* formula = TableExpressions::formulaOf(column);
        if (formula != nullptr && (isStored(*formula) || sql::isAmong(column.name, unique))) {
            stored.push_back({column.name, {sql::quoted(column.name)}});
        }
    }
    for (auto index = definitions.begin() + 1; index != definitions.end(); ++index) {
        stored.push_back({index->name, termsOfIndex(index->working), true});
    }
    const Names needed = judge(table, std::move(stored));
    for (const std::string& column : unknownFormulas) {
        if (sql::isAmong(column, needed)) {
            throw Error(notices::notComputable(m_table, column, ourSqlite()));
        }
    }
    own.working = workingDefinition(table, needed).value_or(own.working);
    std::erase_if(definitions, [](const WorkingSchema::Definition& each) { return each.working == each.real; });
    m_context.working.use(m_table, std::move(definitions));
    requireLoaded(m_context.database, m_table);
}

Names Computations::judge(TableExpressions& table, std::vector<Stored> stored) {
    Names needed;
    for (Stored& each : stored) {
        const Names& terms = each.expressions;
        if (!std::all_of(terms.begin(), terms.end(),
                         [&](const std::string& term) { return table.isUnderstood(term); })) {
            giveUp(each);
            continue;
        }
        for (const std::string& term : terms) {
            append(needed, table.columnsIn(term));
        }
        if (m_otherRelease &&
            !std::all_of(terms.begin(), terms.end(), [&](const std::string& term) { return table.isSettled(term); })) {
            m_trials.emplace_back(table, std::move(each));
        }
    }
    return needed;
}

std::optional<std::string> Computations::workingDefinition(TableExpressions& table, Names needed) {
    const auto isInDoubt = [&](std::string_view expression) { return m_otherRelease && !table.isSettled(expression); };
    const auto dropsCheck = [&](const sql::Clause& clause) {
        if (clause.kind != Kind::Check) {
            return false;
        }
        const std::string_view condition = sql::firstGroupOf(clause.text);
        const bool understood = table.isUnderstood(condition);
        // A row has passed the checks that came from its source, and by the SQLite that counts.
        if ((!understood || isInDoubt(condition)) && CreatedObjects(m_context.database).has(m_table)) {
            return true;
        }
        if (!understood) {
            m_context.remark(notices::checkNotTested(m_table, sql::onOneLine(clause.text), ourSqlite()));
        }
        append(needed, understood ? table.columnsIn(condition) : Names());
        return !understood;
    };
    sql::TableDefinition working = table.definition();
    std::size_t changes = std::erase_if(working.constraints, dropsCheck);
    for (sql::ColumnDefinition& column : working.columns) {
        changes += std::erase_if(column.clauses, dropsCheck);
    }
    for (sql::ColumnDefinition& column : working.columns) {
        const sql::Clause* formula = TableExpressions::formulaOf(column);
        const std::string name = sql::quoted(column.name);
        if (formula != nullptr && !sql::isAmong(column.name, needed) &&
            (formula->text == withoutFormula(*formula) || !table.isUnderstood(name) || isInDoubt(name))) {
            column.clauses = {{Kind::Generated, withoutFormula(*formula)}};
            ++changes;
        }
    }
    return changes > 0 ? std::optional(working.text()) : std::nullopt;
}

/// On a cycle the drop could reach the origin, whose application needs the index.
void Computations::giveUp(const Stored& stored) {
    CreatedObjects created(m_context.database);
    if (!stored.index || m_context.cyclic || !created.has(stored.name)) {
        throw Error(notices::notComputable(m_table, stored.name, ourSqlite()));
    }
    m_context.database.execute(dropOf({ObjectType::Index, stored.name}));
    created.prune();
    m_context.remark(notices::indexLeftOut(stored.name, m_table, ourSqlite()));
}

void Computations::admit(const Names& columns, const Row& row) {
    for (auto each = m_trials.begin(); each != m_trials.end();) {
        m_inputs.clear();
        for (const std::string& input : each->trial.inputs()) {
            const std::optional<std::size_t> column = sql::indexIn(columns, input);
            m_inputs.push_back(column ? row[*column] : Value());
        }
        if (each->trial.passes(m_inputs)) {
            ++each;
            continue;
        }
        giveUp(each->stored);
        prepare();
        each = m_trials.begin();
    }
}

} // namespace redoweave::sqlite
