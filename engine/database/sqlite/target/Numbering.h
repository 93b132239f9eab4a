#pragma once

#include "engine/database/sqlite/schema/RowidReferences.h"
#include "engine/database/sqlite/target/WriterContext.h"

namespace redoweave::sqlite {

/// Whether a table has rowids that are none of its columns.
bool hasHiddenRowids(sql::Database& database, const std::string& table);

/// What a target knows of the rowids that one origin's rows have in its tables, and what it needs of them. All writes
/// join the caller's transaction.
class Numbering {
public:
    /// The numbers are stored.
    enum class State : std::uint8_t {
        Unknown, ///< There is no record: the table was filled by no copy, or by an earlier release.
        Begun,   ///< It has been created, or its copy has begun, and no row has come since.
        Kept,    ///< Every row has the origin's rowid.
        Unkept,  ///< Rows came without, and nothing here was known to need them.
        Stale,   ///< Something needs them, and only a copy can bring them.
    };
    enum class Policy : std::uint8_t {
        Displace, ///< A row gets its rowid, and one that is in its way gets another.
        Agree,    ///< Both nodes write the table and its index, so a row that stays displaced is a conflict.
        Yield,    ///< The target's own application counts on its rowids. A new row gets one only if that is free.
    };
    struct Needs {
        Policy policy = Policy::Displace;
        bool referenced = false;
        std::string index; ///< A virtual table of the origin's that refers to the table, if any.
    };

    Numbering(WriterContext& context, std::string origin) : m_context(context), m_origin(std::move(origin)) {}

    State stateOf(const std::string& table);
    void set(const std::string& table, State state);
    void begin(const std::string& table);
    void renameTable(const std::string& from, const std::string& to);
    /// Makes the tables stale that a new view, trigger or virtual table refers to, unless their rowids are kept.
    void noteCreated(const SchemaObject& object);

    Needs needsOf(const std::string& table) { return needsOf(table, references()); }

    struct Filled {
        std::string name;
        std::string originName;
    };
    /// The tables that need a copy. With `trustsUnknown`, only the stale ones.
    std::vector<Filled> tablesToRenumber(bool trustsUnknown);

private:
    RowidReferences references();
    Needs needsOf(const std::string& table, const RowidReferences& references);
    std::vector<Filled> filledTables();
    bool fills(const std::string& virtualTable);

    WriterContext& m_context;
    std::string m_origin;
};

} // namespace redoweave::sqlite
