#include "engine/runtime/commands/Standings.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Replication.h"
#include "engine/topology/Spelling.h"

namespace redoweave {

StreamProgress standingOf(const StageGraph& graph, const Topology& topology,
                          const command::ReadStreamProgress& command) {
    const auto apply = graph.applies.find(command.element);
    const ApplySpec* spec = named(topology.applies, command.element);
    const auto queue = graph.queues.find(spec != nullptr ? spec->queueName() : command.element);
    const Lane* lane = queue != graph.queues.end() ? queue->second.laneOf(command.source) : nullptr;
    if (lane == nullptr) {
        throw Error(notices::noSuchCapture(command.source, joined(namesOf(topology.captures))));
    }
    if (apply == graph.applies.end()) {
        return {lane->heartbeat().stream.id, lane->head()};
    }

    // The target itself is asked, so that the apply is not held up and need not be running.
    const ApplyState applyState = apply->second.storedState();
    StreamProgress standing;
    for (const Progress& progress : applyState.progress) {
        if (progress.stream.id == lane->heartbeat().stream.id ||
            (standing.stream == 0 && progress.stream.capture == lane->config().stream.capture)) {
            standing = {progress.stream.id, progress.position, progress.instantiated};
        }
    }
    for (const ErrorEntry& entry : applyState.errors) {
        if (entry.stream.id == standing.stream) {
            standing.errors.push_back(queuedErrorOf(command.element, entry));
        }
    }
    apply->second.storedHistory().complete(standing, command.element);
    return standing;
}

} // namespace redoweave
