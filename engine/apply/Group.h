#pragma once

#include "engine/apply/Intake.h"
#include "engine/model/ChunkWriter.h"

namespace redoweave {

/// Applies the next few transactions of one stream, or the next chunks of its copy, in one transaction of the target.
///
/// There are no savepoints. At a conflict everything is rolled back and done again, with that transaction going to the
/// error queue in place of the tables, so the common case pays nothing for the rare one. Likewise a target may first
/// try to write the changes as sets.
class Group {
public:
    struct Context {
        const std::function<Target&()>& target; ///< Connects, so it is called only when there is something to write.
        Lane& lane;
        Intake& intake;
        std::function<void()> checkInterrupt;
        /// Gives the progress of other streams that a copy with this header brings with it, when it ends.
        std::function<std::vector<Progress>(const TransactionHeader& copy)> broughtBy;
        bool unhurried = false; ///< The target's node has no capture.
    };
    struct Outcome {
        bool advanced = false;
        bool otherHistory = false;        ///< The lane does not continue what has been applied.
        std::optional<CopyProgress> copy; ///< Of the chunks that this group applied.
        std::optional<Notice> trouble;    ///< Why the apply's rules or the target could not take what comes next.
        std::vector<Notice> remarks;
    };

    /// Updates the ledger, whose progress at `index` is the stream's, once that is committed.
    static Outcome run(const Context& context, Ledger& ledger, std::size_t index);

private:
    struct Failure {
        Scn scn = 0;
        Conflict conflict;
    };

    Group(const Context& context, const Ledger& ledger, Progress progress, std::optional<Failure> failure);

    static Outcome run(const Context& context, Ledger& ledger, std::size_t index, bool inSets);
    /// Returns a conflict that it had not been told of.
    std::optional<Failure> attempt();
    bool admits(const ChunkHeader& header);
    [[nodiscard]] bool mustYield() const;
    bool enter(const ChunkHeader& header, const TransactionHeader& transaction);
    void stopAt(Scn scn, const ChunkHeader& header);
    std::optional<Failure> takeChanges(const Chunk& chunk);
    std::optional<Conflict> execute(const Lcr& lcr, const TransactionHeader& transaction);
    [[nodiscard]] bool isOurs(const ChunkHeader& header) const;
    bool passesOver(const ChunkHeader& header);
    void takeCopy(const Chunk& chunk);
    std::optional<Conflict> executeCopied(const Lcr& lcr, Treatment treatment);
    void endCopy(const ChunkHeader& header, const TransactionHeader& transaction);
    void divert(const Lcr& lcr, const TransactionHeader& transaction, const Conflict& conflict, bool copy);
    void endDiversion();

    const Context& m_context;
    Target* m_target = nullptr; ///< Null until its transaction has begun.
    const Ledger& m_ledger;
    Progress m_progress;
    std::vector<Progress> m_brought;
    std::vector<ErrorEntry> m_newErrors;
    std::optional<Failure> m_failure;
    Outcome m_outcome;
    Position m_position; ///< Unlike the progress, it also moves inside a transaction.
    std::uint64_t m_bytes = 0;
    std::chrono::steady_clock::time_point m_began = std::chrono::steady_clock::now();
    TransactionHeader m_provenance;
    bool m_knowsLocalChanges = false;
    bool m_inSets = false;
    bool m_ended = false;
    bool m_refills = false; ///< It has begun a copy that must be applied in one transaction.
    bool m_abandoned = false;
    std::optional<ChunkWriter> m_diversion;
    std::string m_divertedTable;
};

} // namespace redoweave
