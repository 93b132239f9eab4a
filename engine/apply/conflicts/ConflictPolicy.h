#pragma once

#include "engine/api/Conflicts.h"
#include "engine/topology/Topology.h"

#include <memory>

namespace redoweave {

/// What one handler decided about some columns.
struct HandlerDecision {
    enum class Winner : std::uint8_t { Incoming, Current, Both }; ///< The numbers are stored.

    ConflictMethod method = ConflictMethod::Overwrite;
    Winner winner = Winner::Incoming;
    std::vector<std::size_t> columns;
};

/// The outcome of a conflict: each handler's decision, and the row that results.
struct Resolution {
    std::vector<HandlerDecision> decisions;
    Row row; ///< The target's new row, or empty for none. Its values point into the input rows and `sums`.
    std::vector<std::shared_ptr<const std::string>> sums; ///< Owns the text of the decimals that Additive computed.
};

/// An apply's conflict handlers, bound to the columns of one table. It only decides; ConflictResolver writes.
/// Immutable. Each on...() function returns nothing for a conflict that stays unresolved.
///
/// Maximum and Minimum *rank* rows by their `by` column, and decide alike at both ends of a two-way link: a tie goes by
/// the other values, and the deletion of a row ranks just above the row that was deleted.
class ConflictPolicy {
public:
    struct Handler {
        ConflictMethod method = ConflictMethod::Overwrite;
        std::vector<std::size_t> columns; ///< In the order of their names, which is the same at every node.
        bool wholeRow = false;
        std::optional<std::size_t> by;
        std::vector<std::size_t> decided; ///< Those of `columns` that no earlier handler has. Used for updates.
    };

    /// What RowRace has found about an update in one handler's columns, beyond what the current row shows.
    enum class Bias { None, Conflicts, Loses };

    ConflictPolicy(const std::vector<ConflictHandler>& handlers, const TableShape& table,
                   std::optional<ConflictMethod> fallback);

    [[nodiscard]] bool empty() const { return m_handlers.empty(); }
    [[nodiscard]] const std::vector<Handler>& all() const { return m_handlers; }
    /// The index in all() of the first whole-row handler, its method, and its ranking column, each if there is one.
    [[nodiscard]] std::optional<std::size_t> rowIndex() const;
    [[nodiscard]] std::optional<ConflictMethod> rowMethod() const;
    [[nodiscard]] std::optional<std::size_t> rowRank() const;
    /// The method that decides about updates of a column, if there is one.
    [[nodiscard]] std::optional<ConflictMethod> methodFor(std::size_t column) const;

    /// Whether the whole-row handler, which must rank, puts `challenger` above `holder`.
    [[nodiscard]] bool outranks(const Value& challenger, const Value& holder) const {
        return outranks(*rowHandler(), challenger, holder);
    }
    [[nodiscard]] bool outranks(const Handler& handler, const Value& challenger, const Value& holder) const;
    /// Whether a ranking handler prefers `challenger` to `holder` in these columns. Unknown values break no tie.
    [[nodiscard]] bool beats(const Handler& handler, const std::vector<std::size_t>& columns, const Row& challenger,
                             const Row& holder) const;

    /// In a `contested` row, the origin may still be building on a version that has lost. A change to any column of a
    /// handler then conflicts if any other of its columns differs. `biases` is empty, or has one for each handler.
    [[nodiscard]] std::optional<Resolution> onUpdate(const Row& before, const Row& after, const Row& current,
                                                     bool contested, const std::vector<Bias>& biases = {}) const;
    [[nodiscard]] std::optional<Resolution> onDelete(const Row& before, const Row& current) const;
    /// An update or a delete finds no row. `deleted` holds the known ranks with which the row was deleted here.
    [[nodiscard]] std::optional<Resolution> onMissing(const Row& before, const Row& after, const Row& deleted) const;
    /// An incoming row collides with `current` on its key or a unique value. Additive decides only with `mayAdd`.
    [[nodiscard]] std::optional<Resolution> onCollision(const Row& incoming, const Row& current, bool mayAdd) const;

private:
    [[nodiscard]] const Handler* rowHandler() const;
    [[nodiscard]] bool isDecimal(std::size_t column) const {
        return column < m_forms.size() && m_forms[column] == ValueForm::Decimal;
    }
    [[nodiscard]] std::partial_ordering compare(std::size_t column, const Value& left, const Value& right) const;
    std::optional<HandlerDecision> decide(const Handler& handler, std::vector<std::size_t> columns, const Row& before,
                                          const Row& after, const Row& current, Resolution& resolution) const;

    std::vector<Handler> m_handlers;
    std::vector<std::size_t> m_key;
    std::vector<ValueForm> m_forms;
};

} // namespace redoweave
