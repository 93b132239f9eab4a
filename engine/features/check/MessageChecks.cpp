#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Topology.h"
#include "engine/features/check/CheckParts.h"
#include "engine/features/check/RouteGraph.h"
#include "engine/spi/Inspector.h"
#include "engine/topology/ElementRules.h"
#include "engine/topology/MessageRoutes.h"
#include "engine/topology/Spelling.h"
#include "engine/topology/file/TopologyKeys.h"

namespace redoweave::check {
namespace {

void checkAction(const Topology& topology, const ApplySpec& apply, const Rule& rule, const Location& place,
                 Problems& found) {
    const NodeSpec* node = named(topology.nodes, apply.node);
    const NodeSpec relay{};
    const Inspector& inspector = inspectorOf(node != nullptr ? *node : relay);
    if (std::optional<Notice> fault = rule.handler.empty() ? std::nullopt : inspector.faultOfHandler(rule.handler)) {
        place.report(std::move(*fault), found);
    }
    if (rule.enqueueTo.empty()) {
        if (!rule.execute) {
            place.report(notices::ruleDoesNothing(), found);
        }
    } else if (const NodeSpec* home = topology.nodeOfQueue(rule.enqueueTo); home == nullptr) {
        const auto near = nearest(rule.enqueueTo, namesOf(topology.allQueues()));
        place.report(near ? notices::mistypedName("enqueue_to", rule.enqueueTo, *near)
                          : notices::unknownQueue(rule.enqueueTo),
                     found);
    } else if (home != node) {
        place.report(notices::foreignQueue(rule.enqueueTo, home->name, apply.node), found);
    }
}

void requireLcrs(const Topology& topology, const std::string& queue, const Location& place, Problems& found) {
    const QueueLimits* limits = topology.limitsOf(queue);
    if (limits != nullptr && limits->payload != PayloadType::Any && limits->payload != PayloadType::Lcrs) {
        place.report(notices::payloadRefused(queue, keys::wordFor(limits->payload), "lcr"), found);
    }
}

/// Warns of a second path only if rules on the first may keep messages from a consumer.
void checkSecondPaths(const Topology& topology, const std::string& queue, const MessageRoutes& paths, Problems& found) {
    const auto acts = [&](const std::string& end) {
        const ApplySpec* apply = named(topology.applies, end);
        return apply == nullptr || rulesOf(topology, end, apply->rules).acts();
    };
    for (const auto& [apply, chosen] : paths.unusedApplies) {
        if (acts(apply)) {
            Location{apply, "include"}.report(notices::messagesAppliedOnce(queue, apply, chosen), found);
        }
    }
    for (const Route& route : paths.unusedPropagations.empty() ? std::vector<Route>() : paths.routes) {
        bool ruled = false;
        for (const std::string& name : acts(route.apply) ? route.propagations : std::vector<std::string>()) {
            const PropagationSpec& used = *named(topology.propagations, name);
            ruled = ruled || used.rules != RuleSets();
            for (const std::string& unused : paths.unusedPropagations) {
                if (ruled && named(topology.propagations, unused)->to == used.to) {
                    Location{unused, "to"}.report(notices::messagesTakeOneWay(queue, used.to, unused), found);
                }
            }
        }
    }
}

} // namespace

void checkActions(const Topology& topology, Problems& found) {
    forEachRuledElement(topology, [&](const std::string& element, const RuleSets& sets) {
        for (const bool negative : {false, true}) {
            const std::optional<RuleSetUse> use = useOf(topology, element, sets, negative);
            const ApplySpec* apply = negative ? nullptr : named(topology.applies, element);
            for (std::size_t i = 0; use && i < use->rules->size(); ++i) {
                const Rule& rule = (*use->rules)[i];
                if (apply != nullptr) {
                    checkAction(topology, *apply, rule, use->place.at(i), found);
                } else if (rule.acts()) {
                    const char* key = !rule.handler.empty()     ? "handler"
                                      : !rule.enqueueTo.empty() ? "enqueue_to"
                                                                : "execute";
                    use->place.at(i).report(notices::onlyInApply(key, element), found);
                }
            }
        }
    });
    for (const CaptureSpec& capture : topology.captures) {
        requireLcrs(topology, capture.queueName(), {capture.name, "queue"}, found);
    }
}

void checkMessagePaths(const RouteGraph& graph, Problems& found) {
    const Topology& topology = graph.topology();
    for (const Leg& leg : graph.legs()) {
        // Beyond an element with rules, only the running engine can tell what arrives.
        for (auto hop = leg.propagations.begin(); hop != leg.propagations.end() && (*hop)->rules == RuleSets(); ++hop) {
            requireLcrs(topology, (*hop)->to, {(*hop)->name, "to"}, found);
        }
    }
    const bool awaited = !topology.clients.empty() ||
                         std::any_of(topology.applies.begin(), topology.applies.end(), [&](const ApplySpec& apply) {
                             return rulesOf(topology, apply.name, apply.rules).acts();
                         });
    for (const QueueSpec& queue : awaited ? topology.allQueues() : std::vector<QueueSpec>()) {
        checkSecondPaths(topology, queue.name, MessageRoutes(topology, queue.name), found);
    }
}

void checkDirectories(const Topology& topology, Problems& found) {
    for (const NodeSpec& node : topology.nodes) {
        for (const auto& [name, typed] : node.directories) {
            std::error_code ignored;
            const std::filesystem::path folder = topology.file.parent_path() / typed;
            const std::filesystem::file_status status = std::filesystem::status(folder, ignored);
            if (typed.empty() || typed.find('\0') != std::string::npos || (exists(status) && !is_directory(status))) {
                found.push_back(problemAt(node.name, "directories", notices::directoryIsNoFolder(name)));
            } else if (!exists(status)) {
                found.push_back(problemAt(node.name, "directories", notices::directoryMissing(folder)));
            }
        }
    }
}

} // namespace redoweave::check
