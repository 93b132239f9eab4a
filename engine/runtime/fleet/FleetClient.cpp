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

/// Whether a file can start at all. If not, a reload refuses it for that, and not for the messages it would strand.
bool isSound(const TopologyFile& file) {
    return !hasErrors(file.problems) && !anyPreventsStart(checkStructure(file.topology));
}

} // namespace

FleetClient::FleetClient(Engine& engine, Options options)
    : m_engine(engine), m_options(std::move(options)),
      m_messenger(m_options.site,
                  {std::bind_front(&FleetClient::onReply, this), std::bind_front(&FleetClient::onRequest, this)}),
      m_status(m_options.site, m_messenger, [this] { return m_engine.snapshot(); }) {
    adopt();
    if (m_options.running) {
        m_engine.setRelay([this](const std::string& site, const command::ConsultCapture& command) {
            return executeAt(site, command).get<CaptureAnswer>();
        });
    }
}

FleetClient::~FleetClient() {
    {
        const std::scoped_lock lock(m_mutex);
        m_closing = true;
    }
    m_answered.notify_all();
    m_engine.setRelay({}); // Comparisons say their last word to other sites, and wait for no answer.
    m_messenger.close();
    m_crossSite.clear();
}

void FleetClient::adopt() {
    const auto topology = std::make_shared<const Topology>(m_engine.topology());
    const auto access = std::make_shared<const SiteAccess>(*topology, m_engine.routes());
    m_status.adopt(*topology, access, revisionOf(m_engine.written()));
    {
        const std::scoped_lock lock(m_mutex);
        m_access = access;
        m_topology = topology;
    }
    if (m_options.running) {
        m_messenger.adopt(access);
    }
}

std::shared_ptr<const SiteAccess> FleetClient::access() {
    const std::scoped_lock lock(m_mutex);
    return m_access;
}

Snapshot FleetClient::snapshot() {
    if (m_options.running) {
        m_status.awaitCurrent();
    }
    Snapshot snapshot = m_engine.snapshot();
    m_status.complete(snapshot);
    return snapshot;
}

void FleetClient::onReply(const std::string& from, SiteMessage message) {
    if (message.kind == SiteMessage::Kind::Status) {
        m_status.record(from, message);
        return;
    }
    const std::scoped_lock lock(m_mutex);
    if (const auto awaited = m_replies.find({from, message.number}); awaited != m_replies.end()) {
        awaited->second = std::move(message.body);
        m_answered.notify_all();
    }
}

void FleetClient::onRequest(const std::string& from, const SiteMessage& message) {
    std::string reply;
    try {
        if (message.kind == SiteMessage::Kind::StatusRequest) {
            m_status.answer(from, message);
            return;
        }
        const control::ControlRequest command = control::decodeRequest(message.body);
        if (!command || command->route().staysOnSite) {
            throw Error(notices::controlDamaged());
        }
        reply = control::encode(control::ControlReply(executeFor(from, *command)));
        if (reply.size() > Bus::longestMessage - 1024) {
            throw Error(notices::answerTooLarge(m_options.site));
        }
        // A snapshot must not be older than a command that has returned.
        if (command->route().effect == Effect::ChangesStatus || command->route().rewires()) {
            m_status.tell(from);
        }
    } catch (const std::exception& exception) {
        reply = control::encode(control::ControlReply(noticeOf(exception)));
    }
    m_messenger.send(from, {SiteMessage::Kind::Answer, 0, message.number, std::move(reply)});
}

Answer FleetClient::executeFor(const std::string& caller, const Command& command) {
    const std::shared_ptr<const SiteAccess> rights = access();
    if (rights->isOperator(caller)) {
        return executeForPeer(command);
    }
    const auto* drain = command.getIf<command::Drain>();
    const std::string drained = drain != nullptr ? rights->homeOf(drain->node) : "";
    if (!command.route().servesReplication || !rights->sees(caller, m_options.site) ||
        (!drained.empty() && !rights->sees(caller, drained))) {
        throw Error(notices::notOperator(caller));
    }
    if (const auto* consultation = command.getIf<command::ConsultCapture>()) {
        command::ConsultCapture limited = *consultation;
        limited.limitedTo = caller;
        return executeForPeer(limited);
    }
    Answer answer = executeForPeer(command);
    const auto concernsCaller = [&](const Undelivered& held) {
        return rights->sees(caller, rights->homeOf(held.from)) && rights->sees(caller, rights->homeOf(held.to));
    };
    return drain != nullptr ? Answer(allWhere(answer.get<std::vector<Undelivered>>(), concernsCaller)) : answer;
}

std::string FleetClient::call(const std::string& site, const Command& command) {
    std::unique_lock lock(m_mutex);
    const bool closing = m_closing;
    lock.unlock();
    const std::uint64_t run = closing ? 0 : m_status.reach(site);
    const std::pair id(site, randomId());
    lock.lock();
    std::optional<std::string>& reply = m_replies[id];
    try {
        lock.unlock();
        const bool sent = m_messenger.send(
            site, {SiteMessage::Kind::Command, 0, id.second, control::encode(control::ControlRequest(command))});
        const Steady::time_point start = Steady::now();
        for (lock.lock(); sent && !m_answered.wait_for(lock, 500ms, [&] { return reply || m_closing; }); lock.lock()) {
            lock.unlock();
            m_status.requireRun(site, run);
            // A long answer may take any time, as long as its parts keep coming.
            if (Steady::now() - std::max(start, m_messenger.contactWith(site).heardPart) > 30s) {
                throw Error(notices::siteDidNotAnswer(site));
            }
        }
    } catch (const Error&) {
        lock.lock();
        if (!reply) {
            m_replies.erase(id);
            throw;
        }
    }
    std::optional<std::string> answer = std::move(m_replies.extract(id).mapped());
    return answer ? std::move(*answer) : throw Error(notices::siteDidNotAnswer(site));
}

Answer FleetClient::executeAt(const std::string& site, const Command& command) {
    if (site.empty() || site == m_options.site) {
        return executeHere(command);
    }
    if (!m_options.running || command.route().staysOnSite) {
        throw Error(elementOf(command).empty() ? notices::noSiteRunning()
                                               : notices::onOtherSite(elementOf(command), site));
    }
    requireRightTo(site, command);
    control::ControlReply reply = control::decodeReply(call(site, command));
    auto* answer = std::get_if<Answer>(&reply);
    const auto fits = [&]<typename C>(const C& /*command*/) { return answer->holds<AnswerOf<C>>(); };
    if (answer != nullptr && visitCommand<bool>(command, fits)) {
        return std::move(*answer);
    }
    const Notice* failure = std::get_if<Notice>(&reply);
    throw Error(failure != nullptr ? *failure : notices::controlDamaged());
}

/// The other site decides by its own file. This only refuses early, and says why where the bus would stay silent.
void FleetClient::requireRightTo(const std::string& site, const Command& command) {
    const std::shared_ptr<const SiteAccess> rights = access();
    if (!site.empty() && site != m_options.site && !rights->isOperator(m_options.site) &&
        !(command.route().servesReplication && rights->sees(m_options.site, site))) {
        throw Error(notices::notOperator(m_options.site));
    }
    if (!site.empty() && site != m_options.site && !contains(rights->sites(), site)) {
        throw Error(notices::siteDidNotAnswer(site));
    }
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
    const auto hasIdentity = [](const Topology& topology) {
        return topology.bus && !topology.bus->certificate.empty();
    };
    if (const Topology now = m_engine.written(); hasIdentity(now) && !hasIdentity(offered.topology) &&
                                                 offered.topology.bus && offered.topology.bus->url == now.bus->url &&
                                                 offered.topology.bus->credentials.empty()) {
        throw Error(notices::deployDropsIdentity(m_options.site)); // No second deployment could reach the site.
    }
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

/// Runs a command here and at each reachable site that has an apply or a client. A site that is no operator has only
/// its own errors, and is refused where an empty list would hide those of another.
std::vector<QueuedError> FleetClient::gatherErrors(const Command& command) {
    const Snapshot now = snapshot();
    const std::shared_ptr<const SiteAccess> rights = access();
    std::set<std::string> sites{m_options.site};
    bool elsewhere = false;
    const auto addSitesOf = [&](const auto& statuses) {
        for (const auto& [name, status] : statuses) {
            if (rights->isOperator(m_options.site)) {
                sites.insert(rights->homeOf(name));
            }
            elsewhere = elsewhere || (status.errors > 0 && rights->homeOf(name) != m_options.site);
        }
    };
    addSitesOf(now.applies);
    addSitesOf(now.clients);
    std::vector<QueuedError> all;
    for (const std::string& site : sites) {
        if (site == m_options.site || entryOrDefault(now.sites, site).reachable) {
            std::ranges::copy(executeAt(site, command).get<std::vector<QueuedError>>(), std::back_inserter(all));
        }
    }
    return all.empty() && elsewhere && !rights->isOperator(m_options.site) && command.route().effect == Effect::Reads
               ? throw Error(notices::notOperator(m_options.site))
               : all;
}

Answer FleetClient::execute(const Command& command) {
    if (command.route().runsAt == RunsAt::ErrorOrAll && elementOf(command).empty()) {
        return Answer(gatherErrors(command));
    }
    std::unique_lock lock(m_mutex);
    const std::shared_ptr<const Topology> kept = m_topology;
    lock.unlock();
    const Topology& topology = *kept;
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
    const std::set<std::string> sites = sitesFor(topology, command);
    for (const std::string& site :
         m_options.running && !command.route().staysOnSite ? sites : std::set<std::string>()) {
        requireRightTo(site, command);
    }
    for (const std::string& site : sites) {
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
    return state.passage == BarrierOutcome::Pending && m_options.running && m_status.watch()
               ? withRemoteObstacles(state, topology, snapshot())
               : state;
}

} // namespace redoweave
