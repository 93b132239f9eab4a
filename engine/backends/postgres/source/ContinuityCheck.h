#pragma once

#include "engine/backends/postgres/SlotResources.h"
#include "engine/backends/postgres/source/Checkpoint.h"

#include <variant>

namespace redoweave::postgres {

/// Decides whether a server's WAL continues the one that a capture has read. Used by the capture's thread while its
/// source opens. Calls block on the server. The connection and the context must outlive it.
///
/// Positions alone cannot tell. A server that is restored from a disk snapshot keeps its system id, its timeline and
/// our slot, and soon writes other transactions at the positions that we have passed. Its slot is then behind the
/// checkpoint, but so it is after any crash. Checkpoint::lastDelivered settles it: that transaction must either be
/// confirmed in the slot, or still be in the log with the same position, id and time.
class ContinuityCheck {
public:
    /// Asks the server for its timelines. `control` is an ordinary connection to the primary.
    ContinuityCheck(Connection& control, SlotResources resources, const SourceContext& context);

    [[nodiscard]] const WalTimeline& timeline() const { return m_timeline; }

    /// The position from which to read on or, where there is none, a notice for which notices::isLogLost() holds.
    using Verdict = std::variant<Lsn, Notice>;
    /// The signs of a loss fade as the log grows, so a loss is stored, and reported for this timeline and database
    /// until forgetLoss().
    Verdict resumePosition(const Checkpoint& checkpoint);
    static void forgetLoss(const std::filesystem::path& folder);

private:
    Verdict findPosition(const Checkpoint& checkpoint);
    /// The position up to which the server's log equals that of timeline `earlier`. 0 where it is no descendant of
    /// that.
    [[nodiscard]] Lsn sharedWith(const WalTimeline& earlier) const;
    bool replaysLastDelivered(const Checkpoint& checkpoint, Lsn confirmed);
    [[nodiscard]] Notice loss(bool wentBack) const;

    Connection& m_control;
    SlotResources m_resources;
    const SourceContext& m_context;
    WalTimeline m_timeline;
    std::string m_database;
    std::map<std::uint64_t, Lsn> m_forks; ///< Where the server left each earlier timeline.
};

} // namespace redoweave::postgres
