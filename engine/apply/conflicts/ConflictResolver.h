#pragma once

#include "engine/apply/conflicts/ConflictLog.h"
#include "engine/spi/RowWriter.h"

namespace redoweave {

/// Writes one origin's changes to one table. For a change that does not fit, it carries out and logs what the
/// ConflictPolicy decides. Each function returns the conflict that stays unresolved, if any. It needs the target's open
/// transaction, and runs on the target's thread. The writer and the context's referents must outlive it.
class ConflictResolver {
public:
    struct Context {
        ConflictLog& log;
        const ApplySpec& apply;
        const ConflictContext& transaction; ///< Updated for each of the origin's transactions.
        bool originsShareRows = false;      ///< As TargetContext::originsShareRows().
    };

    ConflictResolver(const Context& context, RowWriter& writer, std::string origin);

    std::optional<Notice> write(const RowChange& change, WriteMode mode);
    std::optional<Notice> placeRowsSetAside(WriteMode mode);

    /// Whether `change`, if it fits, needs only to be written and leaves nothing in the conflict log.
    [[nodiscard]] bool keepsNoRecordOf(const RowChange& change);

private:
    /// The result of the checks that come before the plain write. `settled` means that no such write is needed.
    struct Outcome {
        bool settled = false;
        std::optional<Notice> conflict;
        std::vector<ConflictPolicy::Bias> biases;
        /// The row before the change, if a third node would diverge unless the ranked columns stay as they are.
        std::optional<StoredRow> mustLeave;
    };

    Outcome weighAgainstUnseen(const RowChange& change);
    bool takesReleasedValue(const RowChange& change);
    bool followsMissedDelete(const RowChange& change);
    Outcome discardLoser(const RowChange& change);
    Outcome replaceRow(const RowChange& change);
    Outcome resolveDuplicateKey(const RowChange& change, WriteMode mode);
    Outcome decideUpdate(const RowChange& change, const std::vector<ConflictPolicy::Bias>& biases);
    Outcome carryOut(ConflictKind kind, const std::optional<Resolution>& resolution, const RowChange& change,
                     const StoredRow& current);
    void noteDeleted(const Row& row);
    [[nodiscard]] bool ranksAlike(const StoredRow& left, const StoredRow& right) const;
    std::optional<Notice> writeShared(const RowChange& change, WriteMode mode);
    std::optional<Notice> writeOrResolve(const RowChange& change, WriteMode mode);
    std::optional<Notice> resolve(const RowChange& change, const Notice& conflict);
    [[nodiscard]] bool sharesRows() const { return m_context.originsShareRows || m_context.transaction.cyclic; }
    std::optional<Resolution> decideMissing(const RowChange& change);
    bool resolveCollision(const Row& row, bool mayAdd, const std::function<bool()>& place);
    std::optional<Notice> rewriteRow(const Row& from, const Row& to);
    void record(ConflictKind kind, const Resolution& resolution, const RowChange& change, const Row& current);

    Context m_context;
    std::string m_origin;
    RowWriter& m_writer;
    ConflictPolicy m_policy;
    std::optional<std::vector<std::vector<std::size_t>>> m_uniqueColumns;
};

} // namespace redoweave
