#include "engine/features/trace/TraceCommands.h"

#include "engine/base/notices/Replication.h"
#include "engine/features/FeatureContext.h"
#include "engine/topology/Spelling.h"

namespace redoweave::command {

StreamProgress ReadStreamProgress::run(FeatureContext& engine) const {
    const auto apply = engine.applies.find(element);
    const ApplySpec* asApply = named(engine.topology.applies, element);
    const auto queue = engine.queues.find(asApply != nullptr ? asApply->queueName() : element);
    const Lane* lane = queue != engine.queues.end() ? queue->second.laneOf(source) : nullptr;
    if (lane == nullptr) {
        throw Error(notices::noSuchCapture(source, joined(namesOf(engine.topology.captures))));
    }
    if (apply == engine.applies.end()) {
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
            standing.errors.push_back(queuedErrorOf(element, entry));
        }
    }
    apply->second.storedHistory().complete(standing, element);
    return standing;
}

} // namespace redoweave::command
