#pragma once

#include "engine/backends/sqlite/target/DefinitionMerge.h"
#include "engine/backends/sqlite/target/WriterContext.h"
#include "engine/model/Lcr.h"

namespace redoweave::sqlite {

/// Gives one table of a target another definition, and keeps its rows, rowids, indexes and triggers. Where the rows are
/// stored alike under both it writes only the definition, and otherwise it copies them. Used by the apply's thread, in
/// a write transaction. Its functions throw Error.
class Redefiner {
public:
    /// `sqliteVersion` is the origin's.
    Redefiner(WriterContext& context, std::string table, std::uint32_t sqliteVersion)
        : m_context(context), m_table(std::move(table)), m_sqliteVersion(sqliteVersion) {}

    /// The table's CREATE TABLE as it is now.
    [[nodiscard]] std::string current() const;

    /// Columns keep their values by name, but the `fresh` ones get what ADD COLUMN would give them at the origin. The
    /// rows must meet the constraints.
    void redefine(const std::string& createTable, const std::vector<std::string>& fresh = {});
    /// As redefine(), but leaves out the new constraints that a row breaks. A remark names each of those.
    void tighten(const std::string& createTable);

private:
    bool redefineInPlace(const std::string& createTable, const SchemaObject& wanted,
                         const std::vector<std::string>& fresh);
    void copyRows(const SchemaObject& wanted, const std::vector<std::string>& fresh);
    bool isBroken(const sql::Clause& clause, const std::string& column);
    [[nodiscard]] SchemaObject described(const std::string& createTable) const;

    WriterContext& m_context;
    sql::Database& m_database = m_context.database;
    std::string m_table;
    std::uint32_t m_sqliteVersion;
};

} // namespace redoweave::sqlite
