#include "engine/features/trace/RouteFollower.h"

#include "engine/api/ChangeValues.h"
#include "engine/base/notices/Tracing.h"
#include "engine/model/ValueText.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyKeys.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

using Kind = TracedChange::Kind;

bool sameValues(const std::vector<LoggedValue>& left, const std::vector<LoggedValue>& right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(), [](const auto& one, const auto& other) {
        return one.column == other.column && one.form == other.form && one.text == other.text;
    });
}

bool sameChanges(const std::vector<ChangeDetail>& left, const std::vector<ChangeDetail>& right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(), [](const auto& one, const auto& other) {
        return one.table == other.table && sameValues(one.old, other.old) && sameValues(one.incoming, other.incoming);
    });
}

void takeVerdict(TraceStep& step, const RuleVerdict& verdict) {
    step.rule = verdict.rule;
    step.notes.insert(step.notes.end(), verdict.notes.begin(), verdict.notes.end());
    if (verdict.failure) {
        step.outcome = TraceOutcome::Failed;
        step.notes.push_back(*verdict.failure);
        return;
    }
    step.after = verdict.result.details();
    step.outcome = step.after.empty() ? TraceOutcome::Discarded : TraceOutcome::Passed;
    step.transformed = !step.after.empty() && !sameChanges(step.before, step.after);
}

/// Routes that begin alike share those steps.
void addOnce(std::vector<TraceStep>& steps, TraceStep step) {
    if (std::ranges::none_of(steps, [&](const TraceStep& other) {
            return other.element == step.element && other.outcome == step.outcome && other.rule == step.rule &&
                   sameChanges(other.after, step.after);
        })) {
        steps.push_back(std::move(step));
    }
}

std::string keyText(const RowChange& change, const Row& row) {
    return joined(mapEach(change.table->key(), [&](std::size_t column) { return briefText(row[column]); }));
}

bool isFor(const RowEvent& kept, const Route& route) {
    const std::optional<CopyLabel>& copy = kept.chunk()->header().copy;
    return !copy || copy->requests.contains(route.apply);
}

bool anyIsFor(const std::vector<RowEvent>& kept, const Route& route) {
    return std::ranges::any_of(kept, [&](const RowEvent& rowEvent) { return isFor(rowEvent, route); });
}

/// A handler decides only on its own columns, so an update that has lost may still have changed others.
bool changesOtherColumns(const ChangeDetail& update, const std::vector<ResolvedConflict>& conflicts) {
    return std::ranges::any_of(update.incoming, [&](const LoggedValue& value) {
        const LoggedValue* old = valueIn(update.old, value.column);
        return (old == nullptr || !sameValues({*old}, {value})) &&
               std::ranges::none_of(conflicts, [&](const ResolvedConflict& conflict) {
                   return conflict.winner == "current" && valueIn(conflict.lost, value.column) != nullptr;
               });
    });
}

void takeConflicts(TraceStep& step, const std::vector<ResolvedConflict>& conflicts) {
    for (const ResolvedConflict& conflict : conflicts) {
        const std::string method = keys::wordFor(conflict.method);
        const bool lost = conflict.winner == "current" &&
                          (conflict.kind != ConflictKind::Update || !changesOtherColumns(step.after.back(), conflicts));
        const Notice note = lost                            ? notices::conflictLost(method)
                            : conflict.winner == "incoming" ? notices::conflictWon(method)
                                                            : notices::conflictMerged(method);
        step.outcome = lost ? TraceOutcome::Discarded : step.outcome;
        appendOnce(step.notes, note);
    }
}

} // namespace

RouteFollower::RouteFollower(const Topology& topology, const CaptureSpec& capture, StreamId stream,
                             TraceQueries& queries)
    : m_topology(topology), m_capture(capture), m_stream(stream), m_queries(queries), m_routes(routesOf(topology)),
      m_names(topology) {
    std::erase_if(m_routes, [&](const Route& route) { return route.capture != capture.name; });
    const auto addRules = [&](const auto& spec) {
        m_rules.try_emplace(spec.name, rulesOf(topology, spec.name, spec.rules));
    };
    addRules(capture);
    for (const Route& route : m_routes) {
        for (const std::string& name : route.propagations) {
            addRules(*named(topology.propagations, name));
        }
        addRules(*named(topology.applies, route.apply));
    }
}

/// An element's rules when `scn` passed it. A change that has yet to reach its target is sent again after an edit, and
/// so meets the present rules.
const ElementRules& RouteFollower::rulesAt(const std::string& element, const TraceQueries::QueriedStanding* target,
                                           Scn scn) {
    static const ElementRules none;
    const ElementRules& present = m_rules.at(element);
    if (target == nullptr || target->eras.empty()) {
        return present;
    }
    std::size_t era = 0;
    while (era + 1 < target->eras.size() && target->eras[era + 1].after < scn) {
        ++era;
    }
    const ElementRules* found = firstWhere(
        target->ways[era], [&](const ElementRules& rules) { return rules.element == m_names.stored(element); });
    const ElementRules& then = found != nullptr ? *found : none;
    return then.include == present.include && then.exclude == present.exclude ? present : then;
}

bool RouteFollower::hasReached(const TraceQueries::QueriedStanding& standing, const RowEvent& rowEvent) const {
    return standing.stream == m_stream && standing.position >= rowEvent.end();
}

RuleVerdict RouteFollower::captured(const RowEvent& change) {
    return verdictOf(m_evaluator, m_rules.at(m_capture.name), m_capture.node, change);
}

TracedChange RouteFollower::follow(const RowEvent& kept) {
    const TransactionHeader& transaction = kept.transaction();
    const RowChange& change = kept.changes().front();
    TracedChange traced{kept.chunk()->header().copy ? Kind::Copy : Kind::Change, m_capture.node, transaction.scn,
                        transaction.time, kept.details().front()};
    const TraceQueries::QueriedStanding* target = nullptr;
    for (auto route = m_routes.begin(); route != m_routes.end() && target == nullptr; ++route) {
        const TraceQueries::QueriedStanding& standing = m_queries.standingOf(route->apply, m_capture.name);
        target = hasReached(standing, kept) ? &standing : nullptr;
    }
    const ElementRules& rules = rulesAt(m_capture.name, target, transaction.scn);
    TraceStep step{.element = m_capture.name, .before = kept.details()};
    takeVerdict(step, inferCaptureVerdict(m_evaluator, rules, m_capture.node, kept));
    if (&rules != &m_rules.at(m_capture.name)) {
        step.notes.push_back(notices::earlierRules());
    }
    if (!transaction.path.empty()) {
        const auto path = mapEach(transaction.path, [&](const std::string& node) { return m_names.shown(node); });
        step.notes.push_back(notices::capturedAgain(joined(path)));
    }
    if (std::ranges::any_of(change.table->key(), [&](std::size_t column) {
            return change.operation == Operation::Update && change.before[column] != change.after[column];
        })) {
        step.notes.push_back(notices::keyChanges(keyText(change, change.before), keyText(change, change.after)));
    }
    if (m_routes.empty()) {
        step.notes.push_back(notices::leadsNowhere());
    }
    traced.steps.push_back(std::move(step));
    m_verdicts.clear();
    for (const Route& route : m_routes) {
        if (isFor(kept, route)) {
            followRoute(route, kept, traced);
        }
    }
    return traced;
}

TracedChange RouteFollower::followUncaptured(const RowEvent& change) {
    TracedChange traced{.kind = Kind::Uncaptured, .origin = m_capture.node, .change = change.details().front()};
    TraceStep step{.element = m_capture.name, .before = change.details()};
    if (const RuleVerdict verdict = captured(change); verdict.result.changes().empty()) {
        takeVerdict(step, verdict);
    } else {
        step.outcome = TraceOutcome::Waiting;
        step.notes = m_queries.reasonsToWait(m_capture.name, m_capture.node);
    }
    traced.steps.push_back(std::move(step));
    return traced;
}

bool RouteFollower::leaveOutARoute(const std::vector<RowEvent>& kept) const {
    return std::ranges::any_of(m_routes, [&](const Route& route) { return !anyIsFor(kept, route); });
}

TracedChange RouteFollower::suppose(const RowEvent& insert, const std::vector<RowEvent>& kept) {
    TracedChange traced{.kind = Kind::Supposed, .origin = m_capture.node, .change = insert.details().front()};
    const RuleVerdict verdict = captured(insert);
    TraceStep step{.element = m_capture.name,
                   .notes = {kept.empty() ? notices::rowAsItIs() : notices::copiedForOthers()},
                   .before = insert.details()};
    takeVerdict(step, verdict);
    const bool passes = step.outcome == TraceOutcome::Passed;
    if (passes && m_routes.empty()) {
        step.notes.push_back(notices::leadsNowhere());
    }
    traced.steps.push_back(std::move(step));
    m_verdicts.clear();
    for (const Route& route : m_routes) {
        if (passes && !anyIsFor(kept, route)) {
            followRoute(route, verdict.result, traced);
        }
    }
    return traced;
}

void RouteFollower::decide(TraceStep& step, const ElementRules& rules, const std::string& node, RowEvent& rowEvent) {
    if (contains(rowEvent.transaction().path, m_names.stored(node))) {
        step.outcome = TraceOutcome::Discarded;
        step.notes.push_back(notices::passedAlready(node));
        return;
    }
    const bool earlier = &rules != &m_rules.at(step.element);
    const std::string origin = earlier ? m_names.stored(m_capture.node) : m_capture.node;
    auto verdict = m_verdicts.find({&rules, rowEvent.chunk()});
    if (verdict == m_verdicts.end()) {
        verdict =
            m_verdicts.emplace(std::pair(&rules, rowEvent.chunk()), verdictOf(m_evaluator, rules, origin, rowEvent))
                .first;
    }
    takeVerdict(step, verdict->second);
    if (earlier) {
        step.notes.push_back(notices::earlierRules());
    }
    rowEvent = verdict->second.result;
}

void RouteFollower::await(TraceStep& step, const RowEvent& rowEvent, const TraceQueries::QueriedStanding& standing) {
    step.outcome = TraceOutcome::Waiting;
    step.notes = standing.failure ? std::vector{notices::mayBeFurther(), *standing.failure}
                                  : m_queries.reasonsToWait(step.element, m_capture.node);
    if (m_queries.conditionOf(step.element, m_capture.node).state == State::Failed) {
        if (const RuleVerdict verdict = verdictOf(m_evaluator, m_rules.at(step.element), m_capture.node, rowEvent);
            verdict.failure) {
            step.notes.clear();
            takeVerdict(step, verdict);
        }
    }
}

void RouteFollower::awaitCopy(TraceStep& step, const ApplySpec& apply) {
    const State state = m_queries.conditionOf(step.element, m_capture.node).state;
    if (step.outcome == TraceOutcome::Passed && (step.element == apply.name || state != State::Running)) {
        step.outcome = TraceOutcome::Waiting;
        step.notes = m_queries.reasonsToWait(step.element, m_capture.node);
        step.notes.push_back(notices::waitsForCopy(apply.name));
    }
}

void RouteFollower::followRoute(const Route& route, const RowEvent& kept, TracedChange& traced) {
    const bool supposed = traced.kind == Kind::Supposed;
    const Scn scn = kept.transaction().scn;
    const bool copy = traced.kind == Kind::Copy;
    const ApplySpec& apply = *named(m_topology.applies, route.apply);
    const TraceQueries::QueriedStanding& target = m_queries.standingOf(route.apply, m_capture.name);
    const bool uncopied = supposed && !target.failure && !target.instantiated && apply.instantiate != Instantiate::None;
    const bool arrived = !supposed && hasReached(target, kept);
    if (arrived && !copy && (!target.instantiated || (!target.eras.empty() && scn <= target.eras.front().after))) {
        const bool copies = apply.instantiate != Instantiate::None || !target.instantiated;
        traced.steps.push_back({.element = apply.name,
                                .previous = m_capture.name,
                                .outcome = TraceOutcome::Discarded,
                                .notes = {copies ? notices::leftToCopy() : notices::beforeJoining()},
                                .before = kept.details()});
        return;
    }

    RowEvent rowEvent = kept;
    std::string previous = m_capture.name;
    for (const std::string& name : route.propagations) {
        const std::string& queue = named(m_topology.propagations, name)->to;
        TraceStep step{.element = name, .previous = std::exchange(previous, name), .before = rowEvent.details()};
        if (supposed || arrived || hasReached(m_queries.standingOf(queue, m_capture.name), kept)) {
            decide(step, rulesAt(name, arrived ? &target : nullptr, scn), m_topology.nodeOfQueue(queue)->name,
                   rowEvent);
        } else {
            await(step, rowEvent, m_queries.standingOf(queue, m_capture.name));
        }
        if (uncopied) {
            awaitCopy(step, apply);
        }
        const bool goesOn = step.outcome == TraceOutcome::Passed;
        addOnce(traced.steps, std::move(step));
        if (!goesOn) {
            return;
        }
    }

    TraceStep step{.element = apply.name, .previous = previous, .before = rowEvent.details()};
    if (!supposed && !arrived) {
        await(step, rowEvent, target);
        traced.steps.push_back(std::move(step));
        return;
    }
    const ElementRules& rules = rulesAt(apply.name, arrived ? &target : nullptr, scn);
    decide(step, rules, apply.node, rowEvent);
    if (step.outcome == TraceOutcome::Passed) {
        const RuleVerdict led =
            verdictOf(m_evaluator, originColumnRule(apply, m_capture.node), m_capture.node, rowEvent);
        takeVerdict(step, {led.result, step.rule, {}, led.failure});
    }
    if (uncopied) {
        awaitCopy(step, apply);
    }
    if (step.outcome == TraceOutcome::Passed) {
        settle(step, rules, traced);
    }
    traced.steps.push_back(std::move(step));
}

/// Sets the outcome of a change that an apply's rules have let through.
void RouteFollower::settle(TraceStep& step, const ElementRules& rules, const TracedChange& traced) {
    if (traced.scn) {
        const TraceQueries::QueriedStanding& target = m_queries.standingOf(step.element, m_capture.name);
        for (const QueuedError& error : target.errors) {
            if (error.scn == traced.scn && (traced.kind != Kind::Copy || m_queries.holds(error, step.after.back()))) {
                step.outcome = TraceOutcome::Failed;
                step.error = error.id;
                step.notes.insert(step.notes.end(), {notices::inErrorQueue(error.id), error.notice});
                return;
            }
        }
        for (const QueuedError& error : target.deleted) {
            if (error.scn == traced.scn && traced.kind != Kind::Copy) {
                step.outcome = TraceOutcome::Discarded;
                step.notes.insert(step.notes.end(), {notices::errorWasDeleted(error.id), error.notice});
                return;
            }
        }
        step.outcome = TraceOutcome::Applied;
    }

    const Rule rule = step.rule && step.rule->index ? rules.include->at(*step.rule->index) : Rule();
    if (!rule.enqueueTo.empty()) {
        step.notes.push_back(notices::putOnQueue(rule.enqueueTo));
    }
    if (!rule.execute) {
        step.outcome = rule.enqueueTo.empty() ? TraceOutcome::Discarded : step.outcome;
        step.notes.push_back(notices::notExecuted());
    } else if (!rule.handler.empty()) {
        step.notes.push_back(notices::ranHandler());
    } else if (traced.scn) {
        takeConflicts(step, m_queries.conflictsOf(step.element, m_capture.node, *traced.scn, step.after.back()));
    }
}

} // namespace redoweave
