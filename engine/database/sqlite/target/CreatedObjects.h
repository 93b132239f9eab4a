#pragma once

#include "engine/support/Sqlite.h"

namespace redoweave::sqlite {

/// Some tables of ours are made only when they are first needed.
bool hasTable(sql::Database& database, const std::string& name);

/// The tables, indexes, views and triggers that an apply has created from a source's definitions. Any other is the
/// target's own, and is never changed to suit our SQLite. All writes join the caller's transaction.
class CreatedObjects {
public:
    explicit CreatedObjects(sql::Database& database) : m_database(database) {}

    /// The name under which a trigger is listed, since a table may have its own.
    static std::string ofTrigger(const std::string& name) { return "trigger " + name; }

    bool has(const std::string& name);
    void note(const std::string& name);
    void rename(const std::string& from, const std::string& to);
    void forget(const std::string& name);
    /// Forgets those that have been dropped.
    void prune();

private:
    sql::Database& m_database;
};

} // namespace redoweave::sqlite
