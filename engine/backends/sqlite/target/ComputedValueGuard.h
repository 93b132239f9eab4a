#pragma once

#include "engine/backends/sqlite/target/ExpressionChecker.h"
#include "engine/backends/sqlite/target/WriterContext.h"

#include <list>

namespace redoweave::sqlite {

/// Keeps our SQLite from storing, in one table of a target, a value that the application's would compute otherwise.
///
/// Stored columns and indexes keep what they compute. One that we cannot compute alike, for any row or for one, is
/// dropped with a remark if it is an index that an apply created, and is otherwise an Error. Checks and virtual columns
/// keep nothing, so those that we cannot compute are only left out of the WorkingSchema. Used by the apply's thread in
/// a write transaction, until the schema changes. The context must outlive it.
class ComputedValueGuard {
public:
    /// Readies the connection for writing to the table. `sqliteVersion` is the origin's. Throws Error.
    ComputedValueGuard(WriterContext& context, std::string table, std::uint32_t sqliteVersion);

    /// Whether rows have to be shown to admit() before they are written or removed.
    [[nodiscard]] bool looksAtRows() const { return !m_rowChecks.empty(); }
    /// Throws Error for a row that cannot be written.
    void admit(const std::vector<std::string>& columns, const Row& row);
    /// As admit(), for all of the table's rows. Due after a statement that has written rows which admit() has not seen.
    void admitStoredRows();

private:
    /// A stored column or an index.
    struct StoredComputation {
        std::string name;
        std::vector<std::string> expressions;
        bool index = false;
    };
    struct RowCheck {
        RowCheck(const TableExpressions& table, StoredComputation what)
            : stored(std::move(what)), checker(table, stored.expressions) {}

        StoredComputation stored;
        ExpressionChecker checker;
    };

    void prepare();
    /// Gives up the unsupported ones of `stored`, and sets up row checks. Returns the columns that the rest depend on.
    std::vector<std::string> vet(TableExpressions& table, std::vector<StoredComputation> stored);
    /// The CREATE TABLE without what we cannot compute. Nothing where the table can stay as it is.
    std::optional<std::string> workingDefinition(TableExpressions& table, std::vector<std::string> needed);
    void giveUp(const StoredComputation& stored);
    void giveUpWhile(const auto& fails); ///< Until no RowCheck fails.

    WriterContext& m_context;
    std::string m_table;
    bool m_otherRelease;
    std::list<RowCheck> m_rowChecks;
    Row m_inputs;
};

} // namespace redoweave::sqlite
