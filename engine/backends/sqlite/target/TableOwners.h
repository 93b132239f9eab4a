#pragma once

#include "engine/base/SqlQueries.h"

#include <optional>
#include <vector>

namespace redoweave::sqlite {

/// Records which origins write each table of a target, and where their columns differ from the table's because they
/// change their schemas one by one. Writes join the caller's transaction. Used by the connection's thread.
class TableOwners {
public:
    explicit TableOwners(sql::Database& database) : m_database(database) {}

    /// One origin can fill a table from several sources: by several captures, or by tables that rules give one name.
    struct TableSource {
        const std::string& origin;
        const std::string& capture;
        const std::string& originName; ///< Empty where no rule has renamed the table.
    };

    void note(const std::string& table, const TableSource& source);
    /// Throws Error where the origin writes a name that differs only in case, which in PostgreSQL is another table.
    void requireOwnName(const std::string& table, const std::string& origin);
    /// Another source of the same origin, named for people, if one fills the table.
    std::optional<std::string> sibling(const std::string& table, const TableSource& source);
    /// Keeps the capture's origin as an owner of its tables, but leaves its sources to be noted anew.
    void forgetSources(const std::string& capture);
    std::vector<std::string> of(const std::string& table); ///< The origins that write the table.
    void renameTable(const std::string& from, const std::string& to);
    /// The origin has renamed a table that rules give another name.
    void renameSource(const std::string& table, const TableSource& from, const std::string& originName);
    void forgetSource(const std::string& table, const TableSource& source);
    void leave(const std::string& table, const std::string& origin);
    void forgetTable(const std::string& table);

    /// The table's name for a column that the origin still calls `name`, if it has another.
    std::optional<std::string> aliasOf(const std::string& table, const std::string& origin, const std::string& name);
    /// The origin has renamed its column `from`, which had an alias, to `to`.
    void renameAliased(const std::string& table, const std::string& origin, const std::string& from,
                       const std::string& to);
    /// The table's column has been renamed. The `others`, origins that have yet to follow, get an alias for it.
    void renameColumn(const std::string& table, const std::vector<std::string>& others, const std::string& from,
                      const std::string& to);

    /// Records whether an origin has dropped one of the table's columns.
    void setDropped(const std::string& table, const std::string& origin, const std::string& column, bool dropped);
    bool hasDropped(const std::string& table, const std::string& origin, const std::string& column);
    void forgetColumn(const std::string& table, const std::string& column);

private:
    sql::Database& m_database;
};

} // namespace redoweave::sqlite
