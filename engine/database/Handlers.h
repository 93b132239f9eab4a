#pragma once

#include "engine/model/Conflicts.h"
#include "engine/topology/Topology.h"

#include <memory>

namespace redoweave {

/// What one handler decided about some columns.
struct Ruling {
    enum class Winner : std::uint8_t { Incoming, Current, Both }; ///< The numbers are stored.

    ConflictMethod method = ConflictMethod::Overwrite;
    Winner winner = Winner::Incoming;
    std::vector<std::size_t> columns;
};

struct Verdict {
    std::vector<Ruling> rulings;
    Row row; ///< What the target's row is to be. Empty where there is to be none. It borrows its bytes.
    std::vector<std::shared_ptr<const std::string>> sums; ///< Those of the decimals that it has added up.
};

/// An apply's conflict handlers as they bear on one table. It decides, and writes nothing. Each function returns
/// nothing for a conflict that stays unresolved.
///
/// Maximum and Minimum decide alike at both ends of a two-way link: a tie goes by the other values, and the deletion of
/// a row ranks just above the row that was deleted.
class Handlers {
public:
    struct Handler {
        ConflictMethod method = ConflictMethod::Overwrite;
        std::vector<std::size_t> columns; ///< In the order of their names, which is the same at every node.
        bool wholeRow = false;
        std::optional<std::size_t> by;
        std::vector<std::size_t> decided; ///< Those of its columns that no handler before it has, for an update.
    };

    /// What is known of an update in one handler's columns, beyond what the current row shows.
    enum class Bias { None, Conflicts, Loses };

    Handlers(const std::vector<ConflictHandler>& handlers, const TableShape& table,
             std::optional<ConflictMethod> fallback);

    [[nodiscard]] bool empty() const { return m_handlers.empty(); }
    [[nodiscard]] const std::vector<Handler>& all() const { return m_handlers; }
    /// Which of them decides about whole rows, if one does.
    [[nodiscard]] std::optional<std::size_t> rowIndex() const;
    /// The method that decides about whole rows, if there is one.
    [[nodiscard]] std::optional<ConflictMethod> rowMethod() const;
    /// The column by which it ranks them, if it does.
    [[nodiscard]] std::optional<std::size_t> rowRank() const;
    /// The method that decides about updates of a column, if there is one.
    [[nodiscard]] std::optional<ConflictMethod> methodFor(std::size_t column) const;

    /// Whether it ranks one value of that column above another.
    [[nodiscard]] bool outranks(const Value& challenger, const Value& holder) const {
        return outranks(*rowHandler(), challenger, holder);
    }
    [[nodiscard]] bool outranks(const Handler& handler, const Value& challenger, const Value& holder) const;
    /// Whether a handler that ranks prefers one version of these columns to another. Unknown values break no tie.
    [[nodiscard]] bool beats(const Handler& handler, const std::vector<std::size_t>& columns, const Row& challenger,
                             const Row& holder) const;

    /// In a `contested` row, the origin may still be building on a version that has lost. A change to any column of a
    /// list then conflicts where any other column of that list differs. `biases` is empty, or has one for each handler.
    [[nodiscard]] std::optional<Verdict> onUpdate(const Row& before, const Row& after, const Row& current,
                                                  bool contested, const std::vector<Bias>& biases = {}) const;
    [[nodiscard]] std::optional<Verdict> onDelete(const Row& before, const Row& current) const;
    /// `deleted` holds the rank of the row as it was deleted here, as often as that is known.
    [[nodiscard]] std::optional<Verdict> onMissing(const Row& before, const Row& after, const Row& deleted) const;
    /// An incoming row meets one with its key or one of its unique values. Only `mayAdd` lets Additive decide.
    [[nodiscard]] std::optional<Verdict> onCollision(const Row& incoming, const Row& current, bool mayAdd) const;

private:
    [[nodiscard]] const Handler* rowHandler() const;
    [[nodiscard]] bool isDecimal(std::size_t column) const {
        return column < m_forms.size() && m_forms[column] == ValueForm::Decimal;
    }
    [[nodiscard]] std::partial_ordering compare(std::size_t column, const Value& left, const Value& right) const;
    std::optional<Ruling> decide(const Handler& handler, std::vector<std::size_t> columns, const Row& before,
                                 const Row& after, const Row& current, Verdict& verdict) const;

    std::vector<Handler> m_handlers;
    std::vector<std::size_t> m_key;
    std::vector<ValueForm> m_forms;
};

} // namespace redoweave
