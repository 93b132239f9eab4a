#include "engine/runtime/fleet/FleetClient.h"

#include "engine/base/Bytes.h"
#include "engine/base/Error.h"
#include "engine/base/notices/Control.h"
#include "engine/base/notices/Edits.h"
#include "engine/base/notices/Sites.h"
#include "engine/features/check/Check.h"
#include "engine/features/retire/Retirement.h"
#include "engine/platform/File.h"
#include "engine/runtime/commands/FanOut.h"
#include "engine/runtime/control/ControlProtocol.h"
#include "engine/runtime/fleet/CommandRouting.h"
#include "engine/runtime/wiring/Stranding.h"
#include "engine/topology/Sites.h"

#include <algorithm>
#include <utility>

namespace redoweave {
namespace {

/// The buses of a site's links, or else the topology's default bus.
std::vector<BusSpec> busesOf(const Topology& topology, const std::string& site) {
    std::vector<BusSpec> buses;
    for (const PropagationSpec& spec : topology.propagations) {
        const BusSpec* bus = busOf(topology, spec);
        if (bus != nullptr && (siteOf(topology, spec.from) == site || siteOf(topology, spec.to) == site) &&
            std::ranges::none_of(buses, [&](const BusSpec& known) { return known.url == bus->url; })) {
            buses.push_back(resolved(topology, *bus));
        }
    }
    if (buses.empty() && topology.bus) {
        buses.push_back(resolved(topology, *topology.bus));
    }
    return buses;
}

/// Whether a file can start at all. If not, a reload refuses it for that, and not for the messages it would strand.
bool isSound(const TopologyFile& file) {
    return !hasErrors(file.problems) && !anyPreventsStart(checkStructure(file.topology));
}

} // namespace

FleetClient::BusEndpoint::BusEndpoint(FleetClient& fleet, const BusSpec& bus, bool relays)
    : exchange(bus, fleet.m_options.site,
               {[&fleet] { return fleet.beacon(); },
                [&fleet, relays] {
                    const std::scoped_lock lock(fleet.m_mutex);
                    StatusPollPolicy& pollPolicy = fleet.m_peers.pollPolicy();
                    if (relays) { // A relaying site cannot know who listens on its other buses, so it always does.
                        pollPolicy.noteDemand(Steady::now());
                    }
                    return pollPolicy.shouldListen(Steady::now());
                },
                [&fleet](Beacon beacon, StatusExchange& heardBy) { fleet.onBeacon(std::move(beacon), heardBy); },
                [&fleet](const std::string& sender, const Notice& notice) {
                    const std::scoped_lock lock(fleet.m_mutex);
                    if (notices::siteTooNew.matches(notice) && contains(fleet.m_peers.sites(), sender)) {
                        fleet.m_peers.refuse(sender, notice);
                    }
                }},
               fleet.m_unlogged),
      responder(
          bus, fleet.m_options.site, relays,
          [&fleet, bus](const std::string& site, std::string_view request) { return fleet.serve(bus, site, request); },
          fleet.m_unlogged) {}

FleetClient::BusEndpoint::~BusEndpoint() {
    exchange.stop();
    responder.stop();
}

FleetClient::FleetClient(Engine& engine, Options options)
    : m_engine(engine), m_options(std::move(options)), m_run(randomId()),
      m_peers(m_options.site, Clock::system().now()) {
    adopt();
    if (m_options.running) {
        m_engine.setRelay([this](const std::string& site, const command::ConsultCapture& command) {
            return executeAt(site, command).get<CaptureAnswer>();
        });
        m_busFollower = std::jthread(std::bind_front(&FleetClient::followBuses, this));
    }
}

FleetClient::~FleetClient() {
    m_crossSite.clear();
    m_engine.setRelay({});
}

void FleetClient::adopt() {
    const std::scoped_lock lock(m_mutex);
    m_topology = m_engine.topology();
    m_revision = revisionOf(m_engine.written());
    m_peers.adopt(m_topology);
    m_wake.raise();
}

void FleetClient::followBuses(const std::stop_token& stop) {
    const std::stop_callback wake(stop, [this] { m_wake.raise(); });
    std::vector<BusSpec> buses;
    for (bool last = false; !last; m_wake.wait(last ? 0s : 1h)) {
        last = stop.stop_requested();
        std::unique_lock lock(m_mutex);
        const std::vector<BusSpec> wanted = last ? std::vector<BusSpec>() : busesOf(m_topology, m_options.site);
        if (std::exchange(buses, wanted) == wanted) {
            continue;
        }
        const BusEndpoints old = std::exchange(m_endpoints, {});
        for (const BusSpec& bus : buses) {
            m_endpoints.push_back(std::make_shared<BusEndpoint>(*this, bus, buses.size() > 1));
        }
        const BusEndpoints fresh = m_endpoints;
        lock.unlock();
        for (const std::shared_ptr<BusEndpoint>& endpoint : old) {
            endpoint->responder.requestStop();
            endpoint->exchange.stop();
            endpoint->responder.stop();
        }
        for (const std::shared_ptr<BusEndpoint>& endpoint : fresh) {
            endpoint->exchange.start();
            endpoint->responder.start();
        }
    }
}

Beacon FleetClient::beacon() {
    Beacon beacon{m_options.site, m_run, ++m_beacons, m_engine.snapshot()};
    // The latest events are told each time, since a site may only just have begun to listen.
    std::vector<Event> events = std::exchange(beacon.snapshot.events, {});
    events.erase(events.begin(),
                 events.end() - static_cast<std::ptrdiff_t>(std::min(events.size(), PeerRegistry::eventsKept)));
    beacon.snapshot.sites[m_options.site].events = std::move(events);
    const std::scoped_lock lock(m_mutex);
    beacon.snapshot.sites[m_options.site].revision = m_revision;
    return beacon;
}

void FleetClient::onBeacon(Beacon beacon, StatusExchange& heardBy) {
    std::unique_lock lock(m_mutex);
    if (beacon.site == m_options.site) {
        m_duplicateHeard = beacon.run != m_run ? Steady::now() : m_duplicateHeard;
        return;
    }
    const BusEndpoints others = m_endpoints;
    const Beacon repeat = others.size() > 1 ? beacon : Beacon();
    if (!m_peers.record(std::move(beacon), heardBy.bus())) {
        return;
    }
    const std::vector<BusSpec> theirs = others.size() > 1 ? busesOf(m_topology, repeat.site) : std::vector<BusSpec>();
    lock.unlock();
    for (const std::shared_ptr<BusEndpoint>& endpoint : others) {
        if (others.size() > 1 && &endpoint->exchange != &heardBy && !contains(theirs, endpoint->exchange.bus())) {
            endpoint->exchange.repeat(repeat);
        }
    }
}

bool FleetClient::listen() {
    const std::scoped_lock lock(m_mutex);
    const auto now = Steady::now();
    if (m_peers.pollPolicy().noteDemand(now)) {
        for (const std::shared_ptr<BusEndpoint>& endpoint : m_endpoints) {
            endpoint->exchange.wakeUp();
        }
    }
    return !m_options.running || m_peers.pollPolicy().isCurrent(now);
}

Snapshot FleetClient::snapshot() {
    while (!listen()) {
        std::this_thread::sleep_for(20ms);
    }
    Snapshot snapshot = m_engine.snapshot();
    const std::scoped_lock lock(m_mutex);
    SiteStatus& own = snapshot.sites[m_options.site] = {true, snapshot.running, snapshot.time, m_revision};
    if (m_duplicateHeard && Steady::now() - *m_duplicateHeard < 3s) {
        own.trouble = notices::siteRunsTwice(m_options.site);
    }
    for (const std::shared_ptr<BusEndpoint>& endpoint : m_endpoints) {
        own.trouble = own.trouble ? own.trouble : endpoint->exchange.condition().notice;
    }
    m_peers.complete(snapshot);
    return snapshot;
}

std::optional<std::string> FleetClient::serve(const BusSpec& bus, const std::string& site, std::string_view request) {
    if (site == m_options.site) {
        const control::ControlRequest command = control::decodeRequest(request);
        return command && !command->route().staysOnSite
                   ? control::encode(control::ControlReply(executeForPeer(*command)))
                   : throw Error(notices::controlDamaged());
    }
    {
        const std::scoped_lock lock(m_mutex);
        const std::vector<BusSpec> theirs = busesOf(m_topology, site);
        if (const BusSpec* way = m_peers.busTo(site); way == nullptr || *way == bus || contains(theirs, bus)) {
            return std::nullopt;
        }
    }
    return relay(site, request);
}

std::string FleetClient::relay(const std::string& site, std::string_view request) {
    std::shared_ptr<BusEndpoint> way;
    // An engine that has only just started, or has not been listening, has yet to hear the others.
    for (int tries = 0; !way && m_options.running && (!listen() || tries < 30); ++tries) {
        std::this_thread::sleep_for(tries > 0 ? 50ms : 0ms);
        const std::scoped_lock lock(m_mutex);
        for (const std::shared_ptr<BusEndpoint>& endpoint : m_endpoints) {
            const BusSpec* bus = m_peers.busTo(site);
            way = bus != nullptr && *bus == endpoint->exchange.bus() ? endpoint : way;
        }
    }
    return way ? way->exchange.sendRequest(site, request) : throw Error(notices::siteDidNotAnswer(site));
}

Answer FleetClient::executeAt(const std::string& site, const Command& command) {
    if (site.empty() || site == m_options.site) {
        return executeHere(command);
    }
    if (!m_options.running || command.route().staysOnSite) {
        throw Error(elementOf(command).empty() ? notices::noSiteRunning()
                                               : notices::onOtherSite(elementOf(command), site));
    }
    control::ControlReply reply = control::decodeReply(relay(site, control::encode(control::ControlRequest(command))));
    auto* answer = std::get_if<Answer>(&reply);
    const auto fits = [&]<typename C>(const C& /*command*/) { return answer->holds<AnswerOf<C>>(); };
    if (answer != nullptr && visitCommand<bool>(command, fits)) {
        // A snapshot must not be older than a command that has returned, and a beacon may have crossed the reply.
        const Time fresh = Clock::system().now() + 100ms;
        const bool changes = command.route().effect == Effect::ChangesStatus;
        for (int tries = 0; changes && tries < 75 && snapshot().sites[site].since < fresh; ++tries) {
            std::this_thread::sleep_for(20ms);
        }
        return std::move(*answer);
    }
    const Notice* failure = std::get_if<Notice>(&reply);
    throw Error(failure != nullptr ? *failure : notices::controlDamaged());
}

Answer FleetClient::executeHere(const Command& command) {
    if (const auto* deployment = command.getIf<command::Deploy>()) {
        return deploy(*deployment);
    }
    if (const auto* reload = command.getIf<command::Reload>(); reload != nullptr && !reload->discard) {
        if (const TopologyFile file = readTopology(m_engine.topology().file); isSound(file)) {
            refuseToStrandOthers(file.topology);
        }
    }
    Answer answer = m_engine.execute(command);
    if (command.route().rewires()) {
        adopt();
    }
    return answer;
}

Answer FleetClient::executeForPeer(const Command& command) {
    if (const auto* release = command.getIf<command::Release>();
        release != nullptr && !m_options.acceptsDeploy && hasNode(m_engine.topology(), release->node)) {
        throw Error(notices::retireNotAccepted(m_options.site));
    }
    return command.getIf<command::PlaceBarrier>() != nullptr ? Answer(m_engine.placeOnwardBarrier())
                                                             : executeHere(command);
}

/// A removed node's site may never be offered the new file, so this asks it what it still holds for the local site.
void FleetClient::refuseToStrandOthers(const Topology& next) {
    const Topology before = m_engine.topology();
    const Topology after = asStored(next);
    std::set<std::string> senders;
    for (const Route& route : routesCut(before, after)) {
        const std::string node = nodesOn(before, route).front();
        if (named(after.nodes, node) == nullptr && siteOf(before, node) != m_options.site &&
            siteOf(before, route.apply) == m_options.site) {
            senders.insert(node);
        }
    }
    std::vector<Undelivered> stranded;
    for (const std::string& node : senders) {
        const std::string site = siteOf(before, node);
        try {
            if (snapshot().sites[site].reachable) {
                const auto held = executeAt(site, command::Drain{site, node}).get<std::vector<Undelivered>>();
                std::ranges::copy_if(held, std::back_inserter(stranded), [&](const Undelivered& each) {
                    return siteOf(before, each.to) == m_options.site;
                });
            }
        } catch (const Error&) { // Like an unreachable site, one that fails keeps its messages.
        }
    }
    refuseToStrand(std::move(stranded), m_engine.written());
}

Answer FleetClient::deploy(const command::Deploy& command) {
    if (!m_options.acceptsDeploy) {
        throw Error(notices::deployNotAccepted(m_options.site));
    }
    const std::scoped_lock lock(m_deployMutex);
    const std::filesystem::path file = m_engine.topology().file;
    const TopologyFile offered = parseTopology(command.text, file);
    requireStartable(checkFile(offered, m_options.site));
    if (!command.discard) {
        m_engine.refuseToStrand(offered.topology);
    }
    const std::string old = std::filesystem::exists(file) ? readFile(file) : formatTopology(m_engine.written());
    replaceFile(file, command.text);
    try {
        return executeHere(command::Reload{command.discard});
    } catch (const Error&) { // As when a message has arrived since the check.
        replaceFile(file, old);
        throw;
    }
}

/// Runs a command here and at each reachable site that has an apply or a client.
std::vector<QueuedError> FleetClient::gatherErrors(const Command& command) {
    const Snapshot now = snapshot();
    const Topology topology = m_engine.topology();
    std::set<std::string> sites{m_options.site};
    const auto addSitesOf = [&](const auto& statuses) {
        for (const auto& [name, status] : statuses) {
            sites.insert(siteOf(topology, name));
        }
    };
    addSitesOf(now.applies);
    addSitesOf(now.clients);
    std::vector<QueuedError> all;
    for (const std::string& site : sites) {
        if (site == m_options.site || now.sites.at(site).reachable) {
            std::ranges::copy(executeAt(site, command).get<std::vector<QueuedError>>(), std::back_inserter(all));
        }
    }
    return all;
}

Answer FleetClient::execute(const Command& command) {
    if (command.route().runsAt == RunsAt::ErrorOrAll && elementOf(command).empty()) {
        return Answer(gatherErrors(command));
    }
    const Topology topology = m_engine.topology();
    Answer answer;
    if (executeForMembers(*this, topology.groups, command)) {
        return answer;
    }
    // The local site is deployed last, when its refusal would come too late, so it checks before each other site.
    if (const auto* offer = command.getIf<command::Deploy>(); offer != nullptr && !offer->discard) {
        if (const TopologyFile file = parseTopology(offer->text, topology.file); isSound(file)) {
            m_engine.refuseToStrand(file.topology);
            refuseToStrandOthers(file.topology);
        }
    }
    std::optional<Notice> failure;
    for (const std::string& site : sitesFor(topology, command)) {
        try {
            answer = executeAt(site, command);
        } catch (const Error& error) {
            failure = failure.value_or(error.notice());
        }
    }
    if (failure) {
        throw Error(*failure);
    }
    const auto* check = command.getIf<command::CheckBarrier>();
    return check != nullptr ? Answer(extendBarrier(check->barrier, answer.get<BarrierState>(), topology)) : answer;
}

/// Adds what other sites know to the state that a barrier has on this one.
BarrierState FleetClient::extendBarrier(std::uint64_t barrier, BarrierState state, const Topology& topology) {
    if (state.passage == BarrierOutcome::Reached) {
        state =
            m_crossSite.check(barrier, topology, m_options.site, [this](const std::string& site, const Command& step) {
                return site == m_options.site ? executeForPeer(step) : executeAt(site, step);
            });
    }
    return state.passage == BarrierOutcome::Pending && listen() ? withRemoteObstacles(state, topology, snapshot())
                                                                : state;
}

} // namespace redoweave
