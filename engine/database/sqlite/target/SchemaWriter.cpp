#include "engine/database/sqlite/target/SchemaWriter.h"

#include "engine/support/notices/Replication.h"

#include <fmt/core.h>
#include <sqlite3.h>

namespace redoweave::sqlite {
namespace {

/// Turns a pragma on for its lifetime.
class Switched {
public:
    Switched(sql::Database& database, const std::string& pragma)
        : m_database(database), m_off("PRAGMA " + pragma + " = OFF") {
        database.execute("PRAGMA " + pragma + " = ON");
    }
    ~Switched() { sqlite3_exec(m_database.handle(), m_off.c_str(), nullptr, nullptr, nullptr); }
    Switched(const Switched&) = delete;
    Switched& operator=(const Switched&) = delete;

private:
    sql::Database& m_database;
    std::string m_off;
};

} // namespace

bool SchemaWriter::exists(const std::string& name, bool trigger) {
    return m_database
        .prepare("SELECT 1 FROM main.sqlite_schema WHERE name = ? COLLATE NOCASE AND (type = 'trigger') = ?")
        .with(name, trigger)
        .step();
}

void SchemaWriter::requireUnshared(const std::string& table) {
    if (const std::optional<std::string> other = m_bookkeeping.otherFiller(table, m_stream.origin)) {
        throw Error(notices::tableShared(table, m_stream.origin, *other));
    }
}

void SchemaWriter::write(const SchemaChange& change) {
    if (change.before && change.after) {
        alter(change);
    } else if (change.after) {
        create(*change.after);
    } else {
        drop(*change.before);
    }
}

/// A virtual table is only a row of the schema: its data arrives in ordinary tables, and we may not have its module.
void SchemaWriter::editSchemaTable(const std::string& statement, const SchemaObject& object) {
    {
        const Switched writable(m_database, "writable_schema");
        m_database.prepare(statement).with(object.name, object.sql).run();
        m_database.execute(
            fmt::format("PRAGMA main.schema_version = {}", m_database.integer("PRAGMA main.schema_version") + 1));
    }
    m_database.execute("PRAGMA writable_schema = RESET");
}

void SchemaWriter::create(const SchemaObject& object) {
    if (!exists(object.name, object.type == ObjectType::Trigger)) {
        if (object.type == ObjectType::VirtualTable) {
            editSchemaTable("INSERT INTO main.sqlite_schema VALUES ('table', ?1, ?1, 0, ?2)", object);
        } else {
            m_database.prepare(object.sql).run();
        }
    }
    if (object.type == ObjectType::Table) {
        m_bookkeeping.noteFiller(object.name, m_stream.origin);
    }
}

void SchemaWriter::drop(const SchemaObject& object) {
    if (object.type == ObjectType::VirtualTable) {
        editSchemaTable(
            "DELETE FROM main.sqlite_schema WHERE type = 'table' AND rootpage = 0 AND name = ?1 AND ?2 NOTNULL",
            object);
        return;
    }
    if (object.type == ObjectType::Table) {
        requireUnshared(object.name);
        m_bookkeeping.forgetFilled(object.name);
    }
    m_database.prepare(dropOf(object)).run();
}

bool SchemaWriter::alreadyDone(const AlterStep& step, const std::string& table) {
    const auto present = [&](const std::string& name) {
        return step.kind == AlterStep::Kind::RenameTable
                   ? exists(name)
                   : m_database.prepare("SELECT 1 FROM pragma_table_xinfo(?, 'main') WHERE name = ? COLLATE NOCASE")
                         .with(table, name)
                         .step();
    };
    return (step.kind == AlterStep::Kind::AddColumn || !present(step.from)) &&
           (step.kind == AlterStep::Kind::DropColumn || present(step.to));
}

void SchemaWriter::alter(const SchemaChange& change) {
    // The rows are still the old ones, and a view may be broken at the origin too: neither may stop the statement.
    const Switched unchecked(m_database, "ignore_check_constraints");
    const Switched tolerant(m_database, "writable_schema");
    for (const AlterStep& step : stepsOf(change)) {
        if (alreadyDone(step, change.after->name)) {
            continue;
        }
        if (step.kind == AlterStep::Kind::RenameTable) {
            requireUnshared(step.from);
            m_bookkeeping.renameFilled(step.from, step.to);
        } else if (step.kind != AlterStep::Kind::AddColumn) {
            requireUnshared(change.after->name);
        }
        m_database.prepare(step.sql).run();
    }
}

bool SchemaWriter::beginCopyOf(const std::string& table, bool replace) {
    if (replace && !m_bookkeeping.otherFiller(table, m_stream.origin)) {
        m_database.prepare("DELETE FROM main." + sql::quoted(table)).run();
    }
    const bool hasRows = m_database.prepare("SELECT 1 FROM main." + sql::quoted(table)).step();
    m_bookkeeping.beginCopyOf(m_stream.id, table, !hasRows);
    return hasRows;
}

void SchemaWriter::write(const CounterChange& change) {
    if (change.type != CounterType::Sequence) {
        const char* pragma =
            change.type == CounterType::UserVersion ? "PRAGMA main.user_version" : "PRAGMA main.application_id";
        if (m_database.integer(pragma) == change.before) { // Otherwise it is the target's own.
            m_database.execute(fmt::format("{} = {}", pragma, change.after));
        }
        return;
    }
    if (sqlite3_table_column_metadata(m_database.handle(), "main", "sqlite_sequence", nullptr, nullptr, nullptr,
                                      nullptr, nullptr, nullptr) != SQLITE_OK) {
        return;
    }
    // Only a table's sole origin may set its counter back.
    const bool onlyRaise = change.after >= change.before || m_bookkeeping.otherFiller(change.table, m_stream.origin);
    m_database.cached("UPDATE main.sqlite_sequence SET seq = iif(?3, max(seq, ?2), ?2) WHERE name = ?1 COLLATE NOCASE")
        .with(change.table, change.after, onlyRaise)
        .run();
    if (m_database.changes() == 0) {
        m_database.cached("INSERT INTO main.sqlite_sequence VALUES (?, ?)").with(change.table, change.after).run();
    }
}

} // namespace redoweave::sqlite
