#include "engine/backends/sqlite/target/ComputedValueGuard.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/schema/Alteration.h"
#include "engine/backends/sqlite/schema/SqliteVersion.h"
#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/base/SqlText.h"
#include "engine/spi/dialect/ParsableTable.h"

namespace redoweave::sqlite {
namespace {

using Kind = sql::Clause::Kind;
using Names = std::vector<std::string>;

/// The columns of a table's UNIQUE constraints, each of which has an index.
Names uniqueColumns(const TableExpressions& table) {
    Names names;
    for (const sql::Clause& clause : table.definition().constraints) {
        appendAll(names, clause.kind == Kind::Unique ? table.columnsIn(sql::firstGroupOf(clause.text)) : Names());
    }
    for (const sql::ColumnDefinition& column : table.definition().columns) {
        for (const sql::Clause& clause : column.clauses) {
            appendAll(names, clause.kind == Kind::Unique ? Names{column.name} : Names());
        }
    }
    return names;
}

/// Spares an ordinary table the cost of asking SQLite about it.
bool mayCompute(const std::string& createTable) {
    return std::ranges::any_of(sql::tokensOf(createTable), [](std::string_view token) {
        return sql::sameName(token, "AS") || sql::sameName(token, "CHECK") || sql::sameName(token, "DEFAULT");
    });
}

} // namespace

ComputedValueGuard::ComputedValueGuard(WriterContext& context, std::string table, std::uint32_t sqliteVersion)
    : m_context(context), m_table(std::move(table)), m_otherRelease(isOtherRelease(sqliteVersion)) {
    prepare();
}

void ComputedValueGuard::prepare() {
    m_rowChecks.clear();
    std::vector<WorkingSchema::Override> definitions; // The table's comes first.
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
    WorkingSchema::Override& own = definitions.front();
    Names unknownFormulas;
    if (mayCompute(own.real)) {
        const ParsableTable parsable(own.real);
        own.working = parsable.sql;
        unknownFormulas = parsable.unknownFormulas;
        for (const std::string& clause : parsable.clausesLeftOut) {
            if (sql::mentions(clause, "CHECK")) {
                m_context.remark(notices::checkNotTested(m_table, clause, ourSqlite()));
            }
        }
    }
    TableExpressions table(own.working);

    std::vector<StoredComputation> stored;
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
    const Names needed = vet(table, std::move(stored));
    if (const auto* column =
            firstWhere(unknownFormulas, [&](const auto& each) { return sql::isAmong(each, needed); })) {
        throw Error(notices::notComputable(m_table, *column, ourSqlite()));
    }
    own.working = workingDefinition(table, needed).value_or(own.working);
    std::erase_if(definitions, [](const WorkingSchema::Override& each) { return each.working == each.real; });
    m_context.working.use(m_table, std::move(definitions));
    requireLoaded(m_context.database, m_table);
}

Names ComputedValueGuard::vet(TableExpressions& table, std::vector<StoredComputation> stored) {
    Names needed;
    for (StoredComputation& each : stored) {
        const Names& terms = each.expressions;
        if (!std::ranges::all_of(terms, [&](const std::string& term) { return table.isSupported(term); })) {
            giveUp(each);
            continue;
        }
        for (const std::string& term : terms) {
            appendAll(needed, table.columnsIn(term));
        }
        if (m_otherRelease &&
            !std::ranges::all_of(terms, [&](const std::string& term) { return table.isPortable(term); })) {
            m_rowChecks.emplace_back(table, std::move(each));
        }
    }
    return needed;
}

std::optional<std::string> ComputedValueGuard::workingDefinition(TableExpressions& table, Names needed) {
    const auto isInDoubt = [&](std::string_view expression) { return m_otherRelease && !table.isPortable(expression); };
    const auto dropsCheck = [&](const sql::Clause& clause) {
        if (clause.kind != Kind::Check) {
            return false;
        }
        const std::string_view condition = sql::firstGroupOf(clause.text);
        const bool supported = table.isSupported(condition);
        // A row has already passed the checks that came from its source, under the source's own SQLite.
        if ((!supported || isInDoubt(condition)) && CreatedObjects(m_context.database).has(m_table)) {
            return true;
        }
        if (!supported) {
            m_context.remark(notices::checkNotTested(m_table, sql::onOneLine(clause.text), ourSqlite()));
        }
        appendAll(needed, supported ? table.columnsIn(condition) : Names());
        return !supported;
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
            (formula->text == withoutFormula(*formula) || !table.isSupported(name) || isInDoubt(name))) {
            column.clauses = {{Kind::Generated, withoutFormula(*formula)}};
            ++changes;
        }
    }
    return changes > 0 ? std::optional(working.text()) : std::nullopt;
}

/// Drops an index that an apply created, or else throws. On a cycle the drop could reach the origin, which needs it.
void ComputedValueGuard::giveUp(const StoredComputation& stored) {
    CreatedObjects created(m_context.database);
    if (!stored.index || m_context.cyclic || !created.has(stored.name)) {
        throw Error(notices::notComputable(m_table, stored.name, ourSqlite()));
    }
    m_context.database.execute(dropOf({ObjectType::Index, stored.name}));
    created.prune();
    m_context.remark(notices::indexLeftOut(stored.name, m_table, ourSqlite()));
}

void ComputedValueGuard::giveUpWhile(const auto& fails) {
    while (const RowCheck* failed = firstWhere(m_rowChecks, fails)) {
        giveUp(failed->stored);
        prepare();
    }
}

void ComputedValueGuard::admit(const Names& columns, const Row& row) {
    giveUpWhile([&](RowCheck& each) {
        m_inputs.clear();
        for (const std::string& input : each.checker.inputs()) {
            const std::optional<std::size_t> column = sql::indexIn(columns, input);
            m_inputs.push_back(column ? row[*column] : Value());
        }
        return !each.checker.passes(m_inputs);
    });
}

void ComputedValueGuard::admitStoredRows() {
    giveUpWhile([&](RowCheck& each) { return !each.checker.passesAllRows(m_context.database, m_table); });
}

} // namespace redoweave::sqlite
