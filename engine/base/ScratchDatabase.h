#pragma once

#include "engine/base/Sqlite.h"

#include <set>

namespace redoweave::sql {

/// An in-memory database in which SQLite itself parses a source's DDL. Unknown functions and collations get stubs,
/// since only the application has the real ones and nothing here needs their results. For one thread at a time.
class ScratchDatabase {
public:
    ScratchDatabase();

    /// Runs the first statement of the text, and ignores the rest. Throws Error where tryRun() returns false.
    void run(const std::string& statement);
    bool tryRun(const std::string& statement);

    [[nodiscard]] Database& database() { return m_database; }

private:
    bool stubMissingFunction(const Notice& failure);

    Database m_database;
    std::set<std::string> m_functions;
};

} // namespace redoweave::sql
