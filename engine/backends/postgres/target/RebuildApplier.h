#pragma once

#include "engine/backends/postgres/target/SchemaWriter.h"

namespace redoweave::postgres {

/// Applies what a SQLite table rebuild has changed about a table's remaining columns and its constraints. The rows
/// change after the definition does, so call loosen() at the schema change and tighten() when the origin's transaction
/// ends. Used by the apply's thread, in an open transaction.
///
/// A column's type follows only where it mirrored the origin's, and so was not the choice of the target's owner.
class RebuildApplier {
public:
    /// The arguments must outlive this object. The target's table and columns must already have their new names.
    RebuildApplier(const SchemaWriter::Context& context, const SchemaChange& change)
        : m_context(context), m_change(change), m_table(context.ddlFor(*change.after)),
          m_owners(context.bookkeeping.ownersOf(m_table.table())) {}

    /// Drops what the new rows might violate. Returns, by column, the types for tighten() to set. Throws Error.
    std::map<std::string, std::string> loosen();
    /// Sets the final types and constraints. Remarks on each constraint that the target's own rows do not fit.
    void tighten(const std::map<std::string, std::string>& types);

private:
    /// The PostgreSQL type that mirrors a SQLite column's declared type. Empty where none does.
    std::string mirrorOf(const Column& column);
    std::string followType(const Column& before, const Column& after);
    /// The unique constraints before the rebuild, in the new names.
    [[nodiscard]] std::vector<std::vector<std::string>> oldUniques() const;
    QueryResult constraintsOn(const std::vector<std::string>& columns);

    const SchemaWriter::Context& m_context;
    const SchemaChange& m_change;
    TableDdl m_table;
    TableOwners m_owners;
    bool m_alone = m_owners.others(m_context.stream.origin).empty(); ///< No other origin writes the table.
};

} // namespace redoweave::postgres
