#include "engine/database/RowRace.h"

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

RowRace::RowRace(const Handlers& handlers, const RowChange& incoming, std::vector<UnseenChange> unseen,
                 std::vector<Scn> superseded)
    : m_handlers(handlers), m_incoming(incoming), m_unseen(std::move(unseen)), m_superseded(std::move(superseded)),
      m_biases(handlers.all().size()) {
    m_superseded.resize(m_biases.size());
    const std::optional<std::size_t> ofRow = handlers.rowIndex();
    const Changes rivals = ofRow ? standing(*ofRow) : Changes();
    const bool update = incoming.operation == Operation::Update;
    if (ofRow && incoming.operation == Operation::Delete) {
        weighDelete(*ofRow, rivals);
    } else if (ofRow && !(update && std::all_of(rivals.begin(), rivals.end(), isUpdate))) {
        weighRow(*ofRow, rivals);
    } else if (update) {
        for (std::size_t handler = 0; handler < m_biases.size(); ++handler) {
            weighList(handler);
        }
    }
}

RowRace::Changes RowRace::standing(std::size_t handler) const {
    Changes changes;
    for (const UnseenChange& change : m_unseen) {
        if (change.scn > m_superseded[handler]) {
            changes.push_back(&change);
        }
    }
    return changes;
}

/// Whether the incoming version of the row wins against one change of this node's.
bool RowRace::beats(std::size_t handler, const std::vector<std::size_t>& columns, const UnseenChange& own) const {
    const Handlers::Handler& rule = m_handlers.all()[handler];
    if (!rule.by) {
        return rule.method == ConflictMethod::Overwrite || (rule.method == ConflictMethod::Additive && !isDelete(&own));
    }
    const Row& version = isDelete(&own) ? own.before.values() : own.after.values();
    if (!version[*rule.by].known() || !m_incoming.after[*rule.by].known()) {
        return true; // The row as it is must decide, if it can.
    }
    return isDelete(&own) ? m_handlers.outranks(rule, m_incoming.after[*rule.by], version[*rule.by])
                          : m_handlers.beats(rule, columns, m_incoming.after, version);
}

void RowRace::weighDelete(std::size_t handler, const Changes& rivals) {
    const Handlers::Handler& rule = m_handlers.all()[handler];
    if (rivals.empty() || rule.method == ConflictMethod::Additive) {
        return;
    }
    m_fate = rule.method == ConflictMethod::Discard ? Fate::Loses : Fate::Ordinary;
    Scn through = rivals.back()->scn;
    for (const UnseenChange* own : rule.by&& m_incoming.before[*rule.by].known() ? rivals : Changes()) {
        const Value& ours = (isDelete(own) ? own->before : own->after).values()[*rule.by];
        const Value& theirs = m_incoming.before[*rule.by];
        if (ours.known() && m_handlers.outranks(rule, ours, theirs)) {
            m_fate = Fate::Loses;
            return;
        }
        // Both nodes deleted the same version. Whatever either has inserted since is no part of that.
        if (m_fate == Fate::Ordinary && isDelete(own) && ours.known() && !m_handlers.outranks(rule, theirs, ours)) {
            m_fate = Fate::Loses;
            through = own->scn;
        }
    }
    if (rule.method != ConflictMethod::Discard) {
        std::fill(m_superseded.begin(), m_superseded.end(), through);
    }
}

/// Where either side has inserted or deleted the row, the two share no version, so the whole row wins or loses.
void RowRace::weighRow(std::size_t handler, const Changes& rivals) {
    const Handlers::Handler& rule = m_handlers.all()[handler];
    const auto isBeaten = [&](const UnseenChange& own) { return beats(handler, rule.columns, own); };
    if (!std::all_of(rivals.begin(), rivals.end(), [&](const UnseenChange* own) { return isBeaten(*own); })) {
        m_fate = Fate::Loses;
    } else if (rule.method != ConflictMethod::Additive) {
        m_dependsOnOrder = rule.by && !std::all_of(m_unseen.begin(), m_unseen.end(), isBeaten);
        m_fate = m_incoming.operation == Operation::Update ? Fate::Replaces : Fate::Ordinary;
        if (!rivals.empty() && !isDelete(rivals.back())) {
            noteColumnLeftBehind(rivals);
        }
        std::fill(m_superseded.begin(), m_superseded.end(), m_unseen.back().scn);
    }
}

void RowRace::weighList(std::size_t handler) {
    const Handlers::Handler& rule = m_handlers.all()[handler];
    const std::vector<std::size_t> changed = changedAmong(rule.decided, m_incoming.before, m_incoming.after);
    if (changed.empty() || rule.method == ConflictMethod::Additive) {
        return;
    }
    const Changes all = standing(handler);
    Changes rivals = all;
    std::erase_if(rivals, [&](const UnseenChange* own) { return !changesAny(own, rule.decided); });
    const auto firstClash =
        std::find_if(rivals.begin(), rivals.end(), [&](const UnseenChange* own) { return changesAny(own, changed); });
    if (!std::all_of(firstClash, rivals.end(),
                     [&](const UnseenChange* own) { return beats(handler, rule.decided, *own); })) {
        m_biases[handler] = Handlers::Bias::Loses;
        return;
    }
    m_dependsOnOrder = m_dependsOnOrder || std::any_of(m_unseen.begin(), m_unseen.end(), [&](const UnseenChange& own) {
                           return rule.by && changesAny(&own, changed) && !beats(handler, rule.decided, own);
                       });
    if (firstClash != rivals.end()) {
        m_biases[handler] = Handlers::Bias::Conflicts;
        m_undoesAcceptedChange = m_undoesAcceptedChange || firstClash != rivals.begin();
        m_superseded[handler] = m_unseen.back().scn;
        if (rule.wholeRow) {
            noteColumnLeftBehind({std::find(all.begin(), all.end(), *firstClash), all.end()});
        }
    }
}

void RowRace::noteColumnLeftBehind(const Changes& losers) {
    for (const UnseenChange* own : losers) {
        m_columnLeftBehind = own->addedColumn.empty() ? m_columnLeftBehind : own->addedColumn;
    }
}

} // namespace redoweave
