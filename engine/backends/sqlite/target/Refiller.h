#pragma once

#include "engine/backends/sqlite/target/OrphanedTables.h"
#include "engine/backends/sqlite/target/SharedTable.h"
#include "engine/spi/Target.h"

namespace redoweave::sqlite {

/// Carries out the refills of one transaction of a target: empty() and conform() before a table's copy, finish() after
/// the copy, and scrub() before the commit. Rows and values that are to outlast the copy wait in temporary tables. Used
/// by the apply's thread. Its functions throw Error.
class Refiller {
public:
    explicit Refiller(WriterContext& context) : m_context(context) {}

    /// Deletes the origin's rows, and stashes what is to stay. `refill.table` must have the apply's `column_types`.
    void empty(const Refill& refill, const ChangeOrigin& author);
    /// After empty(): removes the columns, constraints and indexes that an edit of the rules no longer allows.
    void conform(const Refill& refill, const ChangeOrigin& author);
    void removeTable(const OutdatedTable& outdated, const ChangeOrigin& author);
    /// The tables that finish() will write to.
    [[nodiscard]] std::vector<std::string> tables() const;
    void finish();

    /// Call it last before the commit. Where values were removed that rules hide, it overwrites the file's free pages
    /// and returns true.
    bool scrub();
    void forget(); ///< Call it on rollback.

private:
    struct Stash {
        Refill refill;
        std::string name;
        std::string originColumn;
        std::vector<std::string> columns; ///< The stashed columns, quoted.
        std::vector<std::string> own;     ///< Those of them that only the target has.
    };

    void requireOwnRows(const SchemaObject& table, const ChangeOrigin& author, bool edited);
    void beginScrubbing(const std::string& table);
    void scrubSetAside(const std::string& table, const OutdatedTable& edit, const ChangeOrigin& author);
    void restore(const Stash& stash);

    WriterContext& m_context;
    sql::Database& m_database = m_context.database;
    std::vector<Stash> m_stashes;
    std::optional<ScopedPragma> m_secureDelete;
};

} // namespace redoweave::sqlite
