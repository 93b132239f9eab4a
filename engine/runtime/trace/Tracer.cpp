#include "engine/runtime/trace/Tracer.h"

#include "engine/inspect/trace/Drift.h"
#include "engine/runtime/trace/RouteFollower.h"
#include "engine/support/Error.h"
#include "engine/support/notices/Tracing.h"
#include "engine/topology/Groups.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

using Kind = TracedChange::Kind;

/// A row may be asked for under so many names at one capture, as apply forwarding brings it there.
constexpr std::size_t mostQueries = 8;

/// What one capture has of the row.
struct Findings {
    std::vector<RowQuery> queries;
    std::size_t searched = 0;
    RowPage page; ///< Without the chunks.
    std::vector<Mention> kept;
    std::vector<TracedChange> changes;
};

bool has(const TraceStep& step, const NoticeKind& kind) {
    return std::any_of(step.notes.begin(), step.notes.end(), [&](const Notice& note) { return kind.matches(note); });
}

class Tracer {
public:
    Tracer(Client& client, const Topology& topology, std::uint64_t most)
        : m_topology(topology), m_most(most), m_witnesses(client) {}

    Trace trace(const RowQuery& row) {
        for (const CaptureSpec& capture : m_topology.captures) {
            m_findings[capture.name].queries.push_back(row);
        }
        for (bool more = true; std::exchange(more, false);) {
            for (const CaptureSpec& capture : m_topology.captures) {
                if (Findings& findings = m_findings[capture.name]; findings.searched < findings.queries.size()) {
                    attempt(capture.name, [&] { search(capture, findings); });
                    more = true;
                }
            }
        }
        for (const CaptureSpec& capture : m_topology.captures) {
            attempt(capture.name, [&] { addPresent(capture, m_findings[capture.name]); });
        }
        Trace trace = gathered();
        if (trace.changes.empty() && (m_misfit || !m_hasTable)) {
            throw Error(
                m_misfit.value_or(trace.remarks.empty() ? notices::noTableToTrace(row.table) : trace.remarks.front()));
        }
        lookAtTargets(trace);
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
            } else if (std::count(m_remarks.begin(), m_remarks.end(), notice) == 0) {
                m_remarks.push_back(std::move(notice));
            }
        }
    }

    std::vector<Mention> readArchive(const std::string& capture, const RowQuery& row, RowPage& sum) {
        std::vector<Mention> found;
        std::uint64_t omitted = 0;
        for (std::optional<Position> from = Position(); from;) {
            const RowPage page = m_witnesses.client().ask(command::FindRow{capture, row, *from, m_most + 1});
            std::transform(page.chunks.begin(), page.chunks.end(), std::back_inserter(found), Mention::ofHex);
            omitted += page.omitted;
            sum = {{},          sum.omitted,  sum.hasTable || page.hasTable, sum.copied || page.copied,
                   page.stream, page.earliest};
            from = page.next;
        }
        sum.omitted = std::max(sum.omitted, omitted);
        return found;
    }

    void search(const CaptureSpec& capture, Findings& findings) {
        std::vector<Mention>& kept = findings.kept;
        while (findings.searched < findings.queries.size()) {
            const std::vector<Mention> known = kept;
            for (Mention& found : readArchive(capture.name, findings.queries[findings.searched++], findings.page)) {
                if (std::none_of(known.begin(), known.end(), [&](const Mention& other) {
                        return other.chunk()->bytes() == found.chunk()->bytes();
                    })) {
                    kept.push_back(std::move(found));
                }
            }
        }
        std::stable_sort(kept.begin(), kept.end(), [](const Mention& left, const Mention& right) {
            return left.transaction().scn < right.transaction().scn;
        });
        const std::size_t excess = kept.size() - std::min<std::size_t>(kept.size(), m_most);
        kept.erase(kept.begin(), kept.begin() + static_cast<std::ptrdiff_t>(excess));
        findings.page.omitted += excess;
        m_hasTable = m_hasTable || findings.page.hasTable;

        findings.changes.clear();
        RouteFollower follower(m_topology, capture, findings.page.stream, m_witnesses);
        for (const Mention& mention : kept) {
            findings.changes.push_back(follower.follow(mention));
            followForwarding(findings.changes.back());
        }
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
                    std::none_of(queries.begin(), queries.end(), [&](const RowQuery& other) {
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
               std::any_of(m_findings.begin(), m_findings.end(), [&](const auto& entry) {
                   return std::any_of(entry.second.changes.begin(), entry.second.changes.end(),
                                      [&](const auto& change) {
                                          return std::any_of(change.steps.begin(), change.steps.end(), writes);
                                      });
               });
    }

    /// The archive has nothing that the capture has discarded or has yet to mine, but the source's row tells of it.
    void addPresent(const CaptureSpec& capture, Findings& findings) {
        const RowQuery& row = findings.queries.back();
        const RowPage source = m_witnesses.client().ask(command::LookUpRow{capture.name, row});
        m_hasTable = m_hasTable || source.hasTable;
        if (!(source.hasTable || findings.page.hasTable) || isWrittenUnseen(capture.node)) {
            return;
        }
        const RowPage& page = findings.page;
        const bool mines = m_witnesses.conditionOf(capture.name, capture.node).state == State::Running;
        RouteFollower follower(m_topology, capture, page.stream, m_witnesses);
        if (findings.kept.empty()) {
            const bool unmined = !mines && (page.stream == 0 || (page.earliest == 0 && page.copied));
            for (const std::string& hex : source.chunks) {
                const Mention insert = Mention::ofHex(hex);
                findings.changes.push_back(unmined ? follower.followUncaptured(insert) : follower.suppose(insert));
            }
            if (source.chunks.empty()) {
                m_unknown.push_back(page.earliest == 0
                                        ? notices::rowUnknown(capture.node, capture.name)
                                        : notices::rowUnknownSince(capture.node, capture.name, page.earliest));
            }
        } else if (const std::optional<Mention> change =
                       changeSince(findings.kept.back(), source, RowMatcher(m_topology, capture.name, row),
                                   [&](const Mention& insert) { return follower.captured(insert).result; })) {
            // What a running capture has not mined is a moment old, or else differs only by a rule's expression.
            if (TracedChange traced = follower.followUncaptured(*change);
                !mines || traced.steps.front().outcome == TraceOutcome::Discarded) {
                traced.steps.front().notes.insert(traced.steps.front().notes.begin(), notices::rowChangedSince());
                findings.changes.push_back(std::move(traced));
            }
        }
    }

    /// A copy or a truncation that tells nothing of the row any more is left out.
    static std::vector<TracedChange> telling(std::vector<TracedChange> changes) {
        std::vector<TracedChange> shown;
        for (auto change = changes.begin(); change != changes.end(); ++change) {
            const bool superseded =
                change->kind == Kind::Copy &&
                std::any_of(change + 1, changes.end(), [](const auto& later) { return later.kind == Kind::Change; }) &&
                std::none_of(change->steps.begin(), change->steps.end(), [](const TraceStep& step) {
                    return step.outcome == TraceOutcome::Failed || step.outcome == TraceOutcome::Waiting;
                });
            const bool wasThere = change != changes.begin() && !std::prev(change)->change.incoming.empty();
            if (!superseded && (change->change.operation != "truncate" || wasThere || change + 1 == changes.end())) {
                shown.push_back(*change);
            }
        }
        return shown;
    }

    Trace gathered() {
        std::vector<std::pair<Time, TracedChange>> dated;
        Trace trace{{}, m_witnesses.failures()};
        trace.remarks.insert(trace.remarks.end(), m_remarks.begin(), m_remarks.end());
        for (const CaptureSpec& capture : m_topology.captures) {
            Findings& findings = m_findings[capture.name];
            Time latest; // A clock that was set back must not reorder one capture's changes.
            for (TracedChange& change : telling(std::move(findings.changes))) {
                latest = std::max(latest, change.time.value_or(Time::max()));
                dated.emplace_back(latest, std::move(change));
            }
            if (findings.page.omitted > 0) {
                trace.remarks.push_back(notices::traceCut(capture.name, findings.page.omitted));
            }
        }
        std::stable_sort(dated.begin(), dated.end(),
                         [](const auto& left, const auto& right) { return left.first < right.first; });
        for (auto& [time, change] : dated) {
            trace.changes.push_back(std::move(change));
        }
        if (trace.changes.empty()) {
            trace.remarks.insert(trace.remarks.end(), m_unknown.begin(), m_unknown.end());
        }
        return trace;
    }

    /// Sees whether each target still has what the last change to reach it left.
    void lookAtTargets(Trace& trace) {
        std::set<std::string> seen;
        m_remarks.clear();
        for (auto change = trace.changes.rbegin(); change != trace.changes.rend(); ++change) {
            for (TraceStep& step : change->steps) {
                const ApplySpec* apply = named(m_topology.applies, step.element);
                const bool written = step.outcome == TraceOutcome::Applied || step.outcome == TraceOutcome::Passed;
                if (apply != nullptr && written && !has(step, notices::ranHandler) &&
                    !has(step, notices::notExecuted) && (seen.insert(apply->name).second || !change->scn) &&
                    step.after.back().operation != "truncate") {
                    attempt(apply->name, [&] { lookAtTarget(*apply, step); });
                }
            }
        }
        trace.remarks.insert(trace.remarks.end(), m_remarks.begin(), m_remarks.end());
    }

    void lookAtTarget(const ApplySpec& apply, TraceStep& step) {
        ChangeDetail& change = step.after.back();
        if (const auto substitute = apply.keys.find(change.table); substitute != apply.keys.end()) {
            change.key = substitute->second;
        }
        const RowQuery row = queryFor(change.table, identityOf(change));
        const RowPage page = m_witnesses.client().ask(command::LookUpRow{apply.name, row});
        if (!page.chunks.empty()) {
            change.current = Mention::ofHex(page.chunks.front()).details().front().incoming;
        }
        if (step.outcome == TraceOutcome::Passed) {
            step.outcome = page.chunks.empty() ? TraceOutcome::Passed : TraceOutcome::Applied;
            step.notes.push_back((page.chunks.empty() ? notices::targetLacksRow : notices::targetHasRow)(apply.node));
        } else if (page.chunks.empty() != change.incoming.empty()) {
            step.notes.push_back((page.chunks.empty() ? notices::targetLostRow : notices::targetKeepsRow)(apply.node));
        }
    }

    const Topology& m_topology;
    std::uint64_t m_most;
    Witnesses m_witnesses;
    std::map<std::string, Findings> m_findings;
    std::vector<Notice> m_remarks;
    std::vector<Notice> m_unknown;
    std::optional<Notice> m_misfit;
    bool m_hasTable = false;
};

} // namespace

Trace traceRow(Client& client, const Topology& topology, const RowQuery& row, std::uint64_t most) {
    return Tracer(client, expanded(topology), most).trace(row);
}

} // namespace redoweave
