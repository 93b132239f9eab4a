#include "engine/runtime/Engine.h"

#include "engine/base/notices/Control.h"
#include "engine/base/notices/Edits.h"
#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Sites.h"
#include "engine/features/browse/LogBrowser.h"
#include "engine/features/check/Check.h"
#include "engine/features/compare/CompareService.h"
#include "engine/features/compare/Verifier.h"
#include "engine/features/history/MetricsHistory.h"
#include "engine/features/trace/RowSearch.h"
#include "engine/platform/File.h"
#include "engine/runtime/commands/Barriers.h"
#include "engine/runtime/commands/GroupCommands.h"
#include "engine/runtime/commands/LookUp.h"
#include "engine/runtime/commands/Messaging.h"
#include "engine/runtime/commands/Retirement.h"
#include "engine/runtime/commands/Standings.h"
#include "engine/runtime/commands/TableLists.h"
#include "engine/runtime/status/Alerts.h"
#include "engine/runtime/status/ForecastSampler.h"
#include "engine/runtime/status/GroupStatus.h"
#include "engine/runtime/status/Statuses.h"
#include "engine/runtime/wiring/LaneMaintenance.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/runtime/wiring/SlotManager.h"
#include "engine/runtime/wiring/StateCleanup.h"
#include "engine/runtime/wiring/Stranding.h"
#include "engine/topology/Sites.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/StateFolder.h"

#include <algorithm>
#include <shared_mutex>

namespace redoweave {

/// Commands and snapshots run on their caller's thread, so that a command which has to wait for a stage holds up
/// nothing else.
class Engine::Core {
public:
    Core(const Topology& topology, Mode mode, const Clock& clock, std::string site)
        : m_running(mode == Mode::Run), m_file(topology.file), m_site(std::move(site)), m_events(clock),
          m_switches(stateFolderOf(topology.file)), m_barriers(m_graph) {
        const std::optional<Topology> last = m_running ? RunningTopology().of(m_file) : std::nullopt;
        adopt(topology);
        if (m_running) {
            sweepState(m_topology, Sweep::Transit, m_events);
            if (last && !m_site.empty()) {
                m_busCleanup = std::jthread([this, before = asStored(*last), after = m_topology] {
                    deleteBusStreams(before, after, m_site, m_events);
                });
            }
            m_maintenance.start({[this] { m_comparisons.tidy(); }, [this] { record(); }});
            m_verifier.start(std::bind_front(&CompareService::consult, &m_comparisons));
        } else {
            peekAtTargets();
        }
    }

    ~Core() {
        m_verifier.stop();
        m_comparisons.clear();
        m_graph.stopStages();
    }

    Core(const Core&) = delete;
    Core& operator=(const Core&) = delete;

    Snapshot snapshot() {
        const std::shared_lock lock(m_graphMutex);
        Snapshot snapshot{m_events.clock().now(), m_running};
        addStatuses(m_graph, snapshot);
        for (auto& [name, capture] : snapshot.captures) {
            capture.heldLogBytes = m_slots.heldBytes(name);
        }
        m_sampler.addTo(snapshot);
        m_verifier.addTo(snapshot);
        snapshot.alerts = alertsOf(m_topology, snapshot);
        snapshot.events = m_events.latest();
        return snapshot;
    }

    Topology topology() {
        const std::shared_lock lock(m_graphMutex);
        return m_topology;
    }

    Groups groups() {
        const std::shared_lock lock(m_graphMutex);
        return m_topology.groups;
    }

    Topology written() {
        const std::shared_lock lock(m_graphMutex);
        return m_written;
    }

    StoredNames names() {
        const std::shared_lock lock(m_graphMutex);
        return StoredNames(m_written);
    }

    std::uint64_t placeOnwardBarrier() {
        const std::shared_lock lock(m_graphMutex);
        return m_barriers.place(true);
    }

    void refuseToStrand(const Topology& next) {
        const std::shared_lock lock(m_graphMutex);
        redoweave::refuseToStrand(m_graph, m_written, next, m_site);
    }

    void setRelay(CompareService::Relay relay) {
        const Verifier::Pause pause(m_verifier);
        const std::scoped_lock lock(m_graphMutex);
        m_comparisons.setRelay(std::move(relay));
    }

    template <typename C>
    Answer handle(const C& command) {
        const std::shared_lock lock(m_graphMutex);
        return execute(command);
    }

    Answer handle(const command::Reload& command) {
        const TopologyFile file = readTopology(m_file);
        for (const Problem& problem : checkFile(file, m_site)) {
            if (preventsStart(problem)) {
                throw Error(problem.notice);
            }
        }
        const Verifier::Pause pause(m_verifier);
        std::unique_lock lock(m_graphMutex);
        if (!command.discard) {
            redoweave::refuseToStrand(m_graph, m_written, file.topology, m_site);
        }
        const std::set<std::string> changed = adoptAndCleanUp(file.topology, Sweep::Transit, lock);
        return std::vector(changed.begin(), changed.end());
    }

    /// Saves the file before deleting state: a start after a kill must not bring the node back without its state.
    Answer handle(const command::Release& command) {
        const Verifier::Pause pause(m_verifier);
        std::unique_lock lock(m_graphMutex);
        const std::optional<Topology> next = fileWithout(command.node);
        if (!next) {
            return std::vector<Undelivered>();
        }
        std::vector<Undelivered> discarded = strandedBy(m_graph, m_topology, asStored(*next));
        saveTopology(*next);
        adoptAndCleanUp(*next, Sweep::All, lock);
        if (const std::vector<std::string> sites = sitesOf(*next);
            !m_site.empty() && std::count(sites.begin(), sites.end(), m_site) == 0) {
            m_events.add({}, std::nullopt, notices::siteEmptied(m_site));
        }
        return discarded;
    }

private:
    /// The written topology without `node`, or nothing where the node has gone already.
    [[nodiscard]] std::optional<Topology> fileWithout(const std::string& node) const {
        if (!m_running) {
            throw Error(notices::engineLost(m_file));
        }
        if (!hasNode(m_topology, node)) {
            return std::nullopt;
        }
        return withoutNode(readUneditedFile(m_written), StoredNames(m_written).shown(node));
    }

    /// Adopts `next` and deletes the old topology's leftovers. Releases `lock` before it waits for a bus.
    std::set<std::string> adoptAndCleanUp(const Topology& next, Sweep sweep,
                                          std::unique_lock<std::shared_mutex>& lock) {
        const Topology before = m_topology;
        std::set<std::string> changed = renamedBetween(m_written, next);
        changed.merge(adopt(next));
        if (m_running) {
            sweepState(m_topology, sweep, m_events);
            lock.unlock();
            deleteBusStreams(before, asStored(next), m_site, m_events);
        }
        return changed;
    }

    /// Rewires to a topology. The steps that can fail come first, so that a refusal leaves everything running.
    std::set<std::string> adopt(const Topology& written) {
        const Topology topology = asStored(written);
        Switches switches = m_switches;
        switches.adopt(topology, m_events.clock().now());
        if (m_running) {
            for (const NodeSpec& node : topology.nodes) {
                if (m_site.empty() || node.site == m_site) {
                    createPrivateFolder(nodeFolderOf(topology.file, node.name));
                }
            }
            storeSite(topology, m_site);
            switches.store();
            publishRunning(written);
        }
        m_switches = std::move(switches);
        m_comparisons.clear();
        std::set<std::string> changed = m_graph.rewire(topology, m_site, m_switches, m_events);
        m_topology = topology;
        m_written = written;
        m_slots.adopt(topology);
        m_verifier.adopt();
        m_maintenance.forgetFailures();
        for (auto& [name, apply] : m_graph.applies) {
            if (m_running && changed.contains(name)) {
                apply.prepare();
            }
        }
        for (const auto& [name, stage] : m_graph.stages) {
            if (m_running && changed.contains(name)) {
                stage->start();
            }
        }
        return changed;
    }

    Answer execute(const command::SetEnabled& command) {
        const std::scoped_lock lock(m_switchMutex);
        const auto schedule = m_graph.schedules.find(command.element);
        if (schedule == m_graph.schedules.end() &&
            (!m_graph.stages.contains(command.element) || m_graph.arrivals.contains(command.element))) {
            throw Error(notices::noSuchSwitch(command.element, joined(m_switches.names())));
        }
        m_switches.set(command.element, command.enabled);
        if (schedule == m_graph.schedules.end()) {
            m_graph.stages.at(command.element)->setEnabled(command.enabled);
            return {};
        }
        *schedule->second.enabled = command.enabled;
        for (auto& [name, propagation] : m_graph.propagations) {
            if (propagation.sharedSchedule() == command.element) {
                propagation.followSchedule();
            }
        }
        return {};
    }

    Answer execute(const command::PlaceBarrier& /*command*/) {
        if (!m_running) {
            throw Error(notices::noSuchBarrier());
        }
        return m_barriers.place();
    }

    Answer execute(const command::CheckBarrier& command) { return m_barriers.check(command.barrier); }

    Answer execute(const command::ListErrors& /*command*/) {
        std::vector<QueuedError> all;
        for (auto& [name, apply] : m_graph.applies) {
            if (!m_running) {
                apply.peek(); // A target that cannot be read must not pass for one with no errors.
            }
            const std::vector<QueuedError> errors = apply.errors();
            all.insert(all.end(), errors.begin(), errors.end());
        }
        return all;
    }

    Answer execute(const command::SettleErrors& command) {
        std::set<std::string> applies;
        const Answer listed = execute(command::ListErrors{});
        for (const QueuedError& error : std::get<std::vector<QueuedError>>(listed)) {
            if (command.id.value_or(error.id) == error.id) {
                applies.insert(error.apply);
            }
        }
        if (command.id && applies.empty()) {
            throw Error(notices::noSuchError(*command.id));
        }
        std::vector<QueuedError> failed;
        for (const std::string& apply : applies) {
            const std::vector<QueuedError> errors = m_graph.applies.at(apply).settleErrors(
                command.id, command.retry, {command.id ? command.edits : std::vector<ValueEdit>(), command.method});
            failed.insert(failed.end(), errors.begin(), errors.end());
            m_verifier.recheckSoon(apply);
        }
        return failed;
    }

    Answer execute(const command::Compare& command) {
        return m_comparisons.execute(command, lookUp(m_graph.applies, command.apply, notices::noSuchApply));
    }

    Answer execute(const command::ConsultCapture& command) { return m_comparisons.execute(command); }

    Answer execute(const command::RequestCopy& command) {
        lookUp(m_graph.applies, command.apply, notices::noSuchApply).requestCopy(command.tables);
        m_verifier.recheckSoon(command.apply);
        return {};
    }

    Answer execute(const command::Resume& command) {
        lookUp(m_graph.captures, command.capture, notices::noSuchCapture).resume(command.withoutDeletes);
        return {};
    }

    Answer execute(const command::DescribeError& command) {
        const auto apply = m_graph.applies.find(command.id.substr(0, command.id.rfind(':')));
        if (apply == m_graph.applies.end() || apply->second.errors().empty()) {
            throw Error(notices::noSuchError(command.id));
        }
        return apply->second.describeError(command.id, command.from, command.count);
    }

    Answer execute(const command::ListConflicts& command) {
        return lookUp(m_graph.applies, command.apply, notices::noSuchApply).conflicts(command.before);
    }

    Answer execute(const command::ClearConflicts& command) {
        lookUp(m_graph.applies, command.apply, notices::noSuchApply).clearConflicts(command.through);
        return {};
    }

    Answer execute(const command::ReadHistory& command) {
        return m_history.read(command.from, command.to, command.points);
    }

    Answer execute(const command::ReadLog& command) {
        OriginLane& lane = lookUp(m_graph.captures, command.capture, notices::noSuchCapture).lane();
        return m_logBrowser.read(lane, command.from, command.table, command.level);
    }

    Answer execute(const command::FindRow& command) {
        return findRow(m_topology, lookUp(m_graph.captures, command.capture, notices::noSuchCapture).lane(), command);
    }

    Answer execute(const command::LookUpRow& command) { return lookUpRow(m_topology, command); }
    Answer execute(const command::ReadStreamProgress& command) { return standingOf(m_graph, m_topology, command); }

    Answer execute(const command::Enqueue& command) {
        enqueue(m_graph, m_file, command);
        return {};
    }

    Answer execute(const command::Dequeue& command) {
        MailboxPage mail = dequeue(m_graph, command, m_events.clock().now());
        if (!m_running) {
            for (Lane* lane :
                 m_graph.queues.at(m_graph.wiring.applies.at(command.client).plan.spec.queue).lanesOf(command.client)) {
                m_maintenance.maintain(*lane);
            }
        }
        return mail;
    }

    Answer execute(const command::Acknowledge& command) {
        acknowledge(m_graph, command);
        return {};
    }

    Answer execute(const command::BrowseQueue& command) { return browse(m_graph, command); }

    Answer execute(const command::Rewind& command) {
        std::map<std::string, OriginLane*> streams;
        for (const auto& [name, capture] : m_graph.captures) {
            streams[name] = &capture.lane();
        }
        for (const auto& [name, enqueuer] : m_graph.enqueuers) {
            streams[name] = &enqueuer.lane();
        }
        lookUp(streams, command.stream, notices::noSuchStream)->rewind(command.scn);
        m_events.add(command.stream, std::nullopt, notices::rewound(command.scn));
        return {};
    }

    Answer execute(const command::SetSplit& command) {
        const std::scoped_lock lock(m_switchMutex);
        // The propagation may be another site's, with lanes here that lead to it.
        if (named(m_topology.propagations, command.propagation) == nullptr) {
            throw Error(notices::noSuchPropagation(command.propagation, joined(namesOf(m_topology.propagations))));
        }
        m_switches.setSplit(command.propagation, command.split);
        m_graph.split(m_switches, m_events);
        return {};
    }

    Answer execute(const command::ListTables& command) { return listTables(m_topology, command.element); }

    static Answer execute(const command::Deploy& /*command*/) { throw Error(notices::noSiteRunning()); }

    Answer execute(const command::Drain& command) {
        const std::optional<Topology> next = fileWithout(command.node);
        return next ? awaitingDrain(m_graph, m_topology, asStored(*next)) : std::vector<Undelivered>();
    }

    /// Reads each target's stored progress for a stopped engine's status. An unreachable target only adds an event.
    void peekAtTargets() {
        for (auto& [name, apply] : m_graph.applies) {
            try {
                apply.peek();
            } catch (const std::exception& exception) {
                m_events.add(name, std::nullopt, noticeOf(exception));
            }
        }
    }

    void record() {
        const Snapshot latest = snapshot();
        m_history.record(collapsed(latest, groups()));
        m_alertLog.follow(latest.alerts, m_events);
        const std::shared_lock lock(m_graphMutex);
        m_sampler.sample(m_graph, latest);
    }

    bool m_running;
    std::filesystem::path m_file;
    std::string m_site;
    Topology m_written;
    Topology m_topology; ///< In stored names.
    AlertLog m_alertLog;
    EventLog m_events;
    MetricsHistory m_history{stateFolderOf(m_file)};
    std::shared_mutex m_graphMutex; ///< Held exclusively to rewire, and shared otherwise.
    std::mutex m_switchMutex;
    Switches m_switches;
    SlotManager m_slots{m_events, m_running};
    StageGraph m_graph;
    Barriers m_barriers;
    ForecastSampler m_sampler;
    LogBrowser m_logBrowser;
    /// Paused before the graph is locked exclusively, since its thread may be waiting for another site.
    Verifier m_verifier{m_topology, m_graph.applies, m_events};
    CompareService m_comparisons{m_topology, m_graph.captures, m_verifier, m_events.clock()};
    std::jthread m_busCleanup; ///< Deletes unused bus streams, so that a start does not wait for the bus.
    LaneMaintenance m_maintenance{m_graph, m_graphMutex, m_events};
};

Engine::Engine(const Topology& topology, Mode mode, const Clock& clock, const std::string& site)
    : m_core(std::make_unique<Core>(topology, mode, clock, site)) {}

Engine::~Engine() = default;

Snapshot Engine::snapshot() {
    return m_core->snapshot();
}

Topology Engine::topology() const {
    return m_core->topology();
}

Topology Engine::written() const {
    return m_core->written();
}

StoredNames Engine::names() const {
    return m_core->names();
}

std::uint64_t Engine::placeOnwardBarrier() {
    return m_core->placeOnwardBarrier();
}

void Engine::refuseToStrand(const Topology& next) const {
    m_core->refuseToStrand(next);
}

void Engine::setRelay(std::function<CaptureAnswer(const std::string&, const command::ConsultCapture&)> relay) {
    m_core->setRelay(std::move(relay));
}

Answer Engine::execute(const Command& command) {
    try {
        if (executeForMembers(*this, m_core->groups(), command)) {
            return {};
        }
        return std::visit([&](const auto& one) { return m_core->handle(one); }, command);
    } catch (const std::exception& exception) {
        throw Error(noticeOf(exception));
    }
}

} // namespace redoweave
