#pragma once

#include "engine/apply/conflicts/ConflictPolicy.h"
#include "engine/apply/conflicts/UnseenChanges.h"

namespace redoweave {

/// Decides between an incoming change and the concurrent local changes to the same row: those that its origin had not
/// seen. The constructor decides, and nothing is written. The policy and the change must outlive it.
///
/// The origin meets each local change in turn, whereas the row here shows only the last. If an incoming change had to
/// beat only the last, the nodes would diverge whenever an earlier one wins at the origin: a row that was inserted and
/// deleted again, or a value that was set and set back. So it has to beat them all. Once a change has done so, they are
/// *superseded*, and no longer count against what the origin builds on the winner.
class RowRace {
public:
    enum class Fate {
        Ordinary, ///< The handlers decide against the current row, with biases() for an update.
        Loses,    ///< Nothing of the incoming change is written.
        Replaces, ///< The incoming update's row replaces one that was inserted here.
    };

    /// `superseded` has, for each of the handlers, the SCN through which this node's changes no longer count.
    /// `contested` is as for ConflictPolicy::onUpdate().
    RowRace(const ConflictPolicy& policy, const RowChange& incoming, std::vector<UnseenChange> unseen,
            std::vector<Scn> superseded, bool contested);

    [[nodiscard]] Fate fate() const { return m_fate; }
    [[nodiscard]] const std::vector<ConflictPolicy::Bias>& biases() const { return m_biases; }
    /// Whether the two sides conflict, so that one version is chosen.
    [[nodiscard]] bool isContest() const { return m_isContest; }
    /// The constructor's `superseded`, updated for this change.
    [[nodiscard]] const std::vector<Scn>& superseded() const { return m_superseded; }

    /// A column that was added and set here, and that the winning row lacks, so the origin will lose its value.
    [[nodiscard]] const std::string& columnLeftBehind() const { return m_columnLeftBehind; }
    /// Whether the change conflicts with a local one that follows another which the origin will merge with it. The
    /// origin then decides about a version of the row that this node never has.
    [[nodiscard]] bool followsMerge() const { return m_followsMerge; }
    /// Whether the change wins only because an earlier change of its origin won. A third node, which gets the two
    /// streams in any order, cannot know that.
    [[nodiscard]] bool dependsOnOrder() const { return m_dependsOnOrder; }

private:
    using Changes = std::vector<const UnseenChange*>;

    [[nodiscard]] Changes standing(std::size_t handler) const;
    Changes takeAccepted(std::size_t handler, Changes& rivals) const;
    void noteAccepted(std::size_t handler, const Changes& accepted, bool incomingWins);
    [[nodiscard]] bool beats(std::size_t handler, const std::vector<std::size_t>& columns,
                             const UnseenChange& own) const;
    [[nodiscard]] std::optional<Scn> sameVersionAmong(std::size_t handler, const std::vector<std::size_t>& columns,
                                                      const Changes& rivals) const;
    void weighDelete(std::size_t handler, const Changes& rivals);
    void weighRow(std::size_t handler, Changes rivals);
    void weighList(std::size_t handler);
    void noteColumnLeftBehind(const Changes& losers);

    const ConflictPolicy& m_policy;
    const RowChange& m_incoming;
    std::vector<UnseenChange> m_unseen;
    std::vector<Scn> m_superseded;
    bool m_contested;
    Fate m_fate = Fate::Ordinary;
    std::vector<ConflictPolicy::Bias> m_biases;
    std::string m_columnLeftBehind;
    bool m_isContest = false;
    bool m_followsMerge = false;
    bool m_dependsOnOrder = false;
};

} // namespace redoweave
