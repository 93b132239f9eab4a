#include "engine/features/compare/Verifier.h"

#include "engine/apply/Apply.h"
#include "engine/base/Bytes.h"
#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Sites.h"
#include "engine/features/compare/Assessing.h"
#include "engine/topology/StateFolder.h"

#include <algorithm>

namespace redoweave {
namespace {

using comparing::VerificationRecord;

constexpr Duration pollPeriod = 200ms;
constexpr Duration sliceBudget = 50ms;
/// A new target is first verified after 50% to 100% of this delay, or of its interval if that is shorter.
constexpr Duration firstDelay = 10min;
/// A run that is shorter than this leaves no record of a target that it has not verified.
constexpr Duration briefRun = 10s;
constexpr Duration firstRetryDelay = 2s;
constexpr Duration longestRetryDelay = 10min;
constexpr Duration firstRecheckDelay = 5s;
constexpr Duration longestRecheckDelay = 1h;
/// Keeps the sums of times from overflowing.
constexpr Duration longestInterval = 100 * 365 * 24h;

/// A `since` in the future means that the clock was set back. The delay then counts as elapsed.
bool hasElapsed(Duration delay, Time since, Time now) {
    return now - since >= delay || now + 1min < since;
}

/// The time from the last round, or the apply's first run, to the next. The name's hash staggers first rounds.
Duration intervalOf(const VerificationRecord& record, Duration every, const std::string& apply) {
    const Duration first = std::min(every, firstDelay);
    return record.ended ? every : first - first * static_cast<int>(hashOf(apply) % 500) / 1000;
}

/// How long failures may last before they raise an alert. A site may well be off the network for a night.
Duration patienceOf(const VerificationRecord& record, Duration every) {
    const bool siteAway = record.failure && notices::siteDidNotAnswer.matches(*record.failure);
    return siteAway ? std::max<Duration>(every, 24h) : std::min<Duration>(every, 1h);
}

/// After failures, a slice is shorter, so that it is in nobody's way, and waits longer for a server's snapshot.
comparing::Slice nextSliceOf(const VerificationRecord& record) {
    const int factor = 1 << std::min<std::uint64_t>(record.failures, 4);
    return {record.round->cursor, record.round->only, sliceBudget / factor, std::min(2s * factor, 20s)};
}

} // namespace

Verifier::Pause::Pause(Verifier& verifier) : m_verifier(verifier) {
    std::unique_lock lock(m_verifier.m_mutex);
    ++m_verifier.m_pauses;
    m_verifier.m_changed.wait(lock, [this] { return !m_verifier.m_busy; });
}

Verifier::Pause::~Pause() {
    --m_verifier.m_pauses;
}

void Verifier::adopt() {
    const std::vector<std::string> fed = mapEach(routesOf(m_topology), &Route::apply);
    const std::scoped_lock lock(m_mutex);
    std::map<std::string, Entry> before = std::exchange(m_entries, {});
    for (const ApplySpec& apply : m_topology.applies) {
        if (!apply.verifyEvery || !contains(fed, apply.name) || !m_applies.contains(apply.name)) {
            continue;
        }
        Entry& entry = m_entries[apply.name];
        entry.every = std::min(*apply.verifyEvery, longestInterval);
        entry.file = verificationFileOf(m_topology.file, apply.node, apply.name);
        if (const auto known = before.find(apply.name); known != before.end() && known->second.file == entry.file) {
            entry.record = std::move(known->second.record);
            entry.stored = known->second.stored;
        } else {
            const std::optional<VerificationRecord> stored = comparing::loadVerification(entry.file);
            entry.record = stored.value_or(VerificationRecord{now()});
            entry.stored = stored.has_value();
        }
        entry.summary = entry.record.summary(patienceOf(entry.record, entry.every), now());
        entry.lastAttempt = now();
        entry.recheckDelay = firstRecheckDelay;
    }
    m_changed.notify_all();
}

void Verifier::start(Consult consult) {
    m_consult = std::move(consult);
    m_thread = std::thread([this] { run(); });
}

void Verifier::stop() {
    {
        const std::scoped_lock lock(m_mutex);
        m_stopping = true;
    }
    m_changed.notify_all();
    if (m_thread.joinable()) {
        m_thread.join();
    }
}

void Verifier::record(const std::string& apply, const comparing::Assessments& assessments, bool whole) {
    const std::scoped_lock storing(m_storeMutex);
    std::unique_lock lock(m_mutex);
    if (const auto known = m_entries.find(apply); known != m_entries.end()) {
        Entry& entry = known->second;
        entry.record.adopt(assessments, whole, now());
        entry.awaited.reset();
        entry.lastAttempt = now();
        entry.recheckDelay = firstRecheckDelay;
        publish(apply, lock);
    }
}

void Verifier::recheckSoon(const std::string& apply) {
    const std::scoped_lock lock(m_mutex);
    if (const auto known = m_entries.find(apply); known != m_entries.end()) {
        known->second.recheckDelay = firstRecheckDelay;
    }
}

void Verifier::addTo(Snapshot& snapshot) const {
    const std::scoped_lock lock(m_mutex);
    for (const auto& [name, entry] : m_entries) {
        const VerificationRecord& record = entry.record;
        Verification& shown = snapshot.applies[name].verification.emplace(entry.summary);
        if (shown.result == Verification::Result::Differs) {
            const std::set<std::string> faulty = record.faultyOrigins();
            for (auto& [node, origin] : snapshot.applies[name].origins) {
                origin.differs = faulty.empty() || faulty.contains(node);
            }
        }
        shown.obstacle = shown.obstacle ? shown.obstacle : entry.awaited;
        if (!record.round || !record.round->only.empty()) {
            shown.next = record.ended.value_or(record.since) + intervalOf(record, entry.every, name);
        }
    }
}

void Verifier::publish(const std::string& name, std::unique_lock<std::mutex>& lock) {
    Entry& entry = m_entries.at(name);
    entry.summary = entry.record.summary(patienceOf(entry.record, entry.every), now());
    entry.stored = true;
    const VerificationRecord record = entry.record;
    const std::filesystem::path file = entry.file;
    lock.unlock();
    try {
        comparing::storeVerification(file, record);
    } catch (const std::exception& exception) {
        m_events.add(name, std::nullopt, noticeOf(exception)); // The next store makes up for it.
    }
}

void Verifier::run() {
    std::unique_lock lock(m_mutex);
    while (!m_changed.wait_for(lock, pollPeriod, [this] { return m_stopping.load(); })) {
        m_changed.wait(lock, [this] { return m_stopping || !m_entries.empty(); });
        while (m_pauses == 0 && !m_stopping && !m_pacer.isResting()) {
            const std::optional<std::string> name = choose();
            if (!name) {
                break;
            }
            m_busy = true;
            lock.unlock();
            const auto began = Steady::now();
            attempt(*name);
            m_pacer.charge(Steady::now() - began);
            lock.lock();
            m_busy = false;
            m_changed.notify_all();
        }
    }
}

bool Verifier::isReady(Entry& entry, const std::string& name, Time now) {
    VerificationRecord& record = entry.record;
    if (!record.round) {
        if (hasElapsed(intervalOf(record, entry.every, name), record.ended.value_or(record.since), now)) {
            record.round.emplace();
        } else if (hasElapsed(entry.recheckDelay, entry.lastAttempt, now)) {
            entry.recheckDelay = std::min(2 * entry.recheckDelay, longestRecheckDelay);
            if (std::vector<std::string> tables = record.tablesToRecheck(); !tables.empty()) {
                record.round = {std::move(tables)};
            } else {
                entry.lastAttempt = now;
            }
        }
    }
    return record.round && hasElapsed(entry.retryDelay, entry.lastAttempt, now);
}

std::optional<std::string> Verifier::choose() {
    const Time time = now();
    auto next = m_entries.upper_bound(m_lastChosen);
    for (std::size_t left = m_entries.size(); left > 0; --left, ++next) {
        next = next == m_entries.end() ? m_entries.begin() : next;
        auto& [name, entry] = *next;
        const bool ready = isReady(entry, name, time);
        // Whoever has switched an apply off may be working on its target, and a failed one has its own alert.
        const State state = ready ? m_applies.at(name).condition().state : State::Stopped;
        if (state == State::Running || state == State::Waiting ||
            (!entry.record.round && !entry.stored && hasElapsed(briefRun, entry.record.since, time))) {
            return m_lastChosen = name;
        }
        if (ready) {
            entry.awaited = notices::verificationAwaitsApply();
        }
    }
    return std::nullopt;
}

void Verifier::attempt(const std::string& name) {
    std::unique_lock lock(m_mutex);
    Entry& entry = m_entries.at(name); // The entry stays valid, since a Pause waits for this thread.
    const std::optional<comparing::Slice> slice =
        entry.record.round ? std::optional(nextSliceOf(entry.record)) : std::nullopt;
    lock.unlock();

    const auto isInterrupted = [this] { return m_pauses > 0 || m_stopping; };
    std::optional<comparing::SliceOutcome> outcome;
    std::optional<Notice> failure;
    try {
        if (slice) {
            outcome = assessSlice(m_topology, *named(m_topology.applies, name), *slice, m_consult, [&] {
                if (isInterrupted()) {
                    throw Error(notices::comparisonEnded());
                }
            });
        }
    } catch (const std::exception& exception) {
        failure = noticeOf(exception);
    }
    if (failure && isInterrupted()) {
        return;
    }

    const std::scoped_lock storing(m_storeMutex);
    lock.lock();
    entry.lastAttempt = now();
    if (outcome) {
        entry.record.advance(outcome->assessments, outcome->rest, now());
        entry.awaited.reset();
        entry.retryDelay = {};
        entry.recheckDelay = slice->only.empty() ? firstRecheckDelay : entry.recheckDelay;
    } else if (failure) {
        postpone(entry, *failure);
    }
    if (!entry.awaited || !entry.stored) {
        publish(name, lock);
    }
}

void Verifier::postpone(Entry& entry, const Notice& why) {
    entry.awaited.reset();
    if (notices::verificationAwaitsTurn.matches(why)) {
        entry.awaited = why;
        entry.retryDelay = Duration(randomId() % firstRetryDelay.count()); // So that no site always comes second.
        return;
    }
    // A capture that is off is somebody's choice, and one that has failed has its own alert.
    if (notices::comparisonLostCapture.matches(why) || notices::nothingToCompare.matches(why)) {
        entry.awaited = notices::verificationAwaitsCapture();
    } else {
        entry.record.fail(why, now());
    }
    entry.retryDelay = std::min({std::max(2 * entry.retryDelay, firstRetryDelay), longestRetryDelay, entry.every});
}

} // namespace redoweave
