#pragma once

#include "engine/apply/Respeller.h"
#include "engine/apply/conflicts/ConflictResolver.h"

namespace redoweave {

/// An apply's open connection to its Target, and the one way by which LCRs reach it. For each origin and table it keeps
/// the back end's RowWriter and a ConflictResolver, which decides about the rows that do not fit. Used by one thread at
/// a time. After it has thrown, open another.
///
/// Functions that write need begin(). One that returns a Conflict has left no trace if that was in a copy; otherwise
/// the caller must roll back.
class TargetSession {
public:
    /// `remark` logs a committed transaction's notices, and may be null.
    TargetSession(const TargetFactory& factory, ApplySpec apply, const TargetContext& context,
                  std::function<void(Notice)> remark = nullptr);
    TargetSession(const TargetSession&) = delete;
    TargetSession& operator=(const TargetSession&) = delete;

    /// For what needs no transaction. Writing goes through the session.
    [[nodiscard]] Target& database() { return *m_target; }
    /// In a transaction with sets, use it only after awaitSets() has succeeded.
    [[nodiscard]] ApplyStore& store() { return m_target->store(); }
    ApplyState applyState(); ///< Reads the stored state, from which conflictCount() goes on.

    /// With `inSets`, the target may gather changes and write many at a time. Once it has refused such a set,
    /// setRefused() is true and further writes do nothing. The caller must then roll back, and redo all without sets.
    void begin(const StreamInfo& stream, const TransactionHeader& provenance, bool inSets = false);
    [[nodiscard]] bool setRefused() const { return m_setRefused; }
    /// As in Target. Each returns false if any set of this transaction has been refused.
    [[nodiscard]] bool writeSets() { return !(m_setRefused = m_setRefused || !m_target->writeSets()); }
    [[nodiscard]] bool awaitSets() { return !(m_setRefused = m_setRefused || !m_target->awaitSets()); }
    /// Whether the caller should commit soon for other writers' sake, and can without parting rows that swap values.
    bool keepsOthersWaiting() { return m_unsettled.empty() && m_target->keepsOthersWaiting(); }
    void commit(); ///< Synced on return. With sets, requires that writeSets() has succeeded.
    void rollback();
    void commitProgress(const Progress& progress); ///< In a transaction of its own.

    void beginTransaction(ConflictContext context); ///< Begins one of the origin's transactions.
    /// Applies one LCR, and resolves what the apply's handlers can.
    std::optional<Conflict> execute(const Lcr& lcr, WriteMode mode);
    /// Ends one of the origin's transactions: places the rows that were set aside, and finishes table rebuilds.
    std::optional<Conflict> endTransaction();
    /// As in Target, once the sets and writers are out of the way.
    std::optional<Conflict> handle(const HandlerCall& call);
    std::optional<Conflict> beginRefill(const Refill& refill);
    std::optional<Conflict> removeTable(const OutdatedTable& table);
    void endCopy();

    /// The row that a change would meet, in its table's shape. Empty where there is none.
    StoredRow currentRow(const RowChange& change);
    [[nodiscard]] ConflictLog& conflictLog() { return m_log; }
    /// The number of resolved conflicts on record, as of the last commit.
    [[nodiscard]] std::uint64_t conflictCount() const { return m_conflictCount; }
    void clearConflicts(std::uint64_t through);

private:
    /// What writes one origin's rows of one shape.
    struct Table {
        Table(TargetSession& session, const TableShape& shape);

        std::unique_ptr<RowWriter> writer;
        ConflictResolver resolver;
    };

    Table* tableFor(const TableShape& shape); ///< Null if a set has been refused.
    std::optional<Notice> write(const RowChange& change, WriteMode mode);
    std::optional<Conflict> placeRowsSetAside();
    /// Destroys the writers, which know the present schema. Returns false instead if a set has been refused.
    bool closeTables();
    /// Runs `work` with the tables closed.
    std::optional<Conflict> changeSchema(const std::string& table, const std::function<void()>& work);

    std::unique_ptr<Target> m_target;
    ApplySpec m_apply;
    bool m_originsShareRows;
    std::function<void(Notice)> m_remark;
    Respeller m_respeller{m_apply.columnTypes};
    ConflictLog m_log;
    std::uint64_t m_conflictCount = 0;
    bool m_recount = false; ///< Conflict records may have been deleted since they were last counted.

    StreamInfo m_stream;
    ConflictContext m_transaction;
    bool m_inSets = false;
    bool m_setRefused = false;
    std::map<std::pair<StreamId, std::uint64_t>, Table> m_tables; ///< By stream and shape.
    std::map<Table*, WriteMode> m_unsettled;                      ///< Those whose writers have work left.
};

} // namespace redoweave
