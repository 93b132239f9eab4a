#include "engine/apply/conflicts/RowRace.h"

#include <algorithm>

namespace redoweave {
namespace {

bool isDelete(const UnseenChange* change) {
    return change->after.values().empty();
}

bool isUpdate(const UnseenChange* change) {
    return !change->before.values().empty() && !isDelete(change);
}

/// Those of `columns` to which a change gives new values. An insert and a delete change all.
std::vector<std::size_t> changedAmong(std::vector<std::size_t> columns, const Row& before, const Row& after) {
    if (!before.empty() && !after.empty()) {
        std::erase_if(columns, [&](std::size_t i) { return !after[i].known() || after[i] == before[i]; });
    }
    return columns;
}

bool changesAny(const UnseenChange* change, const std::vector<std::size_t>& columns) {
    return !changedAmong(columns, change->before.values(), change->after.values()).empty();
}

} // namespace

RowRace::RowRace(const ConflictPolicy& policy, const RowChange& incoming, std::vector<UnseenChange> unseen,
                 std::vector<Scn> superseded, bool contested)
    : m_policy(policy), m_incoming(incoming), m_unseen(std::move(unseen)),
      m_contested(contested), m_verdict{.superseded = std::move(superseded)} {
    m_verdict.biases.resize(policy.all().size());
    m_verdict.superseded.resize(policy.all().size());
    const std::optional<std::size_t> ofRow = policy.rowIndex();
    const Changes rivals = ofRow ? standing(*ofRow) : Changes();
    const bool update = incoming.operation == Operation::Update;
    if (ofRow && incoming.operation == Operation::Delete) {
        weighDelete(*ofRow, rivals);
    } else if (ofRow && !(update && std::ranges::all_of(rivals, isUpdate))) {
        weighRow(*ofRow, rivals);
    } else if (update) {
        for (std::size_t handler = 0; handler < m_verdict.biases.size(); ++handler) {
            weighList(handler);
        }
    }
}

RowRace::Changes RowRace::standing(std::size_t handler) const {
    return allWhere(pointersTo(m_unseen),
                    [&](const UnseenChange* own) { return own->scn > m_verdict.superseded[handler]; });
}

/// Whether the incoming version of the row wins against one change of this node's.
bool RowRace::beats(std::size_t handler, const std::vector<std::size_t>& columns, const UnseenChange& own) const {
    const ConflictPolicy::Handler& rule = m_policy.all()[handler];
    if (!rule.by) {
        return rule.method == ConflictMethod::Overwrite || (rule.method == ConflictMethod::Additive && !isDelete(&own));
    }
    const Row& version = isDelete(&own) ? own.before.values() : own.after.values();
    if (!version[*rule.by].known() || !m_incoming.after[*rule.by].known()) {
        return true; // A rank is unknown, so the current row must decide, if it can.
    }
    return isDelete(&own) ? m_policy.outranks(rule, m_incoming.after[*rule.by], version[*rule.by])
                          : m_policy.beats(rule, columns, m_incoming.after, version);
}

/// If both nodes made the same version of the row, and no local change beats that version, returns the SCN of the local
/// change that made it. Only later changes are then rivals.
std::optional<Scn> RowRace::sameVersionAmong(std::size_t handler, const std::vector<std::size_t>& columns,
                                             const Changes& rivals) const {
    const ConflictPolicy::Handler& rule = m_policy.all()[handler];
    std::optional<Scn> same;
    for (const UnseenChange* own : rivals) {
        if (beats(handler, columns, *own)) {
            continue;
        }
        if (!rule.by || isDelete(own) || m_policy.beats(rule, columns, own->after.values(), m_incoming.after)) {
            return std::nullopt;
        }
        same = same.value_or(own->scn);
    }
    return same;
}

void RowRace::weighDelete(std::size_t handler, const Changes& rivals) {
    const ConflictPolicy::Handler& rule = m_policy.all()[handler];
    if (rivals.empty() || rule.method == ConflictMethod::Additive) {
        return;
    }
    m_verdict.isContest = true;
    m_verdict.fate = rule.method == ConflictMethod::Discard ? Fate::Loses : Fate::Ordinary;
    Scn through = rivals.back()->scn;
    for (const UnseenChange* own : rule.by&& m_incoming.before[*rule.by].known() ? rivals : Changes()) {
        const Value& ours = (isDelete(own) ? own->before : own->after).values()[*rule.by];
        const Value& theirs = m_incoming.before[*rule.by];
        if (ours.known() && m_policy.outranks(rule, ours, theirs)) {
            m_verdict.fate = Fate::Loses;
            return;
        }
        // Both nodes deleted the same version. Whatever either has inserted since is no part of that.
        if (m_verdict.fate == Fate::Ordinary && isDelete(own) && ours.known() &&
            !m_policy.outranks(rule, theirs, ours)) {
            m_verdict.fate = Fate::Loses;
            through = own->scn;
        }
    }
    if (rule.method != ConflictMethod::Discard) {
        std::ranges::fill(m_verdict.superseded, through);
    }
}

/// Takes from `rivals` the updates before the first that conflicts with an incoming update. The origin merges those
/// with its own, unless the row is contested.
RowRace::Changes RowRace::takeAccepted(std::size_t handler, Changes& rivals) const {
    const std::vector<std::size_t>& columns = m_policy.all()[handler].decided;
    const std::vector<std::size_t> changed = changedAmong(columns, m_incoming.before, m_incoming.after);
    const auto firstConflict = std::ranges::find_if(rivals, [&](const UnseenChange* own) {
        return m_incoming.before.empty() || !isUpdate(own) || changesAny(own, m_contested ? columns : changed);
    });
    Changes accepted(rivals.begin(), firstConflict);
    rivals.erase(rivals.begin(), firstConflict);
    std::erase_if(accepted, [&](const UnseenChange* own) { return !changesAny(own, columns); });
    return accepted;
}

/// An incoming row that wins undoes here the `accepted` updates, which the origin keeps. One that loses may still win
/// at the origin once merged with them.
void RowRace::noteAccepted(std::size_t handler, const Changes& accepted, bool incomingWins) {
    const std::optional<std::size_t> by = m_policy.all()[handler].by;
    m_verdict.followsMerge = m_verdict.followsMerge || std::ranges::any_of(accepted, [&](const UnseenChange* own) {
                                 return incomingWins || (by && changesAny(own, {*by}));
                             });
}

/// Where either side has inserted or deleted the row, the two share no version, so the whole row wins or loses.
void RowRace::weighRow(std::size_t handler, Changes rivals) {
    const ConflictPolicy::Handler& rule = m_policy.all()[handler];
    const Changes accepted = takeAccepted(handler, rivals);
    const auto isBeaten = [&](const UnseenChange& own) { return beats(handler, rule.columns, own); };
    const bool wins = std::ranges::all_of(rivals, [&](const UnseenChange* own) { return isBeaten(*own); });
    m_verdict.fate = wins ? Fate::Ordinary : Fate::Loses;
    if (rule.method == ConflictMethod::Additive) {
        return;
    }
    m_verdict.isContest = !rivals.empty();
    noteAccepted(handler, accepted, wins);
    if (wins) {
        m_verdict.dependsOnOrder = rule.by && !std::ranges::all_of(m_unseen, isBeaten);
        m_verdict.fate = m_incoming.operation == Operation::Update ? Fate::Replaces : Fate::Ordinary;
        if (!rivals.empty() && !isDelete(rivals.back())) {
            noteColumnLeftBehind(rivals);
        }
    }
    if (const std::optional<Scn> through =
            wins ? m_unseen.back().scn : sameVersionAmong(handler, rule.columns, rivals)) {
        std::ranges::fill(m_verdict.superseded, *through);
    }
}

void RowRace::weighList(std::size_t handler) {
    const ConflictPolicy::Handler& rule = m_policy.all()[handler];
    const std::vector<std::size_t> changed = changedAmong(rule.decided, m_incoming.before, m_incoming.after);
    if (changed.empty() || rule.method == ConflictMethod::Additive) {
        return;
    }
    Changes later = standing(handler);
    const Changes accepted = takeAccepted(handler, later);
    Changes rivals = later;
    std::erase_if(rivals, [&](const UnseenChange* own) { return !changesAny(own, rule.decided); });
    const bool wins =
        std::ranges::all_of(rivals, [&](const UnseenChange* own) { return beats(handler, rule.decided, *own); });
    const auto outranksIt = [&](const UnseenChange& own) {
        return rule.by && changesAny(&own, changed) && !beats(handler, rule.decided, own);
    };
    m_verdict.dependsOnOrder = m_verdict.dependsOnOrder || (wins && std::ranges::any_of(m_unseen, outranksIt));
    if (rivals.empty()) {
        return;
    }
    m_verdict.isContest = true;
    noteAccepted(handler, accepted, wins);
    m_verdict.biases[handler] = wins ? ConflictPolicy::Bias::Conflicts : ConflictPolicy::Bias::Loses;
    m_verdict.superseded[handler] =
        wins ? m_unseen.back().scn
             : sameVersionAmong(handler, rule.decided, rivals).value_or(m_verdict.superseded[handler]);
    if (wins && rule.wholeRow) {
        noteColumnLeftBehind(later);
    }
}

void RowRace::noteColumnLeftBehind(const Changes& losers) {
    for (const UnseenChange* own : losers) {
        m_verdict.columnLeftBehind = own->addedColumn.empty() ? m_verdict.columnLeftBehind : own->addedColumn;
    }
}

} // namespace redoweave
