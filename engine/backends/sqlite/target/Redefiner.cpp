#include "engine/backends/sqlite/target/Redefiner.h"

#include "engine/backends/sqlite/Notices.h"
#include "engine/backends/sqlite/schema/SqliteVersion.h"
#include "engine/backends/sqlite/schema/TableLayout.h"
#include "engine/backends/sqlite/target/Adaptation.h"
#include "engine/backends/sqlite/target/ComputedValueGuard.h"
#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/backends/sqlite/target/RowidStates.h"
#include "engine/backends/sqlite/target/SharedTable.h"
#include "engine/base/SqlText.h"
#include "engine/base/notices/Migrations.h"
#include "engine/base/notices/Replication.h"
#include "engine/spi/SqlLiterals.h"
#include "engine/spi/dialect/ColumnFallback.h"
#include "engine/spi/dialect/ParsableTable.h"

#include <fmt/format.h>

#include <set>

namespace redoweave::sqlite {
namespace {

using Kind = sql::Clause::Kind;
using Names = std::vector<std::string>;

constexpr const char* oldRows = "_redoweave_old";

} // namespace

std::string Redefiner::current() const {
    const std::optional<std::string> createTable = storedDefinition(m_database, m_table);
    return createTable ? *createTable : throw Error(notices::tableMissing(m_table));
}

SchemaObject Redefiner::described(const std::string& createTable) const {
    return layoutOf({.name = m_table, .table = m_table, .sql = createTable, .sqliteVersion = m_sqliteVersion}, {})
        .object;
}

void Redefiner::redefine(const std::string& createTable, const Names& fresh) {
    m_context.working.reset();
    if (createTable == current() && fresh.empty()) {
        return;
    }
    const SchemaObject wanted = described(createTable);
    if (!redefineInPlace(createTable, wanted, fresh)) {
        copyRows(wanted, fresh);
    }
}

/// A record that is too short for a column reads as that column's default, so a new default can change old rows.
bool Redefiner::redefineInPlace(const std::string& createTable, const SchemaObject& wanted, const Names& fresh) {
    const std::string before = current();
    const SchemaObject held = described(before);
    if (!storesAlike(definitionOf(before), definitionOf(createTable)) ||
        std::ranges::any_of(wanted.columns, [&](const Column& column) {
            return sql::isAmong(column.name, fresh) &&
                   (sql::isAmong(column.name, columnNamesOf(held)) || fallbackVaries(wanted, column));
        })) {
        return false;
    }
    const auto countDefaults = [&] {
        std::vector<std::int64_t> counts;
        for (std::size_t i = 0; i < held.columns.size(); ++i) {
            if (const Column& column = held.columns[i]; column.defaultSql != wanted.columns[i].defaultSql) {
                SchemaObject ours = held;
                ours.sqliteVersion = 0;
                sql::Statement count =
                    m_database.prepare(fmt::format("SELECT count(*) FROM main.{} WHERE quote({}) = quote(?)",
                                                   sql::quoted(m_table), sql::quoted(column.name)));
                count.with(fallbackOf(ours, column).values().front()).step();
                counts.push_back(count.integer(0));
            }
        }
        return counts;
    };
    const std::vector<std::int64_t> counts = countDefaults();
    storeDefinition(m_database, m_table, createTable);
    if (countDefaults() == counts) {
        return true;
    }
    storeDefinition(m_database, m_table, before);
    return false;
}

void Redefiner::copyRows(const SchemaObject& wanted, const Names& fresh) {
    const Names held = columnNamesOf(described(current()));
    const bool hadRowids = !definitionOf(current()).withoutRowid;
    std::vector<std::pair<std::string, std::string>> dependents;
    sql::Statement objects =
        m_database.prepare("SELECT name, sql FROM main.sqlite_schema WHERE type IN ('index', 'trigger') AND tbl_name = "
                           "? COLLATE NOCASE AND sql NOTNULL ORDER BY rowid");
    for (objects.with(m_table); objects.step();) {
        dependents.emplace_back(objects.text(0), objects.text(1));
    }
    {
        // The old way of renaming leaves views, triggers and other tables' foreign keys alone.
        const ScopedPragma legacy(m_database, "legacy_alter_table");
        const ScopedPragma tolerant(m_database, "writable_schema");
        sql::run(m_database, fmt::format("ALTER TABLE main.{} RENAME TO {}", sql::quoted(m_table), oldRows));
    }
    createAdapted(m_database, wanted);

    Names columns;
    Names values;
    std::vector<StoredRow> fills;
    if (const std::string rowid = rowidBeside(concatenated(columnNamesOf(wanted), held));
        hadRowids && !rowid.empty() && hasHiddenRowids(m_database, m_table)) {
        columns = values = {rowid};
    }
    for (const Column& column : wanted.columns) {
        if (column.generated) {
            continue;
        }
        columns.push_back(sql::quoted(column.name));
        if (sql::isAmong(column.name, held) && !sql::isAmong(column.name, fresh)) {
            values.push_back(columns.back());
        } else {
            fills.push_back(fallbackOf(wanted, column));
            values.push_back(fmt::format("?{}", fills.size()));
        }
    }
    {
        ComputedValueGuard guard(m_context, m_table, m_sqliteVersion);
        const ScopedPragma unchecked(m_database, "ignore_check_constraints");
        sql::Statement insert = m_database.prepare(
            fmt::format("INSERT OR ABORT INTO main.{}({}) SELECT {} FROM main.{}", sql::quoted(m_table),
                        fmt::join(columns, ", "), fmt::join(values, ", "), oldRows));
        for (int index = 0; const StoredRow& fill : fills) {
            insert.bind(++index, fill.values().front());
        }
        insert.run();
        guard.admitStoredRows();
    }
    m_context.working.reset();
    if (hasTable(m_database, "sqlite_sequence") &&
        sql::hasRow(m_database, "SELECT 1 FROM main.sqlite_sequence WHERE name = ?", oldRows)) {
        sql::run(m_database, "DELETE FROM main.sqlite_sequence WHERE name = ?", m_table);
        sql::run(m_database, "UPDATE main.sqlite_sequence SET name = ? WHERE name = ?", m_table, oldRows);
    }
    sql::run(m_database, fmt::format("DROP TABLE main.{}", oldRows));

    const Names lost = allWhere(held, [&](const auto& column) { return !sql::isAmong(column, columnNamesOf(wanted)); });
    for (const auto& [name, text] : dependents) {
        const std::string_view terms = sql::firstGroupOf(text);
        const bool index = !sql::startsWithWords(text, {"CREATE", "TRIGGER"});
        const bool ours = CreatedObjects(m_database).has(name);
        if (index &&
            std::ranges::any_of(lost, [&](const std::string& column) { return sql::mentions(terms.data(), column); })) {
            if (!ours) {
                m_context.remark(notices::indexDropped(name, m_table));
            }
        } else if (!index ||
                   canMaintain(m_database, {.table = m_table, .sql = text, .sqliteVersion = m_sqliteVersion})) {
            sql::run(m_database, text);
        } else if (ours && !m_context.cyclic) {
            m_context.remark(notices::indexLeftOut(name, m_table, ourSqlite()));
        } else {
            throw Error(notices::notComputable(m_table, name, ourSqlite()));
        }
    }
    CreatedObjects(m_database).prune();
}

/// A check that our SQLite cannot compute is taken on the origin's word.
bool Redefiner::isBroken(const sql::Clause& clause, const std::string& column) {
    const std::string condition = clause.kind == Kind::NotNull
                                      ? sql::quoted(column) + " ISNULL"
                                      : fmt::format("NOT ({}\n)", sql::firstGroupOf(clause.text));
    bool broken = false;
    if (clause.kind == Kind::NotNull || clause.kind == Kind::Check) {
        const std::string query = fmt::format("SELECT 1 FROM main.{} WHERE {}", sql::quoted(m_table), condition);
        sql::isAccepted([&] { broken = sql::hasRow(m_database, query); });
    }
    return broken;
}

void Redefiner::tighten(const std::string& createTable) {
    m_context.working.reset();
    const Definition held = definitionOf(current());
    std::vector<Notice> remarks;
    const auto without = [&](const std::string& text, const ConstraintTest& isUnmet) {
        const std::size_t before = remarks.size();
        const Definition rest =
            withoutNewConstraints(definitionOf(text), held, [&](const sql::Clause& clause, const std::string& column) {
                const bool unmet = isUnmet(clause, column);
                if (unmet) {
                    remarks.push_back(notices::constraintLeftOut(
                        m_table, sql::onOneLine((column.empty() ? "" : column + " ") + clause.text)));
                }
                return unmet;
            });
        return remarks.size() > before ? rest.text() : text;
    };
    const std::string met = without(createTable, std::bind_front(&Redefiner::isBroken, this));
    // A key shows whether the rows fit it only when its index is built, and STRICT only when they are copied.
    const std::size_t certain = remarks.size();
    std::set<std::string> tried;
    for (const auto& [keyed, strict] : {std::pair(true, true), {false, true}, {true, false}, {false, false}}) {
        remarks.erase(remarks.begin() + static_cast<std::ptrdiff_t>(certain), remarks.end());
        std::string text = keyed ? met : without(met, [](const sql::Clause& clause, const std::string&) {
            return clause.kind == Kind::Unique || clause.kind == Kind::PrimaryKey;
        });
        if (Definition loose = definitionOf(text); !strict && loose.strict && !held.strict) {
            loose.strict = false;
            text = loose.text();
            remarks.push_back(notices::constraintLeftOut(m_table, "STRICT"));
        }
        const auto impose = [&] { changeSchemaAtomically(m_context, [&] { redefine(text); }); };
        if (!keyed && !strict) {
            impose();
        } else if (tried.insert(text).second && sql::isAccepted(impose)) {
            break;
        }
    }
    for (Notice& remark : remarks) {
        m_context.remark(std::move(remark));
    }
}

} // namespace redoweave::sqlite
