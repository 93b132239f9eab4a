#include "engine/apply/StreamApplier.h"
#include "engine/base/notices/Networks.h"

namespace redoweave {

// The part of StreamApplier that orders first copies where origins hold one another's rows, as in a mesh.
//
// - A stream whose node has an apply begins with a "first copy", taken before anything was applied there. First copies
//   are independent of one another, so they can come in any order. Changes wait until all are here, or a copy could
//   bring back a row that another origin has deleted since.
// - A target that joins later asks one origin for a copy of its own. That copy says how far the origin had applied the
//   other streams, and the target joins those at exactly these SCNs, with no copy.

bool StreamApplier::sharesRowsWith(const StreamApplier& other) const {
    return m_origin.holds.contains(other.source().capture) || other.m_origin.holds.contains(source().capture);
}

StreamApplier::Start StreamApplier::startIn(const ApplyState& state) const {
    const Heartbeat heartbeat = m_lane.heartbeat();
    if (const std::optional<std::size_t> index = progressIn(state, heartbeat)) {
        const Progress& progress = state.progress[*index];
        if (progress.instantiated || !progress.copy) {
            return Start::Done;
        }
        return progress.copy->id == progress.stream.id ? Start::FirstCopyAsked : Start::OwnCopyAsked;
    }
    if (m_apply.instantiate == Instantiate::None) {
        return Start::Done;
    }
    if (heartbeat.stream.id == 0 || !heartbeat.kept.contains(m_apply.name)) {
        return Start::Unheard;
    }
    return heartbeat.firstCopyFor.contains(m_apply.name) ? Start::FirstCopyDue : Start::OwnCopyDue;
}

/// Another stream that has to be copied before this one may be joined.
const StreamApplier* StreamApplier::toCopyFirst(const ApplyState& state) const {
    const Start own = startIn(state);
    for (const StreamApplier& other : m_context.appliers) {
        const Start start = own != Start::Done && sharesRowsWith(other) ? other.startIn(state) : Start::Done;
        const bool due = start == Start::Unheard || start == Start::OwnCopyDue;
        const bool mayBringThis = other.m_origin.holds.contains(source().capture);
        if (own == Start::FirstCopyDue
                ? mayBringThis && (due || start == Start::OwnCopyAsked)
                : start == Start::OwnCopyAsked ||
                      (due && mayBringThis && other.m_origin.holds.size() > m_origin.holds.size())) {
            return &other;
        }
    }
    return nullptr;
}

std::vector<Progress> StreamApplier::coveredBy(const TransactionHeader& copy, const ApplyState& state) const {
    std::vector<Progress> covered;
    for (const StreamApplier& other : m_context.appliers) {
        const Heartbeat heartbeat = other.m_lane.heartbeat();
        const auto applied = copy.applied.find(heartbeat.stream.id);
        if (applied == copy.applied.end()) {
            continue;
        }
        const std::optional<std::size_t> index = other.progressIn(state, heartbeat);
        if (!index && m_origin.covers.contains(other.source().capture)) {
            covered.push_back({.stream = heartbeat.stream,
                               .position = {applied->second, 0},
                               .instantiated = true,
                               .rules = other.m_rules,
                               .columnTypes = m_apply.columnTypes});
        } else if (index ? state.progress[*index].position.scn != applied->second : heartbeat.scn != applied->second) {
            m_context.remark(notices::copiesOverlap(source().origin, other.source().origin));
        }
    }
    return covered;
}

std::optional<Notice> StreamApplier::reasonToWait(const ApplyState& state, const Progress& progress) {
    for (const OriginLane* lane : m_context.ownLanes) {
        if (lane->heartbeat().stream.id == 0) {
            return notices::awaitsCapture(lane->config().stream.capture);
        }
    }
    for (const StreamApplier& other : m_context.appliers) {
        const bool changesBegin = progress.instantiated && progress.position.scn <= 1;
        const Start start = sharesRowsWith(other) ? other.startIn(state) : Start::Done;
        // A copy that may bring another stream with it has to know which stream that is.
        if (changesBegin ? start != Start::Done
                         : start == Start::Unheard && !progress.instantiated &&
                               m_origin.covers.contains(other.source().capture)) {
            return notices::awaitsOrigin(other.source().origin);
        }
    }
    const std::optional<std::string> capture = m_origin.cyclic && (progress.copy || m_needsLook)
                                                   ? m_executor.changedSinceCopy().pendingCapture()
                                                   : std::nullopt;
    return capture ? std::optional(notices::awaitsCapture(*capture)) : std::nullopt;
}

} // namespace redoweave
