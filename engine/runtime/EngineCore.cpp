#include "engine/runtime/EngineCore.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Edits.h"
#include "engine/features/browse/QueueBrowser.h"
#include "engine/features/retire/Retirement.h"
#include "engine/platform/File.h"
#include "engine/runtime/status/Deliveries.h"
#include "engine/runtime/status/GroupStatus.h"
#include "engine/runtime/status/Statuses.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/runtime/wiring/Stranding.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StoredNames.h"
#include "engine/topology/file/TopologyFile.h"

namespace redoweave {

EngineCore::EngineCore(const Topology& first, bool startStages, const Clock& clock, std::string ownSite)
    : running(startStages), file(first.file), site(std::move(ownSite)),
      events(clock), features{topology,
                              graph.captures,
                              graph.queues,
                              graph.applies,
                              logBrowser,
                              history,
                              comparisons,
                              std::bind_front(&EngineCore::addMailboxes, this),
                              std::bind_front(&EngineCore::drainNode, this),
                              std::bind_front(&EngineCore::releaseNode, this)} {
    const std::optional<Topology> last = running ? RunningTopology().of(file) : std::nullopt;
    topology = asStored(last.value_or(first));
    adopt(first);
    if (running) {
        sweepState(topology, Sweep::Transit, events);
        if (last && !site.empty()) {
            busCleanup = std::jthread(
                [this, before = asStored(*last), after = topology] { deleteBusStreams(before, after, site, events); });
        }
        maintenance.start({[this] { comparisons.tidy(); }, [this] { record(); }});
        verifier.start(std::bind_front(&CompareService::consult, &comparisons));
    } else {
        peekAtTargets();
    }
}

EngineCore::~EngineCore() {
    verifier.stop();
    comparisons.clear();
    try {
        const std::shared_lock lock(graphMutex);
        Snapshot last{events.clock().now(), running};
        addStatuses(graph, last);
        addToHistory(std::move(last));
    } catch (const std::exception&) {
        history.record({}); // The charts lose their last second.
    }
    graph.stopStages();
}

Snapshot EngineCore::snapshot() {
    const std::shared_lock lock(graphMutex);
    Snapshot snapshot{events.clock().now(), running};
    addStatuses(graph, snapshot);
    for (auto& [name, capture] : snapshot.captures) {
        capture.heldLogBytes = slotManager.heldBytes(name);
    }
    sampler.addTo(snapshot);
    verifier.addTo(snapshot);
    snapshot.alerts = alertsOf(topology, snapshot);
    snapshot.events = events.latest();
    // A small copy comes and goes within a second, and what a window has shown of it must stay.
    if (running && std::ranges::any_of(snapshot.applies, [](const auto& apply) {
            return apply.second.copy && apply.second.copy->messages > 0;
        })) {
        addToHistory(snapshot);
    }
    return snapshot;
}

std::set<std::string> EngineCore::adoptAndCleanUp(const Topology& next, Sweep sweep,
                                                  std::unique_lock<std::shared_mutex>& lock) {
    const Topology before = topology;
    std::set<std::string> changed = renamedBetween(written, next);
    changed.merge(adopt(next));
    if (running) {
        sweepState(topology, sweep, events);
        lock.unlock();
        deleteBusStreams(before, asStored(next), site, events);
    }
    return changed;
}

/// Rewires to a topology. The steps that can fail come first, so that a refusal leaves everything running.
std::set<std::string> EngineCore::adopt(const Topology& next) {
    Topology stored = asStored(next);
    Switches nextSwitches = switches;
    nextSwitches.adopt(stored, events.clock().now());
    if (running) {
        for (const NodeSpec& node : stored.nodes) {
            if (site.empty() || node.site == site) {
                createPrivateFolder(nodeFolderOf(stored.file, node.name));
            }
        }
        storeSite(stored, site);
        retireRules(topology, stored, site, events);
        nextSwitches.store();
        publishRunning(next);
    }
    switches = std::move(nextSwitches);
    comparisons.clear();
    std::set<std::string> changed = graph.rewire(stored, site, switches, events);
    topology = stored;
    written = next;
    slotManager.adopt(stored);
    verifier.adopt();
    maintenance.forgetFailures();
    if (running) { // All that the stages do counts from here.
        Snapshot atRest{events.clock().now(), true};
        addStatuses(graph, atRest);
        addToHistory(std::move(atRest));
    }
    for (auto& [name, apply] : graph.applies) {
        if (running && changed.contains(name)) {
            apply.prepare();
        }
    }
    for (const auto& [name, stage] : graph.stages) {
        if (running && changed.contains(name)) {
            stage->start();
        }
    }
    return changed;
}

/// The written topology without `node`, or nothing where the node has gone already.
std::optional<Topology> EngineCore::fileWithout(const std::string& node) const {
    if (!hasNode(topology, node)) {
        return std::nullopt;
    }
    return withoutNode(readUneditedFile(written), StoredNames(written).shown(node));
}

std::vector<Undelivered> EngineCore::drainNode(const std::string& node) {
    const std::optional<Topology> next = fileWithout(node);
    return next ? awaitingDrain(graph, topology, asStored(*next)) : std::vector<Undelivered>();
}

/// Saves the file before deleting state: a start after a kill must not bring the node back without its state.
std::vector<Undelivered> EngineCore::releaseNode(const std::string& node) {
    const Verifier::Pause pause(verifier);
    std::unique_lock lock(graphMutex);
    const std::optional<Topology> next = fileWithout(node);
    if (!next) {
        return {};
    }
    std::vector<Undelivered> discarded = strandedBy(graph, topology, asStored(*next));
    saveTopology(*next);
    adoptAndCleanUp(*next, Sweep::All, lock);
    if (!site.empty() && !contains(sitesOf(*next), site)) {
        events.add({}, std::nullopt, notices::siteEmptied(site));
    }
    return discarded;
}

void EngineCore::addMailboxes(const std::string& queue, QueueBrowser& browser) {
    for (auto& [client, mailbox] : graph.mailboxes) {
        if (graph.wiring.applies.at(client).plan.spec.queue == queue) {
            browser.add(client, *mailbox);
        }
    }
}

/// Reads each target's stored progress for a stopped engine's status. An unreachable target only adds an event.
void EngineCore::peekAtTargets() {
    for (auto& [name, apply] : graph.applies) {
        try {
            apply.peek();
        } catch (const std::exception& exception) {
            events.add(name, std::nullopt, noticeOf(exception));
        }
    }
}

void EngineCore::addToHistory(Snapshot snapshot) {
    addDeliveries(topology, graph.wiring.routes, snapshot);
    history.record(collapsed(std::move(snapshot), topology.groups));
}

void EngineCore::record() {
    const Snapshot latest = snapshot();
    alertLog.follow(latest.alerts, events);
    const std::shared_lock lock(graphMutex);
    addToHistory(latest);
    sampler.sample(graph, latest);
}

} // namespace redoweave
