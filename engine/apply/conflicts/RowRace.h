#pragma once

#include "engine/apply/conflicts/ConflictPolicy.h"
#include "engine/model/StoredRow.h"

namespace redoweave {

/// A local change to one row, in the shape of the incoming change that crosses it. A column that the table did not have
/// here is NotLogged.
struct UnseenChange {
    Scn scn = 0;
    StoredRow before;        ///< Empty for an insert.
    StoredRow after;         ///< Empty for a delete.
    std::string addedColumn; ///< A column that the change set, which was added here and the origin lacks. Or empty.
};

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
        Ordinary, ///< The handlers decide against the current row, with `biases` for an update.
        Loses,    ///< Nothing of the incoming change is written.
        Replaces, ///< The incoming update's row replaces one that was inserted here.
    };

    struct Verdict {
        Fate fate = Fate::Ordinary;
        std::vector<ConflictPolicy::Bias> biases;
        std::vector<Scn> superseded; ///< The constructor's, updated for this change.
        bool isContest = false;      ///< The two sides conflict, so that one version is chosen.
        /// A column that was added and set here, and that the winning row lacks, so the origin will lose its value.
        std::string columnLeftBehind;
        /// The change conflicts with a local one that follows another which the origin will merge with it. The origin
        /// then decides about a version of the row that this node never has.
        bool followsMerge = false;
        /// The change wins only because an earlier change of its origin won. A third node, which gets the two streams
        /// in any order, cannot know that.
        bool dependsOnOrder = false;
    };

    /// `superseded` has, for each of the handlers, the SCN through which this node's changes no longer count.
    /// `contested` is as for ConflictPolicy::onUpdate().
    RowRace(const ConflictPolicy& policy, const RowChange& incoming, std::vector<UnseenChange> unseen,
            std::vector<Scn> superseded, bool contested);

    [[nodiscard]] const Verdict& verdict() const { return m_verdict; }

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
    bool m_contested;
    Verdict m_verdict;
};

} // namespace redoweave
