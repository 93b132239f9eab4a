#pragma once

#include "engine/base/Sqlite.h"
#include "engine/model/Lcr.h"

#include <memory>
#include <set>

namespace redoweave {

class HashKey;
class RowTable;

/// A column that an expression may use, and where its value is in the rows that it is given.
struct Operand {
    std::string name;
    std::size_t slot = 0;
    ColumnComparison comparison;
    std::vector<std::string> formerNames; ///< Oldest first. Rules may use any that no other column has now.
};

/// The in-memory SQLite database in which Expressions run. It lets them read the current row and nothing else, and
/// stops one after a second of processor time. An evaluator and its expressions are used by one thread.
class Evaluator {
public:
    Evaluator();
    Evaluator(const Evaluator&) = delete;
    Evaluator& operator=(const Evaluator&) = delete;

private:
    friend class Expression;

    std::unique_ptr<RowTable> makeTable(const std::vector<Operand>& operands);
    int authorise(int action, const char* first, const char* second);

    void hash(sqlite3_context* call, sqlite3_value* value, sqlite3_value* key) noexcept;

    std::map<std::string, std::shared_ptr<const HashKey>> m_keys;
    std::optional<Notice> m_keyFailure;
    sql::Database m_database;
    std::vector<std::string> m_varying; ///< The functions that may give another result at each call.
    std::uint64_t m_lastTable = 0;
    bool m_guarding = false; ///< A user's text is being compiled.
    bool m_callsChance = false;
    bool m_callsCalendar = false;
    std::set<std::pair<std::string, std::string>> m_reads; ///< The tables and columns that the user's text names.
    std::optional<Duration> m_deadline; ///< In this thread's processor time, so that a busy machine fails no rule.
};

/// A user's SQLite expression, compiled once for one table's columns. The evaluator must outlive it, and sets its
/// thread.
///
/// The row is shown to SQLite as a virtual table, so columns convert and collate as they do at the source, and only the
/// values that are used are fetched. That table never ends, so one run of the statement serves row after row.
class Expression {
public:
    enum class Scope {
        Bare,   ///< Columns by their bare names.
        Change, ///< old.NAME, new.NAME and payload.
    };

    /// Compiles for rows that may lack columns which `text` names. Those read as NULL, and `lacked` is set to one of
    /// them.
    static std::unique_ptr<Expression> tolerant(Evaluator& evaluator, const std::string& text, Scope scope,
                                                const TableShape& table, std::string& lacked);

    /// Throws Error where `text` is not one valid expression over the operands.
    Expression(Evaluator& evaluator, std::string text, Scope scope, std::string table,
               const std::vector<Operand>& operands);
    ~Expression();

    /// Whether the expression is true. An empty row is all NULL, and Scope::Bare reads `after`. Throws Error, also
    /// where a value that is needed is not in the log.
    bool holds(const Row& before, const Row& after);
    bool holds(const Message& message); ///< For a user's message, which has a payload and no rows.
    /// The result as a column with `affinity` would store it. Its bytes are kept in `bytes`.
    Value valueFor(const Row& row, std::string& bytes, Affinity affinity = Affinity::Blob);

    /// The slots of the columns that the expression names in either row, and then of those that it names in the old
    /// row.
    [[nodiscard]] const std::vector<std::size_t>& slotsUsed() const { return m_slots; }
    [[nodiscard]] const std::vector<std::size_t>& oldSlotsUsed() const { return m_oldSlots; }
    /// Whether the result can differ for the same row, as with random() and datetime('now').
    [[nodiscard]] bool varies() const { return m_varies; }

private:
    void compile(Scope scope);
    void step(const Row& before, const Row& after);

    Evaluator& m_evaluator;
    std::string m_text;
    std::string m_table;
    std::unique_ptr<RowTable> m_old;
    std::unique_ptr<RowTable> m_new;
    std::optional<sql::Statement> m_statement; ///< Declared after the tables, so that it is destroyed first.
    std::vector<std::size_t> m_slots;
    std::vector<std::size_t> m_oldSlots;
    bool m_varies = false;
    bool m_runsAnew = false; ///< The statement is reset for each row, or SQLite would reuse a part's first result.
    bool m_readsPayload = false;
};

/// The columns of a table as operands, each in the slot of its own index.
std::vector<Operand> operandsOf(const TableShape& table);
/// Likewise for all the columns of a definition, generated ones too. Their affinities and collations are not set.
std::vector<Operand> operandsOf(const SchemaObject& object);

} // namespace redoweave
