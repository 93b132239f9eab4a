#include "tests/engine/backends/sqlite/Workload.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <utility>

namespace redoweave::test {

Workload::Workload(std::filesystem::path file, std::uint64_t seed) : m_file(std::move(file)), m_dice(seed) {
    m_database.emplace(m_file, sql::Open::Create);
    run(pageSizePragma());
    int reserved = m_dice.among<int>({0, 0, 1, 8, 32});
    m_script += fmt::format(".filectrl reserve_bytes {}\n", reserved);
    sqlite3_file_control(m_database->handle(), "main", SQLITE_FCNTL_RESERVE_BYTES, &reserved);
    run("PRAGMA encoding = " + m_dice.among({"'UTF-8'", "'UTF-8'", "'UTF-16le'", "'UTF-16be'"}));
    run("PRAGMA auto_vacuum = " + m_dice.among({"NONE", "FULL", "INCREMENTAL"}));
    run("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; CREATE TABLE t(a, b)");
    connect();
}

void Workload::connect() {
    m_database.emplace(m_file, sql::Open::ReadWrite);
    run("PRAGMA secure_delete = OFF; PRAGMA synchronous = OFF");
    m_database->setBusyTimeout(Duration(0));
    run("PRAGMA cache_size = " + m_dice.among({"2", "10", "2000"})); // A small cache spills into the log.
    run("PRAGMA wal_autocheckpoint = " + m_dice.among({"0", "20", "1000"}));
    run("PRAGMA foreign_keys = " + m_dice.among({"OFF", "OFF", "OFF", "ON"}));
    run("PRAGMA legacy_alter_table = " + m_dice.among({"OFF", "OFF", "OFF", "ON"}));
}

std::string Workload::pageSizePragma() {
    return "PRAGMA page_size = " + m_dice.among({"512", "512", "512", "1024", "1024", "4096", "16384", "65536"});
}

bool Workload::run(const std::string& statement) {
    const bool accepted = sqlite3_exec(m_database->handle(), statement.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK;
    m_script += accepted ? statement + ";\n" : "";
    return accepted;
}

std::string Workload::perform(Action action) {
    switch (action) {
    case Action::Commit:
        commit();
        break;
    case Action::Checkpoint:
        run("PRAGMA wal_checkpoint(" + m_dice.among({"PASSIVE", "FULL", "RESTART", "TRUNCATE"}) + ")");
        break;
    case Action::Restart:
        connect();
        break;
    case Action::Resize:
        m_database->execute("PRAGMA journal_mode = DELETE");
        run(pageSizePragma() + "; VACUUM");
        m_database->execute("PRAGMA journal_mode = WAL; PRAGMA schema_version");
        break;
    }
    return std::exchange(m_script, {});
}

Lines Workload::nextStatements() {
    RandomSql random(*m_database, m_dice);
    const std::optional<RandomSql::Table> table = random.anyTable();
    const std::size_t roll = m_dice.below(100);
    if (!table) {
        return {random.createTable()};
    }
    if (roll < 62) {
        return random.changeRows(*table);
    }
    if (roll < 92) {
        return random.changeSchema(*table);
    }
    return roll < 96 ? random.rebuild(*table) : random.useVirtualTable();
}

void Workload::commit() {
    const std::size_t roll = m_planned.empty() ? m_dice.below(100) : 100;
    if (roll < 3) {
        run(m_dice.among({"VACUUM", "VACUUM", "PRAGMA incremental_vacuum"}));
    } else if (roll < 8) {
        writeIntoBlob();
    } else if (roll < 55) {
        transaction();
    } else {
        for (bool accepted = false; !accepted; m_planned.pop_front()) {
            while (m_planned.empty()) {
                const Lines statements = nextStatements();
                m_planned.assign(statements.begin(), statements.end());
            }
            accepted = run(m_planned.front());
        }
    }
}

void Workload::transaction() {
    run("BEGIN");
    for (std::size_t left = 1 + m_dice.below(6); left > 0 && m_database->inTransaction(); --left) {
        const bool undone = m_dice.oneIn(6) && run("SAVEPOINT s");
        for (const std::string& statement : nextStatements()) {
            if (m_database->inTransaction()) {
                run(statement);
            }
        }
        if (undone) {
            run("ROLLBACK TO s");
        }
    }
    if (m_dice.oneIn(15) || !run("COMMIT")) {
        run("ROLLBACK");
    }
}

void Workload::writeIntoBlob() {
    const std::optional<RandomSql::Table> table = RandomSql(*m_database, m_dice).anyTable();
    if (!table || table->generates) { // SQLite does not keep generated columns up with such a write.
        return;
    }
    // With the table's name as a string, and only if it has rowids.
    sql::Statement names =
        m_database->prepare("SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) "
                            "c WHERE printf('\"%w\"', t.name) = ? AND NOT t.wr");
    std::vector<std::pair<std::string, std::string>> columns;
    for (names.with(table->name); names.step();) {
        columns.emplace_back(names.text(0), names.text(1));
    }
    for (const auto& [name, column] : columns) {
        const std::int64_t rowid = m_database->integer(
            fmt::format("SELECT _rowid_ FROM {0} WHERE typeof({1}) = 'blob' ORDER BY length({1}) DESC", table->name,
                        sql::quoted(column)));
        sqlite3_blob* blob = nullptr;
        if (rowid != 0 && sqlite3_blob_open(m_database->handle(), "main", name.c_str(), column.c_str(), rowid, 1,
                                            &blob) == SQLITE_OK) {
            const std::string bytes = std::to_string(10 + m_dice.below(90));
            sqlite3_blob_write(blob, bytes.data(), 2, sqlite3_blob_bytes(blob) - 2);
            sqlite3_blob_close(blob);
            m_script += fmt::format("-- {} is written at the end of {}.{} in row {}\n", bytes, name, column, rowid);
            return;
        }
    }
}

} // namespace redoweave::test
