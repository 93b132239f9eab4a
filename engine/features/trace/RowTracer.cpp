#include "engine/features/trace/RowTracer.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/Error.h"
#include "engine/base/Sqlite.h"
#include "engine/base/notices/Tracing.h"
#include "engine/features/trace/RouteFollower.h"
#include "engine/features/trace/RowEvent.h"
#include "engine/features/trace/RowMatcher.h"
#include "engine/features/trace/TargetRows.h"
#include "engine/spi/Backend.h"
#include "engine/topology/Groups.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

namespace redoweave {
namespace {

using Kind = TracedChange::Kind;

/// The most names and keys under which one capture is searched, as apply forwarding brings the row there.
constexpr std::size_t mostQueries = 8;

/// What one capture has of the row.
struct CaptureFindings {
    std::vector<RowQuery> queries;
    std::size_t searched = 0;
    RowPage page; ///< Without the chunks.
    std::vector<RowEvent> kept;
    std::vector<TracedChange> changes;
};

/// Columns other than the key may find several rows.
bool haveOtherKeys(const ChangeDetail& left, const ChangeDetail& right) {
    const RowQuery one = queryFor({}, keyOf(left));
    const RowQuery other = queryFor({}, keyOf(right));
    return one.by == other.by && one.key != other.key;
}

/// Whether a copied row adds nothing to the trace, since later changes have reached each target that it filled.
bool isSuperseded(const TracedChange& copy, std::span<const TracedChange> later) {
    const auto isOfIt = [&](const TracedChange& change) { return !haveOtherKeys(change.change, copy.change); };
    const auto isWrittenAgain = [&](const TraceStep& step) {
        return std::ranges::any_of(later, [&](const TracedChange& change) {
            return isOfIt(change) && std::ranges::any_of(change.steps, [&](const TraceStep& other) {
                       return other.element == step.element && other.outcome == TraceOutcome::Applied;
                   });
        });
    };
    return std::ranges::any_of(later,
                               [&](const auto& change) { return change.kind == Kind::Change && isOfIt(change); }) &&
           std::ranges::none_of(copy.steps, [&](const TraceStep& step) {
               return step.outcome == TraceOutcome::Failed || step.outcome == TraceOutcome::Waiting ||
                      (step.outcome == TraceOutcome::Applied && !isWrittenAgain(step));
           });
}

/// Whether the new values that both changes know are equal.
bool agree(const RowChange& left, const RowChange& right) {
    for (std::size_t i = 0; i < left.after.size(); ++i) {
        const std::optional<std::size_t> other = sql::indexIn(right.table->columns(), left.table->columns()[i]);
        if (other && left.after[i].known() && right.after[*other].known() && left.after[i] != right.after[*other]) {
            return false;
        }
    }
    return true;
}

/// The row that `last` left, in the columns of `present` where those have the same names.
Row lastRowAs(const RowChange& present, const RowChange& last) {
    Row row = present.after;
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (const auto other = sql::indexIn(last.table->columns(), present.table->columns()[i]);
            other && last.after[*other].known()) {
            row[i] = last.after[*other];
        }
    }
    return row;
}

/// Detects a change that a trace did not find in the archive. Returns the change that leads from the row as `kept` left
/// it to the source's present row, or nothing if the two agree or cannot be compared. `captured` must apply the
/// capture's rules to an insert.
std::optional<RowEvent> changeSince(const RowEvent& kept, const RowPage& source, RowMatcher matcher,
                                    const std::function<RowEvent(const RowEvent&)>& captured) {
    if (!source.hasTable || source.chunks.size() > 1) {
        return std::nullopt;
    }
    const RowChange& last = kept.changes().front();
    const bool stays = !last.after.empty() && matcher.matches({.table = last.table, .after = last.after});
    if (source.chunks.empty()) {
        // The capture's rules know the table only by its name at the origin.
        return stays && last.table->traits().originName.empty() && !matcher.asksForComputed(*last.table)
                   ? std::optional(RowEvent(RowChange{Operation::Delete, last.table, 0, last.after}))
                   : std::nullopt;
    }
    RowEvent insert = RowEvent::ofHex(source.chunks.front());
    if (!stays) {
        return insert;
    }
    const RowChange& present = insert.changes().front();
    const RowEvent sent = captured(insert);
    const RowChange update{Operation::Update, present.table, 0, lastRowAs(present, last), present.after};
    return agree(sent.changes().empty() ? present : sent.changes().back(), last) || update.before == update.after
               ? std::nullopt
               : std::optional(RowEvent(update));
}

class RowTracer {
public:
    RowTracer(Client& client, const Topology& topology, std::uint64_t most)
        : m_topology(topology), m_most(most), m_queries(client) {}

    Trace trace(const RowQuery& row) {
        for (const CaptureSpec& capture : m_topology.captures) {
            RowQuery& query = m_findings[capture.name].queries.emplace_back(row);
            if (capabilitiesOf(*named(m_topology.nodes, capture.node)).respellsValues) {
                attempt(capture.name, [&] { respell(capture, query); });
            }
        }
        for (bool more = true; std::exchange(more, false);) {
            for (const CaptureSpec& capture : m_topology.captures) {
                if (CaptureFindings& findings = m_findings[capture.name]; findings.searched < findings.queries.size()) {
                    attempt(capture.name, [&] { search(capture, findings); });
                    more = true;
                }
            }
        }
        for (const CaptureSpec& capture : m_topology.captures) {
            attempt(capture.name, [&] { addPresent(capture, m_findings[capture.name]); });
        }
        Trace trace = gathered();
        if (trace.changes.empty() && ((m_misfit && !m_fits) || !m_hasTable)) {
            throw Error(
                m_misfit.value_or(trace.remarks.empty() ? notices::noTableToTrace(row.table) : trace.remarks.front()));
        }
        lookAtTargets(trace);
        for (TracedChange& change : trace.changes) {
            holdIfUnmined(change);
        }
        return trace;
    }

private:
    /// One element that cannot be asked does not keep the others from answering.
    void attempt(const std::string& element, const std::function<void()>& work) {
        try {
            work();
        } catch (const Error& error) {
            Notice notice = error.notice();
            notice.element = element;
            if (notices::keyMisfit.matches(notice) || notices::noColumnToTrace.matches(notice)) {
                m_misfit = m_misfit.value_or(error.notice());
            } else {
                appendOnce(m_remarks, std::move(notice));
            }
        }
    }

    /// Rewrites the key as it is replicated. PostgreSQL finds 1.50 by 1.5, but the archive matches only one spelling.
    void respell(const CaptureSpec& capture, RowQuery& row) {
        const RowPage source = m_queries.client().ask(command::LookUpRow{capture.name, row});
        if (source.chunks.empty()) {
            return;
        }
        const RowEvent found = RowEvent::ofHex(source.chunks.front());
        const std::vector<LoggedValue> values = found.details().front().incoming;
        const RowMatcher matcher(m_topology, capture.name, row);
        row.key = mapEach(matcher.columnsIn(*found.changes().front().table),
                          [&](std::size_t column) { return enteredText(values.at(column)); });
    }

    std::vector<RowEvent> readArchive(const std::string& capture, const RowQuery& row, RowPage& sum) {
        std::vector<RowEvent> found;
        std::uint64_t omitted = 0;
        for (std::optional<Position> from = Position(); from;) {
            const RowPage page = m_queries.client().ask(command::FindRow{capture, row, *from, m_most + 1});
            std::transform(page.chunks.begin(), page.chunks.end(), std::back_inserter(found), RowEvent::ofHex);
            omitted += page.omitted;
            sum = {{},          sum.omitted,  sum.hasTable || page.hasTable, sum.copied || page.copied,
                   page.stream, page.earliest};
            from = page.next;
        }
        sum.omitted = std::max(sum.omitted, omitted);
        return found;
    }

    void search(const CaptureSpec& capture, CaptureFindings& findings) {
        std::vector<RowEvent>& kept = findings.kept;
        while (findings.searched < findings.queries.size()) {
            const std::vector<RowEvent> known = kept;
            for (RowEvent& found : readArchive(capture.name, findings.queries[findings.searched++], findings.page)) {
                if (std::ranges::none_of(known, [&](const RowEvent& other) {
                        return other.chunk()->bytes() == found.chunk()->bytes();
                    })) {
                    kept.push_back(std::move(found));
                }
            }
        }
        std::ranges::stable_sort(kept, {}, [](const RowEvent& event) { return event.transaction().scn; });
        const std::size_t excess = kept.size() - std::min<std::size_t>(kept.size(), m_most);
        kept.erase(kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(excess));
        findings.page.omitted += excess;
        m_hasTable = m_hasTable || findings.page.hasTable;

        findings.changes.clear();
        RouteFollower follower(m_topology, capture, findings.page.stream, m_queries);
        for (const RowEvent& rowEvent : kept) {
            findings.changes.push_back(follower.follow(rowEvent));
            if (leavesSight(capture, findings.queries, rowEvent.changes().front())) {
                findings.changes.back().steps.front().notes.push_back(notices::leavesSight());
            }
            followForwarding(findings.changes.back());
        }
    }

    /// Whether an update gives the row values by which it is no longer found.
    [[nodiscard]] bool leavesSight(const CaptureSpec& capture, const std::vector<RowQuery>& queries,
                                   const RowChange& change) const {
        return change.operation == Operation::Update && std::ranges::none_of(queries, [&](const RowQuery& row) {
                   return RowMatcher(m_topology, capture.name, row)
                       .matches({.table = change.table, .after = change.after});
               });
    }

    /// A node that forwards by apply captures the row again, under whatever name and key it has there.
    void followForwarding(const TracedChange& change) {
        for (const TraceStep& step : change.steps) {
            const ApplySpec* apply = named(m_topology.applies, step.element);
            if (step.outcome != TraceOutcome::Applied || step.after.back().operation == "truncate" ||
                named(m_topology.nodes, apply->node)->forward != Forward::Apply) {
                continue;
            }
            const RowQuery row = queryFor(step.after.back().table, identityOf(step.after.back()));
            for (const CaptureSpec& capture : m_topology.captures) {
                std::vector<RowQuery>& queries = m_findings[capture.name].queries;
                if (capture.node == apply->node && queries.size() < mostQueries &&
                    std::ranges::none_of(queries, [&](const RowQuery& other) {
                        return other == row || (other.by.empty() && other.key == row.key && other.table == row.table);
                    })) {
                    queries.push_back(row);
                }
            }
        }
    }

    /// Whether a traced change has been written to a node whose captures pass over what is applied.
    [[nodiscard]] bool isWrittenUnseen(const std::string& node) const {
        const auto writes = [&](const TraceStep& step) {
            return step.outcome == TraceOutcome::Applied && named(m_topology.applies, step.element)->node == node;
        };
        return named(m_topology.nodes, node)->forward != Forward::Apply &&
               std::ranges::any_of(m_findings, [&](const auto& entry) {
                   return std::ranges::any_of(entry.second.changes, [&](const auto& change) {
                       return std::ranges::any_of(change.steps, writes);
                   });
               });
    }

    /// Adds what the source's present row shows, since the archive lacks what the capture discarded or has yet to mine.
    void addPresent(const CaptureSpec& capture, CaptureFindings& findings) {
        const RowQuery& row = findings.queries.back();
        const RowPage source = m_queries.client().ask(command::LookUpRow{capture.name, row});
        m_hasTable = m_hasTable || source.hasTable;
        m_fits = m_fits || source.hasTable;
        if (!(source.hasTable || findings.page.hasTable) || isWrittenUnseen(capture.node)) {
            return;
        }
        const RowPage& page = findings.page;
        RouteFollower follower(m_topology, capture, page.stream, m_queries);
        if (findings.kept.empty() && source.chunks.empty()) {
            addUnknown(capture, page.earliest);
        } else if (findings.kept.empty() && !mines(capture.name) &&
                   (page.stream == 0 || (page.earliest == 0 && page.copied))) {
            for (const std::string& hex : source.chunks) {
                findings.changes.push_back(follower.followUncaptured(RowEvent::ofHex(hex)));
            }
        } else if (findings.kept.empty() ||
                   (!addDrift(capture, follower, source, findings) && follower.leaveOutARoute(findings.kept))) {
            for (const std::string& hex : source.chunks) {
                findings.changes.push_back(follower.suppose(RowEvent::ofHex(hex), findings.kept));
            }
        }
    }

    /// Adds what has become of the source's row since its last change that is kept, if anything has.
    bool addDrift(const CaptureSpec& capture, RouteFollower& follower, const RowPage& source,
                  CaptureFindings& findings) {
        const auto last = std::find_if(findings.kept.rbegin(), findings.kept.rend(), [&](const RowEvent& kept) {
            return source.chunks.empty() ||
                   !haveOtherKeys(kept.details().front(), RowEvent::ofHex(source.chunks.front()).details().front());
        });
        const std::optional<RowEvent> change =
            changeSince(last != findings.kept.rend() ? *last : findings.kept.back(), source,
                        RowMatcher(m_topology, capture.name, findings.queries.back()),
                        [&](const RowEvent& insert) { return follower.captured(insert).result; });
        if (!change) {
            return false;
        }
        // What a running capture has not mined is a moment old, or else differs only by a rule's expression.
        TracedChange traced = follower.followUncaptured(*change);
        TraceStep& step = traced.steps.front();
        if (mines(capture.name) && step.outcome != TraceOutcome::Discarded) {
            return false;
        }
        step.notes.insert(step.notes.begin(), notices::rowChangedSince());
        findings.changes.push_back(std::move(traced));
        return true;
    }

    /// The members of a group share one remark, unless each has an SCN of its own to name.
    void addUnknown(const CaptureSpec& capture, Scn earliest) {
        const Groups& groups = m_topology.groups;
        appendOnce(m_unknown, earliest == 0 ? notices::rowUnknown(writtenName(groups, capture.node),
                                                                  writtenName(groups, capture.name))
                                            : notices::rowUnknownSince(capture.node, capture.name, earliest));
    }

    /// Drops the copies and truncations that no longer tell anything about the row.
    static std::vector<TracedChange> withoutSuperseded(std::vector<TracedChange> changes) {
        std::vector<TracedChange> shown;
        for (auto change = changes.begin(); change != changes.end(); ++change) {
            const bool superseded = change->kind == Kind::Copy && isSuperseded(*change, {change + 1, changes.end()});
            const bool wasThere = change != changes.begin() && !std::prev(change)->change.incoming.empty();
            if (!superseded && (change->change.operation != "truncate" || wasThere || change + 1 == changes.end())) {
                shown.push_back(*change);
            }
        }
        return shown;
    }

    Trace gathered() {
        std::vector<std::pair<Time, TracedChange>> dated;
        Trace trace{{}, m_queries.failures()};
        trace.remarks.insert(trace.remarks.end(), m_remarks.begin(), m_remarks.end());
        for (const CaptureSpec& capture : m_topology.captures) {
            CaptureFindings& findings = m_findings[capture.name];
            Time latest; // A clock that was set back must not reorder one capture's changes.
            for (TracedChange& change : withoutSuperseded(std::move(findings.changes))) {
                latest = std::max(latest, change.time.value_or(Time::max()));
                dated.emplace_back(latest, std::move(change));
            }
            if (findings.page.omitted > 0) {
                trace.remarks.push_back(notices::traceCut(capture.name, findings.page.omitted));
            }
        }
        std::ranges::stable_sort(dated, {}, &std::pair<Time, TracedChange>::first);
        trace.changes = mapEach(dated, &std::pair<Time, TracedChange>::second);
        if (trace.changes.empty()) {
            trace.remarks.insert(trace.remarks.end(), m_unknown.begin(), m_unknown.end());
        }
        return trace;
    }

    void lookAtTargets(Trace& trace) {
        m_remarks.clear();
        for (TraceStep* step : lastWrites(m_topology, trace.changes)) {
            attempt(step->element,
                    [&] { lookAtTarget(m_queries.client(), *named(m_topology.applies, step->element), *step); });
        }
        trace.remarks.insert(trace.remarks.end(), m_remarks.begin(), m_remarks.end());
    }

    /// Once the archive has lost its beginning, only the targets tell a row that has yet to be mined from an old one.
    void holdIfUnmined(TracedChange& change) const {
        const auto says = [&](const NoticeKind& kind) {
            return std::ranges::any_of(change.steps, [&](const TraceStep& step) { return hasNote(step, kind); });
        };
        const std::string capture = change.steps.front().element;
        if (says(notices::rowAsItIs) && says(notices::targetLacksRow) && !says(notices::targetHasRow) &&
            !mines(capture)) {
            TraceStep step{capture, {}, TraceOutcome::Waiting};
            step.notes = m_queries.reasonsToWait(capture, change.origin);
            step.notes.push_back(notices::mayBeUnmined());
            step.before = change.steps.front().before;
            change.steps = {step};
        }
    }

    [[nodiscard]] bool mines(const std::string& capture) const {
        return m_queries.conditionOf(capture, {}).state == State::Running;
    }

    const Topology& m_topology;
    std::uint64_t m_most;
    TraceQueries m_queries;
    std::map<std::string, CaptureFindings> m_findings;
    std::vector<Notice> m_remarks;
    std::vector<Notice> m_unknown;
    std::optional<Notice> m_misfit;
    bool m_hasTable = false;
    bool m_fits = false; ///< The key fits the table at some source, though another's may have a key of its own.
};

} // namespace

Trace traceRow(Client& client, const Topology& topology, const RowQuery& row, std::uint64_t most) {
    return RowTracer(client, expanded(topology), most).trace(row);
}

} // namespace redoweave
