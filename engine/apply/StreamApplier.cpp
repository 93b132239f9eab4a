#include "engine/apply/StreamApplier.h"

#include "engine/apply/ApplyBatch.h"
#include "engine/base/notices/Deliveries.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Networks.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Sites.h"
#include "engine/model/ChunkReader.h"
#include "engine/topology/Spelling.h"

#include <algorithm>
#include <utility>

namespace redoweave {

namespace {

/// Joining anew skips changes, so it needs a copy that has been requested and has not begun. A stream of users'
/// messages waits for such a request only if its origin still knows of messages that would be missed.
bool mayRejoin(const Progress& progress, const Notice& mismatch) {
    return !notices::streamOfAnother.matches(mismatch) &&
           ((progress.copy && progress.position.part == 0) ||
            (progress.stream.messages && !notices::messagesGone.matches(mismatch)));
}

} // namespace

StreamApplier::StreamApplier(Lane& lane, const Context& context, const SignalPtr& wake)
    : m_lane(lane), m_context(context), m_apply(context.plan.spec), m_origin(context.plan.origins.at(source().capture)),
      m_rules(formatRules(m_origin.rules)), m_executor(context.plan, m_origin, context.ownLanes, context.clock) {
    m_news->forwardTo([wake] { wake->raise(); });
    lane.watchAsSubscriber(m_apply.name, m_news);
}

void StreamApplier::reconsider() {
    m_due = true;
    m_otherHistory = false;
    m_executor.changedSinceCopy().forget();
}

bool StreamApplier::concerns(const StreamInfo& stream) const {
    // A capture that was renamed has a new stream, but the rows here are still its predecessor's.
    return stream.capture == source().capture ||
           (stream.origin == source().origin && !stream.messages && !source().messages &&
            !m_context.plan.origins.contains(stream.capture));
}

std::optional<std::size_t> StreamApplier::progressIn(const ApplyState& state, const Heartbeat& heartbeat) const {
    if (m_lastIndex < state.progress.size() && state.progress[m_lastIndex].stream.id == heartbeat.stream.id) {
        return m_lastIndex;
    }
    std::optional<std::size_t> found;
    for (std::size_t i = 0; i < state.progress.size(); ++i) {
        if (state.progress[i].stream.id == heartbeat.stream.id) {
            return m_lastIndex = i;
        }
        found = concerns(state.progress[i].stream) ? i : found;
    }
    return found;
}

std::optional<Notice> StreamApplier::mismatch(const Progress& progress, const Heartbeat& heartbeat) const {
    const Scn scn = progress.position.scn;
    if (progress.stream.id != heartbeat.stream.id) {
        return notices::streamReplaced(source().origin);
    }
    if (progress.stream.capture != source().capture && m_context.plan.origins.contains(progress.stream.capture)) {
        return notices::streamOfAnother(source().origin);
    }
    if (scn < heartbeat.earliest) {
        return source().messages ? notices::messagesGone(source().capture, scn)
                                 : notices::targetBehind(source().origin, scn);
    }
    // A stale heartbeat is behind the target too, so only one that reflects our acknowledged progress proves anything.
    const auto kept = heartbeat.kept.find(m_apply.name);
    const bool ahead = scn > heartbeat.scn && kept != heartbeat.kept.end() && kept->second > heartbeat.scn;
    const bool otherRun = scn == heartbeat.scn && progress.run != 0 && progress.run != heartbeat.run;
    return ahead || otherRun || m_otherHistory ? std::optional(notices::streamWentBack(source().origin)) : std::nullopt;
}

const ErrorEntry* StreamApplier::blockingError(const ApplyState& state, const Progress& progress) const {
    const auto isOurs = [&](const ErrorEntry& entry) { return entry.stream.id == progress.stream.id; };
    const bool midCopy = progress.position.part > 0;
    return m_apply.onError == OnError::Stop && !midCopy ? firstWhere(state.errors, isOurs) : nullptr;
}

/// No copy can stand in for users' messages, so their stream is joined at the first that is owed. A database that
/// knows nothing of it may be a backup from before the first, and is owed all since its apply joined. What a client has
/// taken may have been dequeued, so that is not sent again.
Progress StreamApplier::startOfMessages(const Progress* old, const Heartbeat& heartbeat) const {
    Progress progress{heartbeat.stream, {heartbeat.earliest, 0}};
    const bool known = old != nullptr && old->stream.id == heartbeat.stream.id;
    const auto joining = heartbeat.kept.find(joinPointKey(m_apply.name));
    if (old == nullptr && !m_context.plan.client && joining != heartbeat.kept.end()) {
        progress.position.scn = joining->second;
    } else if (old == nullptr) {
        progress.position.scn = std::max(heartbeat.kept.at(m_apply.name), heartbeat.earliest);
        if (joining != heartbeat.kept.end() && joining->second < progress.position.scn) {
            m_context.remark(notices::mailboxLost(source().capture, progress.position.scn));
        }
    } else if (!old->copy) {
        m_context.remark(notices::messagesReplaced(source().capture));
    }
    progress.time = known ? old->time : Time();
    progress.instantiated = !known;
    return progress;
}

/// Joins the stream at its end, and asks for a copy of all that came before.
void StreamApplier::join(TargetSession& target, ApplyState& state, std::optional<std::size_t> old,
                         const Heartbeat& heartbeat) {
    Progress progress{heartbeat.stream, {heartbeat.scn, 0}, heartbeat.run};
    if (source().messages) {
        progress = startOfMessages(old ? &state.progress[*old] : nullptr, heartbeat);
    } else if (!old && m_apply.instantiate != Instantiate::None && heartbeat.firstCopyFor.contains(m_apply.name)) {
        progress = {heartbeat.stream};
        progress.copy = CopyRequest{heartbeat.stream.id, {}};
    } else if (old || m_apply.instantiate != Instantiate::None) {
        progress.copy = CopyRequest{randomId(), {}};
    } else {
        progress = {heartbeat.stream, {std::max(heartbeat.kept.at(m_apply.name), heartbeat.earliest), 0}};
        progress.instantiated = true;
    }
    progress.rules = m_rules;
    progress.columnTypes = m_apply.columnTypes;
    target.begin(heartbeat.stream, {});
    if (old) {
        // The target's tables are as they were, and the new copy has to refill them.
        progress.outdated = state.progress[*old].outdated;
        progress.stale = state.progress[*old].stale;
        progress.deferred = state.progress[*old].deferred;
        progress.messages = state.progress[*old].messages;
        target.store().dropProgress(state.progress[*old].stream.id);
    }
    target.store().saveProgress(progress);
    target.commit();
    (old ? state.progress[*old] : state.progress.emplace_back()) = progress;
    m_otherHistory = false;
}

void StreamApplier::adoptRules(TargetSession& target, ApplyState& state) {
    for (Progress& stored : state.progress) {
        const bool adopted =
            stored.rules == m_rules && stored.columnTypes.value_or(ColumnTypes()) == m_apply.columnTypes;
        if (stored.stream.capture != source().capture || adopted || source().messages) {
            continue;
        }
        Progress progress = stored;
        const DeliverySettings before{parseRules(stored.rules.value_or(m_rules)),
                                      stored.columnTypes.value_or(m_apply.columnTypes)};
        // A copy that has been asked for may be made under the old rules, or be half here.
        if (progress.copy && progress.rules && progress.rules != m_rules) {
            askForCopy(progress, progress.copy->tables);
        }
        if (progress.rules) {
            std::vector<SchemaObject> tables = m_context.tablesOf(m_origin.node);
            progress.lacking = lackingAfter(before.rules, m_origin.rules, m_origin.node, tables, progress.lacking);
            std::erase_if(tables, [&](const SchemaObject& table) { return progress.withheld.contains(table.name); });
            // On a cycle the rows are this node's own as much as the origin's, and a client holds no tables.
            if (progress.instantiated && !m_origin.cyclic && !m_context.plan.client) {
                progress.outdated =
                    outdatedBy(before, {m_origin.rules, m_apply.columnTypes}, m_origin.node, tables, progress.outdated);
            }
        }
        // The edit may have settled a doubt. If not, the copy says so again.
        for (const auto& [table, reason] : std::exchange(progress.withheld, {})) {
            askForCopy(progress, {table});
        }
        progress.rules = m_rules;
        progress.columnTypes = m_apply.columnTypes;
        target.commitProgress(progress);
        stored = progress;
    }
}

std::vector<std::string> StreamApplier::originTables(const std::vector<std::string>& tables) const {
    if (tables.empty() || m_origin.rules.empty()) {
        return tables;
    }
    std::vector<std::string> found;
    const std::vector<SchemaObject> known = m_context.tablesOf(m_origin.node);
    for (const std::string& wanted : tables) {
        const std::vector<SchemaObject> sources = allWhere(known, [&](const SchemaObject& table) {
            return sql::isAmong(wanted, namesAfter(m_origin.rules, m_origin.node, table));
        });
        appendAll(found, sources.empty() ? std::vector{wanted} : mapEach(sources, &SchemaObject::name));
    }
    return found;
}

void StreamApplier::waitFor(std::optional<Notice> reason) {
    m_waitingSince = m_waiting ? m_waitingSince : std::chrono::steady_clock::now();
    m_waiting = std::move(reason);
}

bool StreamApplier::advance(ApplyState& state) {
    const bool advanced = joinOrApply(state);
    m_due = advanced || m_waiting || m_backOff.condition();
    return advanced;
}

bool StreamApplier::joinOrApply(ApplyState& state) {
    const Heartbeat heartbeat = m_lane.heartbeat();
    if (heartbeat.stream.id == 0 || !heartbeat.kept.contains(m_apply.name)) {
        return false;
    }
    const std::optional<std::size_t> index = progressIn(state, heartbeat);
    if (const StreamApplier* first = index ? nullptr : toCopyFirst(state)) {
        waitFor(notices::awaitsOrigin(first->source().origin));
        return false;
    }
    const std::optional<Notice> trouble = index ? mismatch(state.progress[*index], heartbeat) : std::nullopt;
    const bool fits = index && !trouble;
    if (!index || (trouble && mayRejoin(state.progress[*index], *trouble))) {
        join(m_context.target(), state, index, heartbeat);
        return true;
    }

    const bool ready =
        fits && blockingError(state, state.progress[*index]) == nullptr && m_backOff.left() <= Duration(0);
    const bool work = ready && m_lane.head() > state.progress[*index].position;
    waitFor(work ? reasonToWait(state, state.progress[*index]) : std::nullopt);
    bool advanced = ready && !m_waiting && applyBatch(state, *index);
    advanced = (ready && askToRenumber(state.progress[*index])) || advanced;
    if (const Progress& progress = state.progress[*index]; progress.stream.id == heartbeat.stream.id) {
        const bool stuck = !fits || blockingError(state, progress) != nullptr || m_backOff.condition();
        m_lane.acknowledge(
            progress.stream.id,
            {{m_apply.name, {progress.position.scn, progress.copy, heartbeat.epoch, m_context.look, stuck}}});
        m_lane.moveTo(m_apply.name, progress.position, progress.position);
    }
    return advanced;
}

/// Asks for the copy that the target needs to get the origin's rowids. Returns whether it needs one.
bool StreamApplier::askToRenumber(Progress& stored) {
    if (!stored.instantiated || stored.copy || source().messages || !m_context.isConnected()) {
        return false;
    }
    TargetSession& target = m_context.target();
    const std::vector<std::string> tables = target.database().tablesToRenumber(stored.stream, m_origin.cyclic);
    if (tables.empty()) {
        return false;
    }
    Progress progress = stored;
    askForCopy(progress, tables);
    target.commitProgress(progress);
    stored = progress;
    return true;
}

bool StreamApplier::applyBatch(ApplyState& state, std::size_t index) {
    const Steady::time_point began = Steady::now();
    ApplyBatch::Outcome outcome = ApplyBatch::run(
        {m_context.target, m_lane, m_executor, m_context.checkInterrupt,
         [&](const TransactionHeader& copy) { return coveredBy(copy, state); }, m_context.ownLanes.empty()},
        state, index);
    m_needsLook = outcome.awaited.has_value();
    if (m_needsLook) {
        waitFor(outcome.awaited);
        return false;
    }
    m_otherHistory = outcome.otherHistory;
    std::ranges::for_each(outcome.remarks, m_context.remark);
    if (outcome.trouble) {
        m_backOff.failed(*outcome.trouble, m_context.clock.now());
    } else {
        m_backOff.succeeded();
    }
    if (outcome.copy) {
        outcome.copy->messages += m_copy ? m_copy->messages : 0;
        m_copy = outcome.copy;
    }
    m_tally = outcome.beginsCopy ? CopyTally{began} : m_tally;
    if (m_tally) {
        m_tally->rows += outcome.copiedRows;
        m_tally->tables += outcome.copiedTables;
    }
    if (const std::optional<CopyTally> tally = outcome.endsCopy ? std::exchange(m_tally, std::nullopt) : std::nullopt) {
        using Tenths = std::chrono::duration<std::int64_t, std::deci>;
        const std::chrono::duration<double> took = std::chrono::ceil<Tenths>(Steady::now() - tally->began);
        m_context.remark(
            notices::copyEnded(source().origin, tally->tables, tally->rows, fmt::format("{:.1f}", took.count())));
    } else if (outcome.endsCopy) {
        m_context.remark(notices::resumedCopyEnded(source().origin));
    }
    return outcome.advanced || outcome.otherHistory;
}

void StreamApplier::review(const ApplyState& state) {
    const Heartbeat heartbeat = m_lane.heartbeat();
    const std::optional<std::size_t> index = progressIn(state, heartbeat);
    const bool heldUp = m_waiting && std::chrono::steady_clock::now() - m_waitingSince > std::chrono::seconds(2);
    m_skew = heartbeat.skew;
    m_status = {.heldUp = heldUp};
    m_shown.scn = index ? state.progress[*index].position.scn : 0;
    m_shown.condition = heldUp ? Condition{State::Waiting, m_waiting} : Condition{State::Running};
    if (!index) {
        return;
    }
    const Progress& progress = state.progress[*index];
    const bool heard = heartbeat.stream.id != 0;

    const std::optional<Notice> trouble = heard ? mismatch(progress, heartbeat) : std::nullopt;
    const ErrorEntry* error = blockingError(state, progress);
    if (trouble && !mayRejoin(progress, *trouble)) {
        m_shown.condition = {State::Failed, trouble};
    } else if (error != nullptr && !trouble) {
        m_shown.condition = {State::Failed, error->conflict.notice};
    } else if (m_backOff.condition()) {
        m_shown.condition = *m_backOff.condition();
    } else if (progress.copy && !heldUp) {
        m_shown.condition = {State::Copying};
    } else if (!progress.lacking.empty() && !heldUp) {
        m_shown.condition.notice = notices::copyAdvised(source().origin, joined(progress.lacking));
    }
    reviewTables(progress);
    m_status = {heard && !trouble ? progress.stream.id : 0,
                progress.position.scn,
                progress.run,
                progress.copy.has_value(),
                m_shown.condition.state == State::Failed,
                heldUp,
                heard ? 0 : progress.stream.id};
    m_copy = progress.copy ? std::optional(m_copy.value_or(CopyProgress())) : std::nullopt;
    if (progress.time != Time()) {
        m_currentAsOf = std::max(m_currentAsOf.value_or(progress.time), progress.time);
    }
    if (heard && m_shown.condition.state == State::Running && progress.position.scn >= heartbeat.scn) {
        m_currentAsOf = std::max(m_currentAsOf.value_or(heartbeat.time), heartbeat.time);
    }
    m_passed = error != nullptr ? m_passed : 0;
    if (error != nullptr && m_passedAt != progress.position.scn) {
        countPassed(progress);
    }
}

void StreamApplier::reviewTables(const Progress& progress) {
    m_shown.lacking = progress.lacking;
    m_shown.excess.clear();
    m_shown.alerts.clear();
    for (const OutdatedTable& table : progress.outdated) {
        const std::vector<Notice> alerts = table.alerts(source().origin);
        m_shown.alerts.insert(m_shown.alerts.end(), alerts.begin(), alerts.end());
        if (!alerts.empty() && !sql::isAmong(table.originTable, m_shown.excess)) {
            m_shown.excess.push_back(table.originTable);
        }
    }
    appendAll(m_shown.alerts, mapEach(progress.withheld, [](const auto& withheld) { return withheld.second; }));
}

/// An error stops an apply inside a chunk, whereas the lane counts whole ones.
void StreamApplier::countPassed(const Progress& progress) {
    m_passed = 0;
    for (const ChunkPtr& chunk : m_lane.read(progress.stream.id, progress.position, 1)) {
        ChunkReader reader(*chunk);
        for (const TransactionHeader* transaction = reader.nextTransaction();
             transaction != nullptr && transaction->scn <= progress.position.scn;
             transaction = reader.nextTransaction()) {
            while (const Lcr* lcr = reader.next()) {
                m_passed += messagesIn(*lcr);
            }
        }
        m_passedAt = progress.position.scn;
    }
}

} // namespace redoweave
