#pragma once

#include "engine/base/SqlQueries.h"

namespace redoweave::sqlite {

/// Lets an apply's connection see other table and index definitions than the file holds. Used by the apply's thread.
///
/// SQLite evaluates every check and every virtual column of each row that it writes, and fails where it lacks a
/// function. A *working* definition leaves out those that we cannot compute, and stores rows just as the real one does.
/// SQLite reads definitions only from sqlite_schema, so the working ones are put there, read, and taken out again, all
/// within the write transaction that use() requires. No other connection ever sees them.
///
/// Whenever SQLite reads the schema anew, it gets the real definitions. That can make a write fail, but never wrong.
class WorkingSchema {
public:
    explicit WorkingSchema(sql::Database& database) : m_database(database) {}

    struct Override {
        std::string name;
        std::string real;
        std::string working;
    };

    /// Sets the working definitions of a table and its indexes. Those of other tables stay.
    void use(const std::string& table, std::vector<Override> definitions);
    void reset(); ///< Goes back to the real definitions. Call it before any schema change.

private:
    void write(std::string Override::*text);

    sql::Database& m_database;
    std::map<std::string, std::vector<Override>> m_tables;
};

/// Has the connection read sqlite_schema anew.
void reloadSchema(sql::Database& database);

/// Throws Error where our SQLite could not parse the table or one of its indexes, which a write would then leave stale.
void requireLoaded(sql::Database& database, const std::string& table);

} // namespace redoweave::sqlite
