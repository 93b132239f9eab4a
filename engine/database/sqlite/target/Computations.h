#pragma once

#include "engine/database/sqlite/target/ExpressionTrial.h"
#include "engine/database/sqlite/target/WriterContext.h"

#include <list>

namespace redoweave::sqlite {

/// Keeps our SQLite from storing in one table of a target what the application's would compute otherwise.
///
/// Stored columns and indexes keep what they compute. One that we cannot compute alike, for any row or for one, is
/// dropped with a remark if it is an index that an apply created, and is otherwise an Error. Checks and virtual columns
/// keep nothing, so those that we cannot compute are only left out of the WorkingSchema.
class Computations {
public:
    /// Readies the connection for writing to the table. `sqliteVersion` is the origin's. Throws Error.
    Computations(WriterContext& context, std::string table, std::uint32_t sqliteVersion);

    /// Whether rows have to be shown to admit() before they are written or removed.
    [[nodiscard]] bool looksAtRows() const { return !m_trials.empty(); }
    /// Throws Error for a row that cannot be written.
    void admit(const std::vector<std::string>& columns, const Row& row);

private:
    /// A stored column or an index.
    struct Stored {
        std::string name;
        std::vector<std::string> expressions;
        bool index = false;
    };
    struct Trial {
        Trial(const TableExpressions& table, Stored what) : stored(std::move(what)), trial(table, stored.expressions) {}

        Stored stored;
        ExpressionTrial trial;
    };

    void prepare();
    /// Returns the columns that those which stay depend on.
    std::vector<std::string> judge(TableExpressions& table, std::vector<Stored> stored);
    /// Nothing where the table can stay as it is.
    std::optional<std::string> workingDefinition(TableExpressions& table, std::vector<std::string> needed);
    void giveUp(const Stored& stored);

    WriterContext& m_context;
    std::string m_table;
    bool m_otherRelease;
    std::list<Trial> m_trials;
    Row m_inputs;
};

} // namespace redoweave::sqlite
