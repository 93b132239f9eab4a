#pragma once

#include "engine/model/Lcr.h"
#include "engine/support/Sqlite.h"

#include <memory>
#include <set>

namespace redoweave {

class RowTable;

/// A column that an expression may use, and where its value is in the rows that it is given.
struct Operand {
    std::string name;
    std::size_t slot = 0;
    Comparison comparison;
    std::vector<std::string> formerNames; ///< Oldest first. Rules know it by those that no other column has now.
};

/// The database in memory in which one thread's expressions run. They can read the row in hand and nothing else.
class Evaluator {
public:
    Evaluator();
    Evaluator(const Evaluator&) = delete;
    Evaluator& operator=(const Evaluator&) = delete;

private:
    friend class Expression;

    std::unique_ptr<RowTable> makeTable(const std::vector<Operand>& operands);
    int authorise(int action, const char* first, const char* second);

    sql::Database m_database;
    std::uint64_t m_lastTable = 0;
    bool m_guarding = false; ///< A user's text is being compiled.
    bool m_callsChance = false;
    bool m_callsCalendar = false;
    std::set<std::pair<std::string, std::string>> m_reads; ///< The tables and columns that the user's text names.
    std::optional<Duration> m_deadline; ///< In this thread's processor time, so that a busy machine fails no rule.
};

/// A user's SQLite expression, compiled once for one table's columns. The evaluator must outlive it.
///
/// The row is shown to SQLite as a virtual table, so columns convert and collate as they do at the source, and only the
/// values that are used are fetched. That table never ends, so one run of the statement serves row after row.
class Expression {
public:
    enum class Scope {
        Bare,   ///< Columns by their bare names.
        Change, ///< old.NAME, new.NAME and payload.
    };

    /// For rows that may lack columns which it names. Those are NULL, and `lacked` is set to one of them.
    static std::unique_ptr<Expression> tolerant(Evaluator& evaluator, const std::string& text, Scope scope,
                                                const TableShape& table, std::string& lacked);

    /// Throws Error.
    Expression(Evaluator& evaluator, std::string text, Scope scope, std::string table,
               const std::vector<Operand>& operands);
    ~Expression();
    Expression(const Expression&) = delete;
    Expression& operator=(const Expression&) = delete;

    /// Whether it is true. An empty row is all NULL, and Scope::Bare reads `after`. Throws Error, also for a value that
    /// it needs and that is not known.
    bool holds(const Row& before, const Row& after);
    /// The same for a message, which has no rows.
    bool holds(const Message& message);
    /// The result as a column of that affinity would store it. Its bytes are kept in `bytes`.
    Value valueFor(const Row& row, std::string& bytes, Affinity affinity = Affinity::Blob);

    /// The slots of the columns that it names in either row, and those that it names in the old one.
    [[nodiscard]] const std::vector<std::size_t>& slotsUsed() const { return m_slots; }
    [[nodiscard]] const std::vector<std::size_t>& oldSlotsUsed() const { return m_oldSlots; }
    /// Whether it can give another result for the same row, as random() and datetime('now') do.
    [[nodiscard]] bool varies() const { return m_varies; }

private:
    void compile(Scope scope);
    void step(const Row& before, const Row& after);

    Evaluator& m_evaluator;
    std::string m_text;
    std::string m_table;
    std::unique_ptr<RowTable> m_old;
    std::unique_ptr<RowTable> m_new;
    std::optional<sql::Statement> m_statement; ///< After the tables, so that it goes before them.
    std::vector<std::size_t> m_slots;
    std::vector<std::size_t> m_oldSlots;
    bool m_varies = false;
    bool m_runsAnew = false; ///< It has a part that SQLite works out once a run, and that must not be kept.
    bool m_readsPayload = false;
};

/// The columns of a table as operands, each in the slot of its own index.
std::vector<Operand> operandsOf(const TableShape& table);
/// The same for all the columns of a definition, generated ones too. They have no comparisons.
std::vector<Operand> operandsOf(const SchemaObject& object);

} // namespace redoweave
