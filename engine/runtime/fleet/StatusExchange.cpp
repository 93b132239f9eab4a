#include "engine/runtime/fleet/StatusExchange.h"

#include "engine/base/Bytes.h"
#include "engine/base/notices/Sites.h"
#include "engine/runtime/control/ControlProtocol.h"

#include <utility>

namespace redoweave {
namespace {

using Kind = SiteMessage::Kind;

/// Calls that are further apart than this are no longer one watch.
constexpr Duration longestBreak = 1s;
/// The longest that a caller waits for a site's status, even if other things come from it.
constexpr Duration longestWait = 8s;
/// How long after its last request an operator is told of events.
constexpr Duration subscription = 30s;

} // namespace

StatusExchange::StatusExchange(std::string site, SiteMessenger& messenger, std::function<Snapshot()> own)
    : m_site(std::move(site)), m_messenger(messenger), m_own(std::move(own)), m_run(randomId()),
      m_peers(m_site, Clock::system().now()), m_news([this] { return tellNews(); }) {}

void StatusExchange::adopt(const Topology& topology, std::shared_ptr<const SiteAccess> access, std::string revision) {
    const std::scoped_lock lock(m_mutex);
    m_peers.adopt(topology, *access);
    m_access = std::move(access);
    m_revision = std::move(revision);
    m_watchedSince.reset();
}

void StatusExchange::ask(const std::vector<std::string>& sites, Duration age) {
    for (const std::string& site : sites) {
        std::unique_lock lock(m_mutex);
        if (!m_peers.isDue(site, age, Steady::now())) {
            continue;
        }
        const PeerRegistry::LastEvent last = m_peers.lastEventOf(site);
        lock.unlock();
        const Steady::time_point start = Steady::now();
        const Contact contact = m_messenger.contactWith(site);
        const bool left = m_messenger.send(site, {Kind::StatusRequest, last.run, last.number});
        lock.lock();
        m_peers.noteContact(site, contact);
        if (!m_peers.heardSince(site, start)) {
            m_peers.noteAsked(site, left, start);
        }
    }
}

void StatusExchange::askAndWait(std::vector<std::string> sites) {
    const Steady::time_point start = Steady::now();
    std::unique_lock lock(m_mutex);
    const Duration repeat = m_peers.interval();
    for (Duration age{0}; !sites.empty(); age = repeat) {
        lock.unlock();
        ask(sites, age);
        const auto contacts = mapEach(sites, [&](const std::string& site) { return m_messenger.contactWith(site); });
        lock.lock();
        for (std::size_t i = 0; i < sites.size(); ++i) {
            m_peers.noteContact(sites[i], contacts[i]);
        }
        const auto isSettled = [&](const std::string& site) {
            const Steady::time_point now = Steady::now();
            return m_peers.heardSince(site, start) || now - start > longestWait ||
                   (now - start > 700ms && m_peers.isSilent(site, now));
        };
        m_heard.wait_for(lock, 100ms, [&] { return std::ranges::all_of(sites, isSettled); });
        std::erase_if(sites, isSettled);
    }
}

bool StatusExchange::watch() {
    std::unique_lock lock(m_mutex);
    const Steady::time_point now = Steady::now();
    if (now - std::exchange(m_watchedAt, now) > longestBreak || !m_watchedSince) {
        m_watchedSince = now;
    }
    const bool current = now - *m_watchedSince > 2s;
    const std::vector<std::string> sites = m_peers.sites();
    const Duration interval = m_peers.interval();
    const bool newRound = now - m_roundAt >= interval;
    m_roundAt = newRound ? now : m_roundAt;
    lock.unlock();
    if (newRound) {
        m_messenger.hurryHeartbeats();
        m_messenger.send(m_site, {Kind::StatusRequest, m_run}); // Only a second engine for this site answers.
    }
    ask(sites, interval);
    return current;
}

void StatusExchange::awaitCurrent() {
    std::unique_lock lock(m_mutex);
    const Steady::time_point start = Steady::now();
    const bool watched = m_watchedSince && start - m_watchedAt <= longestBreak && start - *m_watchedSince > 2s;
    const std::vector<std::string> sites = m_peers.sites();
    const bool few = m_peers.interval() <= 500ms;
    lock.unlock();
    watch();
    if (watched) {
        return;
    }
    askAndWait(sites);
    // The request has hurried the sites' heartbeats. Once those have arrived, staleness is as low as it can be.
    if (Steady::now() - start < 500ms && !sites.empty()) {
        std::this_thread::sleep_for(100ms);
        askAndWait(few ? sites : std::vector<std::string>());
    }
    lock.lock();
    m_watchedAt = Steady::now();
    m_watchedSince = m_watchedAt - 3s;
}

void StatusExchange::complete(Snapshot& snapshot) {
    const std::optional<Notice> trouble = m_messenger.trouble();
    const std::scoped_lock lock(m_mutex);
    const bool twice = m_duplicateHeard && Steady::now() - *m_duplicateHeard < 3s + m_peers.interval();
    snapshot.sites[m_site] = {true, snapshot.running, snapshot.time, m_revision,
                              twice ? notices::siteRunsTwice(m_site) : trouble};
    m_peers.complete(snapshot, Steady::now());
    // A site that cannot be asked because the bus refuses this one is not "unreachable".
    for (auto& [name, site] : snapshot.sites) {
        if (trouble && !site.reachable && site.trouble && notices::siteSilent.matches(*site.trouble) &&
            notices::busRefused.matches(*trouble)) {
            site.trouble = trouble;
        }
    }
}

Error StatusExchange::silenceOf(const std::string& site) {
    m_messenger.doubt(site);
    const std::optional<Notice> trouble = m_messenger.trouble();
    const std::scoped_lock lock(m_mutex);
    return Error(m_peers.refusalOf(site).value_or(
        trouble && notices::busRefused.matches(*trouble) ? *trouble : notices::siteDidNotAnswer(site)));
}

std::uint64_t StatusExchange::reach(const std::string& site) {
    std::unique_lock lock(m_mutex);
    const Steady::time_point lately = Steady::now() - 2s;
    if (!m_peers.heardSince(site, lately) || m_peers.refusalOf(site)) {
        lock.unlock();
        askAndWait({site});
        lock.lock();
    }
    const std::uint64_t run = m_peers.heardSince(site, lately) ? m_peers.lastEventOf(site).run : 0;
    lock.unlock();
    return run != 0 ? run : throw silenceOf(site);
}

void StatusExchange::requireRun(const std::string& site, std::uint64_t run) {
    ask({site}, 2s);
    const Contact contact = m_messenger.contactWith(site);
    std::unique_lock lock(m_mutex);
    m_peers.noteContact(site, contact);
    // A line that has dropped is given the time to come back.
    const bool gone = m_peers.lastEventOf(site).run != run || m_peers.isSilent(site, Steady::now() - 6s);
    lock.unlock();
    if (gone) {
        throw silenceOf(site);
    }
}

void StatusExchange::answer(const std::string& from, const SiteMessage& request) {
    std::unique_lock lock(m_mutex);
    if (from == m_site) {
        if (request.run != m_run) {
            m_duplicateHeard = Steady::now();
            lock.unlock();
            m_messenger.send(m_site, {Kind::Status, m_run});
        }
        return;
    }
    if (!m_access->sees(from, m_site)) {
        const Notice refusal =
            contains(m_access->sites(), from) ? notices::notOperator(from) : notices::siteUnknownThere(m_site, from);
        lock.unlock();
        m_messenger.send(from, {Kind::Status, m_run, 0, control::encode(control::ControlReply(refusal))});
        return;
    }
    m_watchers[from] = {Steady::now(), request.run == m_run ? request.number : 0};
    lock.unlock();
    m_news.waker()();
    m_messenger.hurryHeartbeats();
    tell(from);
}

void StatusExchange::tell(const std::string& site) {
    std::unique_lock order(m_snapshotMutex);
    Snapshot snapshot = m_own();
    const std::uint64_t number = ++m_statuses;
    order.unlock();

    std::unique_lock lock(m_mutex);
    std::vector<Event> events = std::exchange(snapshot.events, {});
    const std::uint64_t told = std::exchange(m_watchers[site].lastEvent, events.empty() ? 0 : events.back().number);
    std::erase_if(events, [&, last = m_watchers[site].lastEvent](const Event& event) {
        return event.number <= told || last - event.number >= PeerRegistry::eventsKept;
    });
    snapshot.sites[m_site] = {.revision = m_revision, .events = std::move(events)};
    const std::shared_ptr<const SiteAccess> access = m_access;
    lock.unlock();
    const control::ControlReply shown(access->isOperator(site) ? std::move(snapshot)
                                                               : access->shownTo(site, std::move(snapshot)));
    m_messenger.send(site, {Kind::Status, m_run, number, control::encode(shown)});
}

/// Runs as a pooled task, so it leaves the snapshot to a worker.
Duration StatusExchange::tellNews() {
    std::unique_lock lock(m_mutex);
    std::erase_if(m_watchers, [](const auto& watcher) { return Steady::now() - watcher.second.asked > subscription; });
    // One that asks twice a second needs no more.
    const auto listens = [this](const auto& watcher) {
        return m_access->isOperator(watcher.first) && Steady::now() - watcher.second.asked > 1s;
    };
    const bool anyListens = std::ranges::any_of(m_watchers, listens);
    const Duration rest = m_watchers.empty() ? 1h : 1s;
    lock.unlock();
    if (anyListens) {
        m_messenger.post([this, listens] {
            const std::vector<Event> events = m_own().events;
            std::unique_lock again(m_mutex);
            std::map<std::string, Watcher> behind = m_watchers;
            std::erase_if(behind, [&](const auto& watcher) {
                return !listens(watcher) || events.empty() || watcher.second.lastEvent >= events.back().number;
            });
            again.unlock();
            std::ranges::for_each(keysOf(behind), std::bind_front(&StatusExchange::tell, this));
        });
    }
    return rest;
}

void StatusExchange::record(const std::string& from, const SiteMessage& status) {
    if (from == m_site) {
        const std::scoped_lock lock(m_mutex);
        m_duplicateHeard = status.run != m_run ? Steady::now() : m_duplicateHeard;
        return;
    }
    control::ControlReply reply = control::decodeReply(status.body);
    const std::scoped_lock lock(m_mutex);
    if (auto* snapshot = std::get_if<Snapshot>(&reply)) {
        m_peers.record(from, status.run, status.number, std::move(*snapshot), Steady::now());
    } else if (auto* refusal = std::get_if<Notice>(&reply)) {
        m_peers.refuse(from, std::move(*refusal), Steady::now());
    }
    m_heard.notify_all();
}

} // namespace redoweave
