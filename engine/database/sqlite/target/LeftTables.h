#pragma once

#include "engine/database/sqlite/target/CreatedObjects.h"
#include "engine/database/sqlite/target/WriterContext.h"
#include "engine/model/Lcr.h"

namespace redoweave::sqlite {

/// The tables that stay at a target although their origin has dropped them. All writes join the caller's transaction.
class LeftTables {
public:
    explicit LeftTables(WriterContext& context) : m_context(context) {}

    /// Whether dropping it would take nothing of the target's own: an apply made it, it has no column but the origin's,
    /// and nothing that the target's owner made stands on it. Where `table` lists no columns, any will do.
    bool isOursAlone(const SchemaObject& table);

    void note(const std::string& table);
    /// Returns whether the table was one, which from now on it is not.
    bool take(const std::string& table);

    /// A name that no object has, for rows of this table that are set aside.
    std::string asideNameOf(const std::string& table);
    /// Makes a table of the rows of a query, if it has any, and says so.
    void setAside(const std::string& table, const std::string& query);

private:
    WriterContext& m_context;
    sql::Database& m_database = m_context.database;
    CreatedObjects m_created{m_database};
};

} // namespace redoweave::sqlite
