#pragma once

#include "engine/support/Sqlite.h"

#include <set>

namespace redoweave::sql {

/// A database in memory in which SQLite itself reads a source's definitions for us. It stands in for whatever
/// functions and collations they name, since only the application has the real ones and nothing here needs their
/// results.
class Workbench {
public:
    Workbench();

    /// Runs one statement, and never what may follow it. Throws Error.
    void run(const std::string& statement);
    bool tryRun(const std::string& statement);

    [[nodiscard]] Database& database() { return m_database; }

private:
    bool standInFor(const Notice& failure);

    Database m_database;
    std::set<std::string> m_functions;
};

} // namespace redoweave::sql
