#include "engine/runtime/commands/ElementCommands.h"

#include "engine/base/notices/Messages.h"
#include "engine/base/notices/Replication.h"
#include "engine/features/LookUp.h"
#include "engine/runtime/EngineCore.h"
#include "engine/runtime/commands/TableLists.h"

namespace redoweave::command {

void SetEnabled::run(EngineCore& engine) const {
    const std::scoped_lock lock(engine.switchMutex);
    const auto schedule = engine.graph.schedules.find(element);
    if (schedule == engine.graph.schedules.end() &&
        (!engine.graph.stages.contains(element) || engine.graph.arrivals.contains(element))) {
        throw Error(notices::noSuchSwitch(element, joined(engine.switches.names())));
    }
    engine.switches.set(element, enabled);
    if (schedule == engine.graph.schedules.end()) {
        engine.graph.stages.at(element)->setEnabled(enabled);
        return;
    }
    *schedule->second.enabled = enabled;
    for (auto& [name, propagation] : engine.graph.propagations) {
        if (propagation.sharedSchedule() == element) {
            propagation.followSchedule();
        }
    }
}

void RequestCopy::run(EngineCore& engine) const {
    lookUp(engine.graph.applies, apply, notices::noSuchApply).requestCopy(tables);
    engine.verifier.recheckSoon(apply);
}

void Resume::run(EngineCore& engine) const {
    lookUp(engine.graph.captures, capture, notices::noSuchCapture).resume(withoutDeletes);
}

void Rewind::run(EngineCore& engine) const {
    std::map<std::string, OriginLane*> streams;
    for (const auto& [name, capture] : engine.graph.captures) {
        streams[name] = &capture.lane();
    }
    for (const auto& [name, enqueuer] : engine.graph.enqueuers) {
        streams[name] = &enqueuer.lane();
    }
    lookUp(streams, stream, notices::noSuchStream)->rewind(scn);
    engine.events.add(stream, std::nullopt, notices::rewound(scn));
}

void SetSplit::run(EngineCore& engine) const {
    const std::scoped_lock lock(engine.switchMutex);
    // The propagation may be another site's, with lanes here that lead to it.
    if (named(engine.topology.propagations, propagation) == nullptr) {
        throw Error(notices::noSuchPropagation(propagation, joined(namesOf(engine.topology.propagations))));
    }
    engine.switches.setSplit(propagation, split);
    engine.graph.split(engine.switches, engine.events);
}

std::vector<std::string> ListTables::run(EngineCore& engine) const {
    return listTables(engine.topology, element);
}

} // namespace redoweave::command
