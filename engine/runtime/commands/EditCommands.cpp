#include "engine/runtime/commands/EditCommands.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Sites.h"
#include "engine/features/check/Check.h"
#include "engine/runtime/EngineCore.h"
#include "engine/runtime/wiring/Stranding.h"

namespace redoweave::command {

std::vector<std::string> Reload::run(EngineCore& engine) const {
    const TopologyFile file = readTopology(engine.file);
    requireStartable(checkFile(file, engine.site));
    const Verifier::Pause pause(engine.verifier);
    std::unique_lock lock(engine.graphMutex);
    if (!discard) {
        refuseToStrand(engine.graph, engine.written, file.topology, engine.site);
    }
    const std::set<std::string> changed =
        engine.adoptAndCleanUp(file.topology, sweeps ? Sweep::All : Sweep::Transit, lock);
    return {changed.begin(), changed.end()};
}

/// Reached only in an engine without sites. On a site, FleetClient::deploy() takes the command.
std::vector<std::string> Deploy::run(EngineCore& /*engine*/) {
    throw Error(notices::noSiteRunning());
}

} // namespace redoweave::command
