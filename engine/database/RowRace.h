#pragma once

#include "engine/database/Handlers.h"
#include "engine/database/UnseenChanges.h"

namespace redoweave {

/// Weighs an incoming change against this node's changes to the same row that its origin had not seen. It decides, and
/// writes nothing.
///
/// The origin meets each of those changes in turn, whereas the row here shows only the last. If an incoming change had
/// only to beat that, the nodes would disagree whenever an earlier one wins at the origin: a row that was inserted and
/// deleted again, or a value that was set and set back. So it has to beat them all. Once one has, they are
/// *superseded*, and no longer stand against what the origin builds on the winner.
class RowRace {
public:
    enum class Fate {
        Ordinary, ///< The row as it is decides, with biases() for an update.
        Loses,    ///< Nothing of it is written.
        Replaces, ///< It is an update whose row takes the place of one that was inserted here.
    };

    /// `superseded` has, for each of the handlers, the SCN through which this node's changes no longer count.
    /// `contested` is as for Handlers::onUpdate().
    RowRace(const Handlers& handlers, const RowChange& incoming, std::vector<UnseenChange> unseen,
            std::vector<Scn> superseded, bool contested);

    [[nodiscard]] Fate fate() const { return m_fate; }
    [[nodiscard]] const std::vector<Handlers::Bias>& biases() const { return m_biases; }
    /// Whether the two sides conflict, so that one version is chosen.
    [[nodiscard]] bool isContest() const { return m_isContest; }
    /// What it is after this change.
    [[nodiscard]] const std::vector<Scn>& superseded() const { return m_superseded; }

    /// A column that was added and set here, and that the incoming row wins without. The origin will not keep the
    /// value.
    [[nodiscard]] const std::string& columnLeftBehind() const { return m_columnLeftBehind; }
    /// Whether it conflicts with a change here that follows one which the origin will merge with it. The origin then
    /// decides about a version that this node never has.
    [[nodiscard]] bool followsMerge() const { return m_followsMerge; }
    /// Whether it stands only because an earlier change of its origin won. A third node, which gets both streams in any
    /// order, cannot tell that.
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

    const Handlers& m_handlers;
    const RowChange& m_incoming;
    std::vector<UnseenChange> m_unseen;
    std::vector<Scn> m_superseded;
    bool m_contested;
    Fate m_fate = Fate::Ordinary;
    std::vector<Handlers::Bias> m_biases;
    std::string m_columnLeftBehind;
    bool m_isContest = false;
    bool m_followsMerge = false;
    bool m_dependsOnOrder = false;
};

} // namespace redoweave
