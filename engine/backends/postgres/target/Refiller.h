#pragma once

#include "engine/backends/postgres/target/SchemaWriter.h"

namespace redoweave::postgres {

/// Carries out the refills of one target transaction: begin() for each table, then the copy's rows, then finish(). Old
/// values that are to outlast the copy wait in temporary tables. Used by the apply's thread. Throws Error.
class Refiller {
public:
    /// Deletes the origin's rows, and then removes what an edit of the rules no longer allows. A failure leaves no
    /// trace.
    void begin(const Refill& refill, const SchemaWriter::Context& context);
    void removeTable(const OutdatedTable& outdated, const SchemaWriter::Context& context);
    void finish(const SchemaWriter::Context& context);
    /// Notes a table's files before a schema change, so that scrub() can tell whether that has rewritten it.
    void watch(const SchemaObject& table, Connection& connection);
    /// Removes from the server's files and statistics the values that the transaction has hidden, and freezes the rows
    /// of the tables that it has rewritten. Call it last before the commit. The role must own the tables.
    void scrub(const SchemaWriter::Context& context);

private:
    struct Stash {
        Refill refill;
        std::string name; ///< Of the temporary table. Empty where nothing is kept.
        std::vector<std::string> columns;
        std::vector<std::string> own; ///< The columns that only the target has.
    };

    void hide(const SchemaObject& table, const OutdatedTable& edit, const SchemaWriter::Context& context);
    static void fill(Stash& stash, const std::string& rows, const SchemaWriter::Context& context);
    static void restore(const Stash& stash, const SchemaWriter::Context& context);

    std::vector<Stash> m_stashes;
    std::map<Oid, ResultRow> m_files;   ///< The filesOf() each table that is watched.
    std::set<std::string> m_unscrubbed; ///< The tables whose files hold values that the rules now hide.
    bool m_hasHidden = false;           ///< The files of the errors and conflicts may hold such values.
};

} // namespace redoweave::postgres
