#pragma once

#include "engine/database/ConflictLog.h"
#include "engine/database/RowWriter.h"
#include "engine/support/Error.h"

namespace redoweave {

/// Writes one origin's changes to one table, and carries out and records what the handlers decide about those that do
/// not fit. It lasts as long as its writer. Each function returns the conflict that is left, if one is.
class Resolver {
public:
    struct Context {
        ConflictLog& log;
        const ApplySpec& apply;
        const Terms& terms;     ///< Of whichever transaction is being applied.
        bool entangled = false; ///< Its origins change one another's rows.
    };

    Resolver(const Context& context, RowWriter& writer, std::string origin);

    std::optional<Notice> write(const RowChange& change, Treatment treatment);
    std::optional<Notice> placeRowsSetAside(Treatment treatment);

    /// Whether all that it does with a change which fits is to write it.
    [[nodiscard]] bool keepsNoRecordOf(const RowChange& change);

private:
    /// What has become of a change before it has met the target's row.
    struct Outcome {
        bool settled = false;
        std::optional<Notice> conflict;
        std::vector<Handlers::Bias> biases;
        /// The row as it was, where a third node would disagree unless the change loses to that.
        std::optional<StoredRow> mustLeave;
    };

    Outcome weighAgainstUnseen(const RowChange& change);
    bool takesValueTakenBack(const RowChange& change);
    bool followsMissedDelete(const RowChange& change);
    Outcome lose(const RowChange& change);
    Outcome replaceRow(const RowChange& change);
    Outcome meetRowWithKey(const RowChange& change, Treatment treatment);
    Outcome decideUpdate(const RowChange& change, const std::vector<Handlers::Bias>& biases);
    void noteDeleted(const Row& row);
    [[nodiscard]] bool ranksAlike(const StoredRow& left, const StoredRow& right) const;
    std::optional<Notice> writeShared(const RowChange& change, Treatment treatment);
    std::optional<Notice> writeOrResolve(const RowChange& change, Treatment treatment);
    std::optional<Notice> resolve(const RowChange& change, const Notice& conflict);
    [[nodiscard]] bool sharesRows() const { return m_context.entangled || m_context.terms.cyclic; }
    std::optional<Verdict> judgeMissing(const RowChange& change);
    bool resolveCollision(const Row& row, bool mayAdd, const std::function<bool()>& place);
    std::optional<Notice> turn(const Row& from, const Row& to);
    void record(ConflictKind kind, const Verdict& verdict, const RowChange& change, const Row& current);

    Context m_context;
    std::string m_origin;
    RowWriter& m_writer;
    Handlers m_handlers;
    std::optional<std::vector<std::vector<std::size_t>>> m_uniqueColumns;
};

/// Places the rows that each of a target's pens has set aside, up to the first conflict. `conflictOf` makes one of an
/// Error and its table, or throws.
template <typename Pen, typename ConflictOf>
std::optional<Conflict> placeAllSetAside(const std::map<Pen*, Treatment>& unsettled, const ConflictOf& conflictOf) {
    for (const auto& [pen, treatment] : unsettled) {
        try {
            if (std::optional<Notice> notice = pen->resolver.placeRowsSetAside(treatment)) {
                return Conflict{pen->writer.table(), std::move(*notice)};
            }
        } catch (const Error& error) {
            return conflictOf(error, pen->writer.table());
        }
    }
    return std::nullopt;
}

} // namespace redoweave
