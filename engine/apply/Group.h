#pragma once

#include "engine/database/Target.h"
#include "engine/model/ChunkReader.h"
#include "engine/model/ChunkWriter.h"
#include "engine/model/Snapshot.h"
#include "engine/queue/Lane.h"

namespace redoweave {

/// Applies the next few transactions of one stream, or the next chunks of its copy, in one transaction of the target.
///
/// There are no savepoints. At a conflict everything is rolled back and done again, with that transaction going to the
/// error queue in place of the tables, so the common case pays nothing for the rare one.
class Group {
public:
    struct Context {
        Target& target;
        Lane& lane;
        const ApplySpec& apply;
        std::function<void()> checkInterrupt;
    };

    struct Outcome {
        bool advanced = false;
        bool otherHistory = false;        ///< The lane does not continue what has been applied.
        std::optional<CopyProgress> copy; ///< Of the chunks that this group applied.
    };

    /// Updates `progress` and `errors` once they are committed.
    static Outcome run(const Context& context, Progress& progress, std::vector<ErrorEntry>& errors);

private:
    struct Failure {
        Scn scn = 0;
        Conflict conflict;
    };

    Group(const Context& context, Progress progress, const std::vector<ErrorEntry>& errors,
          std::optional<Failure> failure);

    /// Returns a conflict that it had not been told of.
    std::optional<Failure> attempt();
    bool admits(const ChunkHeader& header);
    std::optional<Failure> takeChanges(const Chunk& chunk);
    void takeCopy(const Chunk& chunk);
    void divert(const Lcr& lcr, Scn scn, const Conflict& conflict, bool copy);
    void endDiversion();
    [[nodiscard]] Treatment treatmentOf(const Lcr& lcr) const;

    const Context& m_context;
    Progress m_progress;
    const std::vector<ErrorEntry>& m_oldErrors;
    std::vector<ErrorEntry> m_newErrors;
    std::optional<Failure> m_failure;
    Outcome m_outcome;
    Position m_position; ///< Unlike the progress, it also moves inside a transaction.
    std::uint64_t m_bytes = 0;
    bool m_ended = false;
    std::optional<ChunkWriter> m_diversion;
    std::string m_divertedTable;
};

} // namespace redoweave
