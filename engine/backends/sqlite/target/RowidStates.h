#pragma once

#include "engine/backends/sqlite/schema/RowidReferences.h"
#include "engine/backends/sqlite/target/WriterContext.h"

namespace redoweave::sqlite {

/// Whether a table has rowids that are none of its columns.
bool hasHiddenRowids(sql::Database& database, const std::string& table);

/// Records, for each table that one origin writes, whether its rows have the origin's rowids, and works out whether a
/// view, trigger or virtual table needs them to. Writes join the caller's transaction. Used by the apply's thread.
class RowidStates {
public:
    /// The enumerators' values are stored in the target.
    enum class State : std::uint8_t {
        Unknown, ///< There is no record: the table was filled by no copy, or by an earlier release.
        Begun,   ///< The table has been created, or its copy has begun, and no row has come since.
        Kept,    ///< Every row has the origin's rowid.
        Unkept,  ///< Rows came without their rowids, and nothing here was known to need those.
        Stale,   ///< Something needs the rowids, and only a copy can bring them.
    };
    enum class Policy : std::uint8_t {
        Displace, ///< A row gets its rowid, and one that is in its way gets another.
        Agree,    ///< Both nodes write the table and its index, so a row that stays displaced is a conflict.
        Yield,    ///< The target's own application counts on its rowids. A new row gets one only if that is free.
    };
    struct RowidNeeds {
        Policy policy = Policy::Displace;
        bool referenced = false;
        std::string index; ///< A virtual table of the origin's that refers to the table, if any.
    };

    RowidStates(WriterContext& context, std::string origin) : m_context(context), m_origin(std::move(origin)) {}

    State stateOf(const std::string& table);
    void set(const std::string& table, State state);
    void begin(const std::string& table);
    void renameTable(const std::string& from, const std::string& to);
    /// Marks as stale each table that a new view, trigger or virtual table refers to, unless its rowids are kept.
    void noteCreated(const SchemaObject& object);

    RowidNeeds needsOf(const std::string& table) { return needsOf(table, references()); }

    struct OwnedTable {
        std::string name;
        std::string originName;
    };
    /// The tables that need a copy. With `trustsUnknown`, only the stale ones.
    std::vector<OwnedTable> tablesToRenumber(bool trustsUnknown);

private:
    RowidReferences references();
    RowidNeeds needsOf(const std::string& table, const RowidReferences& references);
    std::vector<OwnedTable> ownedTables();
    bool fills(const std::string& virtualTable);

    WriterContext& m_context;
    std::string m_origin;
};

} // namespace redoweave::sqlite
