#pragma once

#include "engine/apply/ChangeExecutor.h"
#include "engine/model/ChunkWriter.h"

namespace redoweave {

/// Applies the next few transactions of one stream, or the next chunks of its copy, in one transaction of the target,
/// together with the new Progress. Runs in the apply's step, with no transaction open. A crash loses the whole batch.
///
/// There are no savepoints. An unresolved conflict rolls the batch back. The redo ends with the failing transaction,
/// which goes to the error queue, so the common case pays nothing for the rare one. Likewise a refused set is redone
/// row by row.
class ApplyBatch {
public:
    struct Context {
        const std::function<TargetSession&()>&
            target; ///< Connects, so it is called only when there is something to write.
        Lane& lane;
        ChangeExecutor& executor;
        std::function<void()> checkInterrupt;
        /// At the end of a full copy with this header, returns the progress of the other streams that it covers.
        std::function<std::vector<Progress>(const TransactionHeader& copy)> coveredBy;
        bool mayRunLong = false; ///< The target's node has no capture, so a batch may exceed its usual size.
    };
    struct Outcome {
        bool advanced = false;
        bool otherHistory = false;        ///< The lane does not continue what has been applied.
        std::optional<CopyProgress> copy; ///< Of the chunks that this batch applied.
        std::optional<Notice> trouble;    ///< Why the apply's rules or the target could not take what comes next.
        std::optional<Notice> awaited;    ///< The batch was rolled back, since it must wait for a capture of this node.
        std::vector<Notice> remarks;
        bool beginsCopy = false;
        bool endsCopy = false;
        std::uint64_t copiedRows = 0;
        std::uint64_t copiedTables = 0;
    };

    /// Applies one batch. `index` is the stream's in `state.progress`, and `state` is updated only after the commit.
    static Outcome run(const Context& context, ApplyState& state, std::size_t index);

private:
    struct Failure {
        Scn scn = 0;
        Conflict conflict;
    };

    ApplyBatch(const Context& context, const ApplyState& state, Progress progress, std::optional<Failure> failure);

    [[nodiscard]] bool setRefused() const { return m_target != nullptr && m_target->setRefused(); }
    /// Whether the target's transaction is going to be rolled back, so that nothing more is worth writing.
    [[nodiscard]] bool isVoid() const { return setRefused() || m_context.executor.awaitedCapture(); }
    std::optional<Failure> attempt(); ///< Returns the first conflict other than m_failure.
    bool admits(const ChunkHeader& header);
    [[nodiscard]] bool mustYield() const;
    bool enter(const ChunkHeader& header, const TransactionHeader& transaction);
    void stopAt(Scn scn, const ChunkHeader& header);
    std::optional<Failure> takeChanges(const Chunk& chunk);
    std::optional<Conflict> execute(const Lcr& lcr, const TransactionHeader& transaction);
    [[nodiscard]] bool isOurs(const ChunkHeader& header) const;
    bool passesOver(const ChunkHeader& header);
    void takeCopy(const Chunk& chunk);
    std::optional<Conflict> executeCopied(const Lcr& lcr, WriteMode mode);
    void endCopy(const ChunkHeader& header, const TransactionHeader& transaction);
    void queueAsError(const Lcr& lcr, const TransactionHeader& transaction, const Conflict& conflict, bool copy);
    void endErrorEntry();

    const Context& m_context;
    TargetSession* m_target = nullptr; ///< Null until the target's transaction has begun.
    const ApplyState& m_state;
    Progress m_progress;
    std::vector<Progress> m_covered;
    std::optional<std::vector<ErrorEntry>> m_keptErrors; ///< m_state's, as the copy that this batch began leaves them.
    std::vector<ErrorEntry> m_newErrors;
    std::optional<Failure> m_failure;
    Outcome m_outcome;
    Position m_position; ///< Unlike m_progress.position, this also moves inside a transaction.
    std::uint64_t m_bytes = 0;
    std::chrono::steady_clock::time_point m_began = std::chrono::steady_clock::now();
    TransactionHeader m_provenance;
    bool m_knowsLocalChanges = false;
    bool m_inSets = false;
    bool m_ended = false;
    bool m_refills = false; ///< The batch has begun a copy that must be applied in one transaction.
    bool m_abandoned = false;
    std::optional<ChunkWriter> m_errorWriter;
    std::string m_errorTable;
};

} // namespace redoweave
