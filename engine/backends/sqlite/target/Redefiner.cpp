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
#include "engine/base/notices/Storage.h"
#include "engine/spi/dialect/ColumnFallback.h"
#include "engine/spi/dialect/ParsableTable.h"

#include <fmt/format.h>

#include <set>

namespace redoweave::sqlite {
namespace {

using Kind = sql::Clause::Kind;
using Names = std::vector<std::string>;

constexpr const char* oldRows = "_redoweave_old";

/// A name for the rowid that none of these columns hides. Empty where they hide all three.
std::string rowidBeside(const Names& columns) {
    for (const char* alias : {"rowid", "_rowid_", "oid"}) {
        if (!sql::isAmong(alias, columns)) {
            return alias;
        }
    }
    return {};
}

bool isRefusal(const Error& error) {
    return notices::statementFailed.matches(error.notice());
}

} // namespace

std::string Redefiner::current() const {
    sql::Statement row =
        m_database.prepare("SELECT sql FROM main.sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE");
    if (!row.with(m_table).step()) {
        throw Error(notices::tableMissing(m_table));
    }
    return std::string(row.text(0));
}

SchemaObject Redefiner::described(const std::string& createTable) const {
    return layoutOf({.name = m_table, .table = m_table, .sql = createTable, .sqliteVersion = m_sqliteVersion}, {})
        .object;
}

void Redefiner::store(const std::string& createTable) {
    editSchemaTable(m_database,
                    "UPDATE main.sqlite_schema SET sql = ?2 WHERE type = 'table' AND name = ?1 COLLATE NOCASE", m_table,
                    createTable);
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
        std::any_of(wanted.columns.begin(), wanted.columns.end(), [&](const Column& column) {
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
    store(createTable);
    if (countDefaults() == counts) {
        return true;
    }
    store(before);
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
        m_database.prepare(fmt::format("ALTER TABLE main.{} RENAME TO {}", sql::quoted(m_table), oldRows)).run();
    }
    createAdapted(m_database, wanted);

    Names columns;
    Names values;
    std::vector<StoredRow> fills;
    Names all = columnNamesOf(wanted);
    all.insert(all.end(), held.begin(), held.end());
    if (const std::string rowid = rowidBeside(all);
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
        m_database.prepare("SELECT 1 FROM main.sqlite_sequence WHERE name = ?").with(oldRows).step()) {
        m_database.prepare("DELETE FROM main.sqlite_sequence WHERE name = ?").with(m_table).run();
        m_database.prepare("UPDATE main.sqlite_sequence SET name = ? WHERE name = ?").with(m_table, oldRows).run();
    }
    m_database.prepare(fmt::format("DROP TABLE main.{}", oldRows)).run();

    Names lost = held;
    std::erase_if(lost, [&](const std::string& column) { return sql::isAmong(column, columnNamesOf(wanted)); });
    for (const auto& [name, text] : dependents) {
        const std::string_view terms = sql::firstGroupOf(text);
        const bool index = !sql::startsWithWords(text, {"CREATE", "TRIGGER"});
        const bool ours = CreatedObjects(m_database).has(name);
        if (index && std::any_of(lost.begin(), lost.end(),
                                 [&](const std::string& column) { return sql::mentions(terms.data(), column); })) {
            if (!ours) {
                m_context.remark(notices::indexDropped(name, m_table));
            }
        } else if (!index ||
                   canMaintain(m_database, {.table = m_table, .sql = text, .sqliteVersion = m_sqliteVersion})) {
            m_database.prepare(text).run();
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
    try {
        return (clause.kind == Kind::NotNull || clause.kind == Kind::Check) &&
               m_database.prepare(fmt::format("SELECT 1 FROM main.{} WHERE {}", sql::quoted(m_table), condition))
                   .step();
    } catch (const Error& error) {
        return isRefusal(error) ? false : throw error;
    }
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
        const bool last = !keyed && !strict;
        try {
            if (tried.insert(text).second || last) {
                changeSchemaAtomically(m_context, [&] { redefine(text); });
                break;
            }
        } catch (const Error& error) {
            if (last || !isRefusal(error)) {
                throw;
            }
        }
    }
    for (Notice& remark : remarks) {
        m_context.remark(std::move(remark));
    }
}

} // namespace redoweave::sqlite
