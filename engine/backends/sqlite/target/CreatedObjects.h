#pragma once

#include "engine/base/SqlQueries.h"

namespace redoweave::sqlite {

/// Whether the main database has a table of that name. Some tables of ours are made only when they are first needed.
bool hasTable(sql::Database& database, const std::string& name);
/// Whether a table of the main database has that column, be it generated or not.
bool hasColumn(sql::Database& database, const std::string& table, const std::string& column);

/// Records which tables, indexes, views and triggers an apply has created from a source's definitions. Any other is the
/// target's own, and is never changed to suit our SQLite. Writes join the caller's transaction, on the apply's thread.
class CreatedObjects {
public:
    explicit CreatedObjects(sql::Database& database) : m_database(database) {}

    /// The name under which a trigger is listed, since a table may have the same name as a trigger.
    static std::string ofTrigger(const std::string& name) { return "trigger " + name; }

    bool has(const std::string& name);
    void note(const std::string& name);
    void rename(const std::string& from, const std::string& to);
    void forget(const std::string& name);
    void prune(); ///< Forgets the objects that have been dropped.

private:
    sql::Database& m_database;
};

} // namespace redoweave::sqlite
