#include "engine/runtime/wiring/Wiring.h"

#include "engine/base/Bytes.h"
#include "engine/capture/CatchUpPolicy.h"
#include "engine/runtime/wiring/SiteWiring.h"
#include "engine/spi/Backend.h"
#include "engine/topology/Groups.h"
#include "engine/topology/MessageRoutes.h"
#include "engine/topology/StateFolder.h"
#include "engine/topology/StoredNames.h"

#include <algorithm>

namespace redoweave {
namespace {

/// Drops the elements that refer to a missing node or queue.
Topology withoutDangling(Topology topology) {
    const auto dangles = [&](const auto& stage) {
        return named(topology.nodes, stage.node) == nullptr || topology.nodeOfQueue(stage.queueName()) == nullptr;
    };
    std::erase_if(topology.captures, dangles);
    std::erase_if(topology.applies, dangles);
    std::erase_if(topology.propagations, [&](const PropagationSpec& spec) {
        return topology.nodeOfQueue(spec.from) == nullptr || topology.nodeOfQueue(spec.to) == nullptr;
    });
    std::erase_if(topology.queues, [&](const QueueSpec& spec) { return named(topology.nodes, spec.node) == nullptr; });
    std::erase_if(topology.clients,
                  [&](const ClientSpec& spec) { return topology.nodeOfQueue(spec.queue) == nullptr; });
    return topology;
}

template <typename Spec>
Spec withoutNoteAndRules(Spec spec) {
    spec.note.clear();
    spec.rules = {};
    return spec;
}

class WiringBuilder {
public:
    WiringBuilder(const Topology& topology, Wiring& wiring) : m_topology(topology), m_wiring(wiring) {}

    void plan() {
        m_captured = routesOf(m_topology);
        for (const QueueSpec& queue : m_topology.allQueues()) {
            m_wiring.queues[queue.name] = queue.limits;
            laneOf(queue.name, messagesOf(queue.name));
        }
        for (const ScheduleSpec& shared : m_topology.schedules) {
            m_wiring.schedules[shared.name] = shared.schedule;
        }
        for (const CaptureSpec& spec : m_topology.captures) {
            addCapture(spec);
        }
        for (const PropagationSpec& spec : m_topology.propagations) {
            m_wiring.propagations[spec.name].plan = {spec.name,
                                                     spec.from,
                                                     spec.to,
                                                     m_topology.nodeOfQueue(spec.to)->name,
                                                     rulesOf(m_topology, spec.name, spec.rules),
                                                     m_topology.scheduleOf(spec),
                                                     spec.schedule.shared,
                                                     {},
                                                     m_topology.limitsOf(spec.to)->payload,
                                                     spec.maxRate};
        }
        for (const ApplySpec& spec : m_topology.applies) {
            addApply(spec);
        }
        for (const Route& route : m_captured) {
            addCapturedRoute(route);
        }
        for (auto& [name, apply] : m_wiring.applies) {
            relateOrigins(apply.plan);
        }
        for (const ClientSpec& spec : m_topology.clients) {
            addClient(spec);
        }
        for (const auto& [queue, limits] : m_wiring.queues) {
            addMessageRoutes(queue);
        }
        for (auto& [name, apply] : m_wiring.applies) {
            findLoops(apply.plan);
        }
    }

private:
    [[nodiscard]] const NodeSpec& nodeNamed(const std::string& name) const { return *named(m_topology.nodes, name); }

    /// A stream, and the queue where it begins.
    struct StreamStart {
        StreamInfo info;
        std::string queue;
    };

    static StreamStart changesOf(const CaptureSpec& capture) {
        return {{0, capture.node, capture.name}, capture.queueName()};
    }

    [[nodiscard]] StreamStart messagesOf(const std::string& queue) const {
        return {{0, m_topology.nodeOfQueue(queue)->name, queue, {}, true}, queue};
    }

    /// A stream has a lane where it begins, and in each queue on a route from there.
    LaneConfig& laneOf(const std::string& queue, const StreamStart& stream, std::uint64_t rules = 0) {
        const auto [lane, isNew] = m_wiring.lanes.try_emplace({queue, stream.info.capture});
        if (isNew) {
            const char* kind = queue == stream.queue ? ".origin" : ".transit";
            const std::filesystem::path folder = nodeFolderOf(m_topology.file, m_topology.nodeOfQueue(queue)->name);
            lane->second = {
                folder / (fileNameOf(queue) + "." + fileNameOf(stream.info.capture) + kind), stream.info, {}, rules};
        }
        return lane->second;
    }

    static void use(auto& stage, const LaneConfig& lane) { stage.lanes.emplace(lane.file, lane.rules); }

    void addCapture(const CaptureSpec& spec) {
        using Fate = AppliedChanges::Fate;
        const NodeSpec& node = nodeNamed(spec.node);
        Wired<CapturePlan>& capture = m_wiring.captures[spec.name];
        capture.plan.spec = withoutNoteAndRules(spec);
        capture.plan.rules = rulesOf(m_topology, spec.name, spec.rules);
        capture.database = m_topology.locationOf(node);
        capture.plan.folder = sourceFolderOf(m_topology.file, spec.node, spec.name);
        capture.plan.tagRules = tagRulesAfter(m_topology, m_captured, spec);
        capture.plan.holdsLog = capabilitiesOf(node).retainsLog;
        if (stageOn(m_topology.applies, spec.node) != nullptr) {
            capture.plan.appliedChanges.fate = node.forward == Forward::Apply ? Fate::Captured : Fate::Discarded;
        }
        use(capture, laneOf(spec.queueName(), changesOf(spec)));
    }

    void addApply(const ApplySpec& spec) {
        Wired<ApplyPlan>& apply = m_wiring.applies[spec.name];
        apply.plan.spec = withoutNoteAndRules(spec);
        apply.plan.rules = rulesOf(m_topology, spec.name, spec.rules);
        apply.database = m_topology.locationOf(nodeNamed(spec.node));
        apply.plan.locksDatabase = capabilitiesOf(nodeNamed(spec.node)).locksDatabase;
        apply.plan.spec.warnStaleness.reset();
        apply.plan.spec.warnErrors.reset();
        apply.plan.folders = {m_topology, nodeNamed(spec.node)};
        for (const Rule& rule : apply.plan.rules.include.value_or(std::vector<Rule>())) {
            if (const QueueLimits* queue = m_topology.limitsOf(rule.enqueueTo)) {
                apply.plan.enqueuesTo[rule.enqueueTo] = queue->payload;
                use(apply, laneOf(rule.enqueueTo, messagesOf(rule.enqueueTo)));
            }
        }
        for (const CaptureSpec& capture : m_topology.captures) {
            if (capture.node == spec.node) {
                apply.plan.captures.push_back(capture.name);
                apply.plan.forwards = nodeNamed(spec.node).forward == Forward::Apply;
                use(apply, laneOf(capture.queueName(), changesOf(capture)));
            }
        }
    }

    void addClient(const ClientSpec& spec) {
        const NodeSpec& node = *m_topology.nodeOfQueue(spec.queue);
        Wired<ApplyPlan>& client = m_wiring.applies[spec.name];
        client.plan = {.spec = {spec.name, node.name, spec.queue, Instantiate::None},
                       .rules = rulesOf(m_topology, spec.name, spec.rules),
                       .client = true,
                       .folders = {m_topology, node}};
        client.database = mailboxOf(m_topology.file, node.name, spec.name).string();
    }

    OriginPlan& addRoute(const Route& route, const StreamStart& stream) {
        m_wiring.routes.push_back(route);
        std::uint64_t rules = 0;
        for (const std::string& name : route.propagations) {
            Wired<PropagationPlan>& propagation = m_wiring.propagations.at(name);
            LaneConfig& from = laneOf(propagation.plan.from, stream);
            from.subscribers[name].insert(route.apply);
            propagation.plan.applies[route.capture].insert(route.apply);
            rules = propagation.plan.rules.empty() ? rules : hashOf(formatRules({propagation.plan.rules}), rules);
            use(propagation, from);
            use(propagation, laneOf(propagation.plan.to, stream, rules));
        }

        Wired<ApplyPlan>& apply = m_wiring.applies.at(route.apply);
        LaneConfig& last = laneOf(apply.plan.spec.queueName(), stream);
        last.subscribers[route.apply].insert(route.apply);
        use(apply, last);
        std::vector<std::string> path = nodesOn(m_topology, route);
        path.pop_back();
        return apply.plan.origins[route.capture] = {stream.info.origin, std::move(path), rulesOn(m_topology, route)};
    }

    void addMessageRoutes(const std::string& queue) {
        std::vector<std::pair<const ApplyPlan*, OriginPlan*>> ends;
        std::set<std::string> fedByCapture;
        for (const Route& route : MessageRoutes(m_topology, queue).routes) {
            const ApplyPlan& apply = m_wiring.applies.at(route.apply).plan;
            OriginPlan& origin = addRoute(route, messagesOf(queue));
            origin.messages = true;
            origin.rowsComeCaptured = !apply.client && fedByCapture.contains(apply.spec.node);
            if (apply.forwards && !origin.rowsComeCaptured) {
                fedByCapture.merge(nodesFedBy(m_topology, m_captured, apply.spec.node));
            }
            ends.emplace_back(&apply, &origin);
        }
        for (const auto& [taker, way] : ends) {
            for (const auto& [apply, origin] : ends) {
                if (apply != taker && !apply->client && (taker->client || taker->rules.acts())) {
                    origin->otherConsumers.push_back({way->rules, taker->client});
                }
            }
        }
    }

    /// Marks the apply's origins that its own enqueued messages feed, directly or through other applies.
    void findLoops(ApplyPlan& apply) const {
        std::set<std::string> reached;
        for (std::vector<const ApplyPlan*> open{&apply}; !open.empty();) {
            const ApplyPlan& sender = *open.back();
            open.pop_back();
            for (const auto& [queue, payload] : sender.enqueuesTo) {
                if (!reached.insert(queue).second) {
                    continue;
                }
                for (const auto& [name, other] : m_wiring.applies) {
                    if (other.plan.origins.contains(queue)) {
                        open.push_back(&other.plan);
                    }
                }
            }
        }
        for (auto& [stream, origin] : apply.origins) {
            origin.feedsBack = reached.contains(stream);
        }
    }

    void addCapturedRoute(const Route& route) {
        addRoute(route, changesOf(*named(m_topology.captures, route.capture)));
        Wired<ApplyPlan>& apply = m_wiring.applies.at(route.apply);
        m_arrivals[apply.plan.spec.node][route.capture] = &apply.plan;

        CapturePlan& capture = m_wiring.captures.at(route.capture).plan;
        if (capture.appliedChanges.fate != AppliedChanges::Fate::NoApply &&
            apply.plan.spec.instantiate != Instantiate::None) {
            capture.firstCopyFor.insert(route.apply);
        }
    }

    void relateOrigins(ApplyPlan& apply) {
        const std::set<std::string> fed =
            apply.captures.empty() ? std::set<std::string>() : nodesFedBy(m_topology, m_captured, apply.spec.node);
        // Rules that tell origins or tags apart would not treat a row in a copy as they treat its changes.
        const auto blind = [](const std::vector<Rule>& rules) {
            return std::ranges::none_of(rules, [](const Rule& rule) { return rule.origin || rule.tag; });
        };
        const auto alike = [&](const std::vector<ElementRules>& left, const std::vector<ElementRules>& right) {
            return std::ranges::equal(left, right, [&](const auto& one, const auto& other) {
                return one.include == other.include && one.exclude == other.exclude && blind(one.exclude) &&
                       (!one.include || blind(*one.include));
            });
        };
        for (auto& [capture, origin] : apply.origins) {
            origin.cyclic = fed.contains(origin.node);
            std::set<std::string>& watched = m_wiring.captures.at(capture).plan.appliedChanges.watched;
            if (origin.cyclic && (!apply.spec.conflicts.empty() || m_wiring.captures.at(capture).plan.holdsLog)) {
                watched.insert(apply.captures.begin(), apply.captures.end());
            }
            for (const auto& [other, there] : m_arrivals[origin.node]) {
                const auto here = apply.origins.find(other);
                if (here == apply.origins.end() || !apply.spec.originColumn.empty()) {
                    continue;
                }
                origin.holds.insert(other);
                watched.insert(other);
                if (there->origins.at(other).rules.empty() && there->spec.originColumn.empty() &&
                    there->spec.instantiate != Instantiate::None && alike(origin.rules, here->second.rules)) {
                    origin.covers.insert(other);
                }
            }
        }
    }

    const Topology& m_topology;
    Wiring& m_wiring;
    std::vector<Route> m_captured;
    std::map<std::string, std::map<std::string, const ApplyPlan*>> m_arrivals; ///< By node and capture.
};

template <typename T>
void addDifferences(const std::map<std::string, T>& before, const std::map<std::string, T>& after,
                    std::set<std::string>& names) {
    for (const auto& [one, other] : {std::pair(&before, &after), std::pair(&after, &before)}) {
        for (const auto& [name, element] : *one) {
            if (const auto found = other->find(name); found == other->end() || found->second != element) {
                names.insert(name);
            }
        }
    }
}

} // namespace

Wiring::Wiring(const Topology& topology, const std::string& site) {
    const Topology usable = withoutDangling(topology);
    WiringBuilder(usable, *this).plan();
    if (!site.empty()) {
        restrictToSite(*this, usable, site);
    }
}

std::set<std::string> differences(const Wiring& before, const Wiring& after) {
    std::set<std::string> names;
    addDifferences(before.queues, after.queues, names);
    addDifferences(before.schedules, after.schedules, names);
    addDifferences(before.captures, after.captures, names);
    addDifferences(before.propagations, after.propagations, names);
    addDifferences(before.applies, after.applies, names);
    addDifferences(before.departures, after.departures, names);
    addDifferences(before.arrivals, after.arrivals, names);
    return names;
}

std::vector<std::string> changedElements(const Topology& before, const Topology& after) {
    const Topology now = expanded(after);
    std::set<std::string> changed = differences(Wiring(asStored(before)), Wiring(asStored(after)));
    changed.merge(renamedBetween(expanded(before), now));
    const StoredNames oldNames(before);
    const StoredNames newNames(after);
    std::set<std::string> names;
    for (const std::string& stored : changed) {
        names.insert((isStoredName(now, stored) ? newNames : oldNames).shown(stored));
    }
    return {names.begin(), names.end()};
}

} // namespace redoweave
