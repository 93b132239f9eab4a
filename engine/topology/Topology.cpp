#include "engine/topology/Topology.h"

namespace redoweave {

std::vector<QueueSpec> Topology::allQueues() const {
    std::vector<QueueSpec> all;
    all.reserve(nodes.size() + queues.size());
    for (const NodeSpec& node : nodes) {
        all.push_back({node.name, node.name, node.queue, {}});
    }
    all.insert(all.end(), queues.begin(), queues.end());
    return all;
}

const QueueLimits* Topology::limitsOf(std::string_view queue) const {
    if (const QueueSpec* further = named(queues, queue)) {
        return &further->limits;
    }
    const NodeSpec* node = named(nodes, queue);
    return node != nullptr ? &node->queue : nullptr;
}

const NodeSpec* Topology::nodeOfQueue(std::string_view queue) const {
    const QueueSpec* further = named(queues, queue);
    return named(nodes, further != nullptr ? further->node : queue);
}

std::filesystem::path Topology::databaseOf(const NodeSpec& node) const {
    return node.sqlite && !node.sqlite->empty() ? file.parent_path() / *node.sqlite : std::filesystem::path();
}

const Schedule& Topology::scheduleOf(const PropagationSpec& propagation) const {
    const ScheduleSpec* shared =
        propagation.schedule.shared.empty() ? nullptr : named(schedules, propagation.schedule.shared);
    return shared != nullptr ? shared->schedule : propagation.schedule.own;
}

bool Topology::hasName(std::string_view name) const {
    return named(nodes, name) != nullptr || named(queues, name) != nullptr || named(captures, name) != nullptr ||
           named(propagations, name) != nullptr || named(applies, name) != nullptr ||
           named(schedules, name) != nullptr || named(ruleSets, name) != nullptr || named(functions, name) != nullptr ||
           named(clients, name) != nullptr;
}

} // namespace redoweave
