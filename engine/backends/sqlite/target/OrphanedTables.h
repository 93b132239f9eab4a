#pragma once

#include "engine/backends/sqlite/target/CreatedObjects.h"
#include "engine/backends/sqlite/target/WriterContext.h"
#include "engine/model/Lcr.h"

namespace redoweave::sqlite {

/// Records the tables that stay at a target although their origin has dropped them, and sets rows aside in new tables.
/// Writes join the caller's transaction. Used by the apply's thread.
class OrphanedTables {
public:
    explicit OrphanedTables(WriterContext& context) : m_context(context) {}

    /// Whether dropping the table would take nothing of the target's own: an apply made it, it has no column but the
    /// origin's, and no object of the target's owner depends on it. Where `table` lists no columns, any will do.
    bool isOursAlone(const SchemaObject& table);

    void note(const std::string& table);
    /// Removes the table from the record. Returns whether it was listed and still exists.
    bool take(const std::string& table);

    /// A name that no object has, for rows of this table that are set aside.
    std::string asideNameOf(const std::string& table);
    /// Stores the rows of a query, if it has any, in a new table, and names that in a remark.
    void setAside(const std::string& table, const std::string& query);

private:
    WriterContext& m_context;
    sql::Database& m_database = m_context.database;
    CreatedObjects m_created{m_database};
};

} // namespace redoweave::sqlite
