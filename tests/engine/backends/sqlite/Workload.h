#pragma once

#include "tests/engine/backends/sqlite/RandomSql.h"

#include <deque>

namespace redoweave::test {

/// An application that does random things to a database, with `secure_delete` off.
class Workload {
public:
    enum class Action : char {
        Commit,     ///< One transaction at most.
        Checkpoint, ///< Empties the log, unless it is being followed.
        Restart,    ///< Closes the database and opens it again.
        Resize,     ///< Changes the page size, for which nobody else may have the database open.
    };

    /// Creates the database, with a random page size, reserve, encoding and vacuum mode.
    Workload(std::filesystem::path file, std::uint64_t seed);

    /// Returns the statements that SQLite accepted, as a script.
    std::string perform(Action action);

private:
    void connect();
    bool run(const std::string& statement);
    std::string pageSizePragma();
    Lines nextStatements();
    void commit();
    void transaction();
    void writeIntoBlob();

    std::filesystem::path m_file;
    Dice m_dice;
    std::optional<sql::Database> m_database;
    std::deque<std::string> m_planned; ///< Each is a commit of its own.
    std::string m_script;
};

} // namespace redoweave::test
