#include "engine/features/trace/TargetRows.h"

#include "engine/api/ChangeValues.h"
#include "engine/api/EnteredValue.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Tracing.h"
#include "engine/features/check/TableFlow.h"
#include "engine/features/trace/RowEvent.h"

#include <algorithm>
#include <tuple>

namespace redoweave {
namespace {

/// The rows that have been written at each node, by the key at their origin.
class WrittenRows {
public:
    /// `origin` is empty where the node does not keep origins apart. Returns whether the row had not been added before.
    bool add(const std::string& node, const std::string& origin, const ChangeDetail& change) {
        const std::vector<std::string> key = change.key.empty() ? anyRow : mapEach(identityOf(change), enteredText);
        const bool isNew = !m_rows.contains({node, origin, anyRow}) && m_rows.insert({node, origin, key}).second;
        m_rows.insert({node, origin, mapEach(keyOf(change), enteredText)});
        return isNew;
    }

private:
    /// What a truncation writes, and a change to a table with no key.
    inline static const std::vector<std::string> anyRow;

    std::set<std::tuple<std::string, std::string, std::vector<std::string>>> m_rows;
};

/// The columns by which the apply finds the change's row.
std::vector<std::string> keyAt(const ApplySpec& apply, const ChangeDetail& change) {
    const std::vector<std::string>* substitute = check::substituteKeyOf(apply, change.table);
    if (substitute == nullptr) {
        return change.key;
    }
    return allWhere(change.columns, [&](const std::string& column) {
        return sql::isAmong(column, *substitute) || sql::sameName(column, apply.originColumn);
    });
}

} // namespace

bool hasNote(const TraceStep& step, const NoticeKind& kind) {
    return std::ranges::any_of(step.notes, [&](const Notice& note) { return kind.matches(note); });
}

std::vector<TraceStep*> lastWrites(const Topology& topology, std::vector<TracedChange>& changes) {
    std::vector<TraceStep*> last;
    WrittenRows written;
    for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
        const bool supposed = change->kind == TracedChange::Kind::Supposed;
        for (TraceStep& step : change->steps) {
            const ApplySpec* apply = named(topology.applies, step.element);
            if (apply == nullptr || hasNote(step, notices::notExecuted) ||
                (step.outcome != TraceOutcome::Applied && step.outcome != TraceOutcome::Passed)) {
                continue;
            }
            const bool isLast =
                supposed || written.add(apply->node, apply->originColumn.empty() ? "" : change->origin, change->change);
            if (isLast && change->change.operation != "truncate" && !hasNote(step, notices::ranHandler) &&
                !hasNote(change->steps.front(), notices::leavesSight)) {
                last.push_back(&step);
            }
        }
        // A target may be a source too.
        if (!supposed && change->kind != TracedChange::Kind::Copy) {
            written.add(change->origin, {}, change->change);
        }
    }
    return last;
}

void lookAtTarget(Client& client, const ApplySpec& apply, TraceStep& step) {
    ChangeDetail& change = step.after.back();
    change.key = keyAt(apply, change);
    const RowPage page = client.ask(command::LookUpRow{apply.name, queryFor(change.table, identityOf(change))});
    if (!page.chunks.empty()) {
        change.current = RowEvent::ofHex(page.chunks.front()).details().front().incoming;
    }
    if (step.outcome == TraceOutcome::Passed) {
        step.outcome = page.chunks.empty() ? TraceOutcome::Passed : TraceOutcome::Applied;
        step.notes.push_back((page.chunks.empty() ? notices::targetLacksRow : notices::targetHasRow)(apply.node));
    } else if (page.chunks.empty() != change.incoming.empty()) {
        step.notes.push_back((page.chunks.empty() ? notices::targetLostRow : notices::targetKeepsRow)(apply.node));
    }
}

} // namespace redoweave
