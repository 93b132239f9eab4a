#pragma once

#include "engine/database/postgres/Footprint.h"
#include "engine/database/postgres/source/Checkpoint.h"

namespace redoweave::postgres {

/// Decides whether a server's log continues the one that a capture has read.
///
/// Positions alone cannot tell. A server that is put back from a disk snapshot keeps its system id, its timeline and
/// our slot, and soon writes other transactions at the positions that we have passed. Its slot is then behind the
/// checkpoint, but so it is after any crash. The checkpoint's witness settles it: the last transaction that the targets
/// depend on must either be confirmed in the slot, or still be in the log with the same position, id and time.
class History {
public:
    /// Asks the server for its timelines. `control` is an ordinary connection to the primary.
    History(Connection& control, Footprint footprint, const SourceContext& context);

    [[nodiscard]] const Timeline& timeline() const { return m_timeline; }

    /// Where to read on from. Throws an Error for which notices::isLogLost() holds if there is no such position, and
    /// from then on throws it for this timeline and database until forgetLoss(), since the signs of a loss fade as the
    /// log grows.
    Lsn resumePosition(const Checkpoint& checkpoint);
    static void forgetLoss(const std::filesystem::path& folder);

private:
    Lsn findPosition(const Checkpoint& checkpoint);
    /// The position up to which the server's log is that of `earlier`: 0 where it does not descend from it.
    [[nodiscard]] Lsn sharedWith(const Timeline& earlier) const;
    bool replaysWitness(const Checkpoint& checkpoint, Lsn confirmed);
    [[nodiscard]] Notice loss(bool wentBack) const;

    Connection& m_control;
    Footprint m_footprint;
    const SourceContext& m_context;
    Timeline m_timeline;
    std::string m_database;
    std::map<std::uint64_t, Lsn> m_forks; ///< Where the server left each earlier timeline.
};

} // namespace redoweave::postgres
