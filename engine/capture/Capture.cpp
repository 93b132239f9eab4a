#include "engine/capture/Capture.h"

#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Servers.h"
#include "engine/platform/File.h"

#include <algorithm>

namespace redoweave {
namespace {

constexpr std::uint8_t holdFormat = 1;
/// A brief pause is bridged by the source's spool. A longer one lets go of the log, and ends in a catch-up.
constexpr Duration briefPause = 2s;
/// Targets that start together ask for their copies a moment apart, and can share one.
constexpr Duration copyGathering = 200ms;

} // namespace

Capture::Capture(CapturePlan plan, bool enabled, SourceFactory openSource, OriginLane& lane, EventLog& events)
    : Stage(plan.spec.name, enabled, events), m_plan(std::move(plan)), m_openSource(std::move(openSource)),
      m_filter(m_plan.rules, m_plan.spec.node), m_lane(lane) {
    lane.watchAsProducer(wake());
}

CaptureStatus Capture::status() const {
    const OriginLane::Totals totals = m_lane.totals();
    const std::scoped_lock lock(m_sharedMutex);
    CaptureStatus status{condition(), enabled(), totals.scn, totals.transactions, totals.messages, m_copy};
    status.alerts = m_alerts;
    if (m_plan.holdsLog && status.condition.state == State::Disabled && m_lane.heartbeat().stream.id != 0) {
        status.condition.notice = notices::holdsLog();
        status.condition.notice->element = name();
    }
    return status;
}

void Capture::noteGap(GapCause cause, const std::string& failure) {
    if (!m_gap || (isSuspect(cause) && !isSuspect(m_gap->cause)) || (m_gap->cause == cause && m_gap->failure.empty())) {
        m_gap = CaptureGap{cause, failure, m_gap ? m_gap->heldDeletes : std::nullopt};
    }
}

auto Capture::releasingOnFailure(const auto& work) {
    try {
        return work();
    } catch (const std::exception& failure) {
        if (const Notice notice = noticeOf(failure); !notices::interrupted.matches(notice)) {
            noteGap(GapCause::Failure, notice.code);
        }
        release();
        throw;
    }
}

void Capture::release() {
    if (!enabled()) {
        noteGap(GapCause::SwitchedOff);
    }
    m_source.reset();
    m_midLook = false;
    showCopy(std::nullopt);
}

void Capture::setProtection(DownstreamRules downstream) {
    const std::scoped_lock lock(m_sharedMutex);
    if (downstream != *m_downstream) {
        m_downstream = std::make_shared<DownstreamRules>(std::move(downstream));
        wake()->raise();
    }
}

std::unique_ptr<TrackedSource> Capture::openSource(SourceContext context) {
    return std::make_unique<TrackedSource>(m_openSource, std::move(context), [this] {
        const std::scoped_lock lock(m_sharedMutex);
        return m_downstream;
    });
}

void Capture::showFindings() {
    for (Notice& notice : m_source->tracker().takeRemarks()) {
        remark(std::move(notice));
    }
    const std::scoped_lock lock(m_sharedMutex);
    m_alerts = m_source->tracker().alerts();
}

void Capture::showStall(const Notice& notice) {
    noteStall(notice);
    if (notice.nature() == Nature::Lasting) {
        setCondition(State::Waiting, notice);
    }
}

void Capture::open() {
    m_hold = readHold();
    try {
        m_source =
            openSource({m_plan.folder, m_lane.restart(), clock(), wake(), [this] { checkInterrupt(); },
                        m_plan.appliedChanges, [this] { return !m_lane.hasLooked(m_lookTicket); },
                        m_hold >= Hold::Resume, std::bind_front(&Capture::showStall, this), !m_plan.tagRules.empty()});
    } catch (const Error& error) {
        if (!notices::isLogLost(error.notice())) {
            throw;
        }
        createPrivateFolder(m_plan.folder);
        storeHold(Hold::Waiting);
        m_held = error.notice();
        m_lostAt = Steady::now();
    }
}

/// A target that asks for a whole new copy has accepted that a slot is lost.
Duration Capture::hold() {
    if (notices::isLogLost(*m_held)) {
        const OriginLane::CopyRequests requests = m_lane.copyRequests();
        if (std::ranges::any_of(requests.open, [](const auto& request) { return request.second.tables.empty(); })) {
            storeHold(Hold::Resume);
            m_held.reset();
            return again;
        }
        if (!requests.everyoneHeard && Steady::now() - m_lostAt < briefPause) {
            return 20ms;
        }
    }
    setCondition(State::Failed, m_held);
    return idle;
}

Duration Capture::step() {
    return releasingOnFailure([this] { return follow(); });
}

Duration Capture::follow() {
    m_lane.setHolding(m_held.has_value());
    if (m_held) {
        return hold();
    }
    if (m_lane.full() && !m_lane.lookIsUrgent()) {
        setCondition(State::Paused,
                     (m_plan.holdsLog ? notices::queueFullHoldsLog : notices::queueFull)(m_lane.queueName()));
        if (timeInState() > briefPause) {
            noteGap(GapCause::QueueFull);
            release();
        }
        return 20ms;
    }
    if (!m_source) {
        open();
    }
    const Duration pause = m_source ? mine() : again;
    if (!m_source) {
        return again;
    }
    setCondition(State::Running);
    return serveCopies() ? std::min<Duration>(pause, 10ms) : pause;
}

ChunkWriter Capture::newWriter(const std::function<void(const Chunk&)>& observer) {
    ChunkWriter::Start start = m_lane.nextStart();
    start.keepAllOldValues = m_plan.spec.supplementalLogging == SupplementalLogging::All;
    return {start, [this, observer](ChunkPtr chunk) {
                checkInterrupt();
                if (observer) {
                    observer(*chunk);
                }
                m_lane.stage(std::move(chunk));
            }};
}

void Capture::commit(std::uint64_t transactions, std::map<std::string, std::uint64_t> servedCopies) {
    m_lane.commit({m_source->checkpoint(), m_source->inner().encoding(), transactions, std::move(servedCopies),
                   m_source->inner().mark()});
    m_source->committed();
}

void Capture::beginLook() {
    if (!m_midLook) {
        m_lookTicket = m_lane.lastTicket();
        m_lookTime = now();
    }
}

Duration Capture::mine() {
    beginLook();
    ChunkWriter writer = newWriter();
    const Scn before = writer.scn();
    CatchUpSink sink(writer, m_hold == Hold::ResumeWithoutDeletes);
    const Source::Mined mined = m_source->mine(m_filter.before(sink));
    if (mined.cause) {
        noteGap(*mined.cause);
    }
    if (!admitCatchUp(sink, mined, writer.scn() > before)) {
        release();
        return again;
    }
    writer.flush();
    if (m_lane.heartbeat().stream.id == 0 && !m_plan.firstCopyFor.empty()) {
        std::map<std::string, std::uint64_t> requests;
        for (const std::string& apply : m_plan.firstCopyFor) {
            requests[apply] = m_lane.nextStart().stream;
        }
        copy({}, requests); // In the stream's first commit, which the applies of this node wait for.
    } else if (mined.advanced) {
        commit(writer.scn() - before, {});
    }
    if (mined.catchUp && !mined.routine && writer.scn() > before) {
        remark(catchUpEvent(m_gap.value_or(CaptureGap()), mined, sink));
    }
    if (mined.catchUp || !mined.cause) {
        m_gap.reset();
    }
    if (m_hold != Hold::None) {
        storeHold(Hold::None);
    }
    showFindings();
    m_midLook = mined.more;
    if (mined.more || mined.holdsBack) {
        return mined.more ? again : 20ms;
    }
    m_lane.publishHeartbeat(m_lookTime, m_lookTicket);
    return idle;
}

/// Returns false where what was mined must be thrown away.
bool Capture::admitCatchUp(const CatchUpSink& sink, const Source::Mined& mined, bool anything) {
    if (!mined.catchUp && !mined.mixed &&
        m_hold == Hold::ResumeWithoutDeletes) { // The consent was for a catch-up, and this is not one.
        storeHold(Hold::None);
        return false;
    }
    const std::uint64_t deletes = sink.count(Operation::Delete) + mined.droppedRows;
    // The application goes on while a catch-up is held, so the count may grow a little.
    const std::uint64_t shown = m_gap.value_or(CaptureGap()).heldDeletes.value_or(deletes);
    const bool agreed =
        m_hold == Hold::ResumeWithoutDeletes || (m_hold == Hold::Resume && deletes <= shown + shown / 20);
    if (anything && !agreed) {
        m_held = reasonToHold(m_plan.spec.onGap, m_plan.tagRules, m_gap.value_or(CaptureGap()).cause, mined, sink);
    }
    if (m_held) {
        m_gap = m_gap.value_or(CaptureGap());
        m_gap->heldDeletes = deletes;
        storeHold(Hold::Waiting);
    }
    return !m_held;
}

void Capture::resume(bool withoutDeletes) {
    betweenSteps([&] {
        if (readHold() == Hold::None) {
            throw Error(notices::nothingHeld(name()));
        }
        storeHold(withoutDeletes && !m_plan.holdsLog ? Hold::ResumeWithoutDeletes : Hold::Resume);
        m_held.reset();
        if (started() && enabled()) {
            setCondition(State::Running);
        }
    });
}

Capture::Hold Capture::readHold() {
    const std::filesystem::path file = m_plan.folder / "hold";
    if (!std::filesystem::exists(file)) {
        return Hold::None;
    }
    const std::string record = readFile(file);
    ByteReader in = unseal(record, holdFormat, file.string());
    const Hold hold = in.choice(Hold::ResumeWithoutDeletes);
    if (!in.atEnd()) {
        m_gap = CaptureGap{in.choice(GapCause::Restored), std::string(in.text()), in.number()};
    }
    return hold;
}

void Capture::storeHold(Hold hold) {
    if (hold == Hold::None) {
        std::filesystem::remove(m_plan.folder / "hold");
    } else {
        ByteWriter out = beginSealed(holdFormat);
        out.byte(static_cast<std::uint8_t>(hold));
        if (m_gap && m_gap->heldDeletes) {
            out.byte(static_cast<std::uint8_t>(m_gap->cause));
            out.text(m_gap->failure);
            out.number(*m_gap->heldDeletes);
        }
        replaceFile(m_plan.folder / "hold", seal(std::move(out)));
    }
    m_hold = hold;
}

/// Returns whether requests are left for the next step.
bool Capture::serveCopies() {
    const OriginLane::CopyRequests requests = m_lane.copyRequests();
    if (requests.open.empty()) {
        m_copyWantedSince.reset();
        return false;
    }
    m_copyWantedSince = m_copyWantedSince.value_or(Steady::now());
    // A server takes a snapshot only of its present state, so a backlog is mined first.
    const bool behind = m_plan.holdsLog && m_midLook;
    if (!behind && (requests.everyoneHeard || Steady::now() - *m_copyWantedSince > copyGathering)) {
        const std::vector<std::string>& tables = requests.open.begin()->second.tables;
        std::map<std::string, std::uint64_t> alike;
        for (const auto& [apply, request] : requests.open) {
            if (request.tables == tables) {
                alike[apply] = request.id;
            }
        }
        beginLook();
        if (m_source->inner().beginSnapshot()) {
            for (m_midLook = true; m_source && m_midLook;) {
                mine();
            }
        }
        if (m_source) { // A catch-up that is held releases the source.
            copy(tables, alike);
        }
    }
    return true;
}

/// A copy takes an SCN and travels like any transaction, so it needs no ordering or recovery of its own.
void Capture::copy(const std::vector<std::string>& tables, const std::map<std::string, std::uint64_t>& requests) {
    setCondition(State::Copying);
    CopyProgress progress;
    showCopy(progress);
    ChunkWriter writer = newWriter([&](const Chunk& chunk) {
        const ChunkHeader& header = chunk.header();
        progress = {header.copy->table, progress.messages + header.messages, header.copy->permille / 1000.0};
        showCopy(progress);
    });
    const TransactionHeader header{.time = now(), .copied = true, .applied = m_source->inner().applied()};
    writer.beginCopy(header, requests);
    ChangeSink& sink = m_filter.before(writer);
    sink.begin(header);
    const std::vector<std::string> unknown = m_source->copy(
        tables, sink, [&](const std::string& table, double fraction) { writer.setCopyProgress(table, fraction); });
    writer.end();
    commit(0, requests);
    for (const std::string& table : unknown) {
        remark(notices::copyLacksTable(table));
    }
    showCopy(std::nullopt);
    setCondition(State::Running);
}

void Capture::finishLook() {
    while (m_source && m_midLook) {
        releasingOnFailure([this] { mine(); });
    }
}

void Capture::serveRead(const ReadRequest& request) {
    bool taken = false;
    const auto checkPatience = [&, deadline = Steady::now() + request.snapshotPatience] {
        request.checkInterrupt();
        if (!taken && Steady::now() > deadline) {
            throw Error(notices::comparisonKeptWaiting(m_plan.spec.node, request.snapshotPatience.count()));
        }
    };
    Source::Copier copier;
    Scn scn = 0;
    const auto takeSnapshot = [&] {
        std::unique_ptr<TrackedSource> own;
        const auto source = [&]() -> TrackedSource& {
            if (!m_source && request.background) {
                throw Error(notices::comparisonLostCapture());
            }
            if (!m_source && !own) {
                own = openSource({m_plan.folder, m_lane.restart(), clock(), wake(), request.checkInterrupt,
                                  m_plan.appliedChanges, [] { return true; }, false,
                                  [](const Notice& notice) { throw Error(notice); }});
            }
            return own ? *own : *m_source;
        };
        finishLook();
        if (request.looks) {
            m_lane.askToLook(false);
        }
        beginLook();
        // Only a server's snapshot throws here, and the server keeps the log.
        releasingOnFailure([&] { copier = request.read ? source().inner().exportSnapshot(checkPatience) : nullptr; });
        taken = true;
        if (copier || request.looks) {
            m_midLook = m_source != nullptr;
            finishLook();
            while (!m_source && source().mine(request.unqueued).more) {
                request.checkInterrupt();
            }
        }
        scn = m_lane.totals().scn;
        copier = copier ? source().stamping(copier) : copier;
        if (request.read && !copier && m_source) {
            copier = m_source->stamping(m_source->inner().minedSnapshot());
        }
        if (request.read && !copier) {
            request.read([&](const std::vector<std::string>& tables, ChangeSink& sink,
                             const Source::CopyObserver& observer,
                             const KeyRanges& /*ranges*/) { source().copy(tables, sink, observer); },
                         scn);
        }
    };
    betweenSteps(takeSnapshot, request.checkInterrupt);
    if (copier) {
        request.read(copier, scn);
    }
}

void Capture::showCopy(std::optional<CopyProgress> progress) {
    const std::scoped_lock lock(m_sharedMutex);
    m_copy = std::move(progress);
}

} // namespace redoweave
