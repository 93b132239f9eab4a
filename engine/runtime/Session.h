#pragma once

#include "engine/runtime/Client.h"
#include "engine/topology/Topology.h"

#include <memory>

/// The three ways to a Client. All of them block and throw Error.
namespace redoweave {

struct Hosting {
    std::string site; ///< Empty for the one that the state belongs to, if any.
    bool acceptsDeploy = false;
    bool discard = false; ///< Without it, a topology that would strand messages of the last one is refused.
};

/// Runs an engine in this process and serves its control socket, until the client is destroyed. It waits for a
/// command that is working on the state, and throws notices::engineRunning where another engine has it,
/// or notices::editStrands.
std::unique_ptr<Client> hostEngine(const Topology& topology, const Hosting& hosting = {});

/// The engine that runs this file, or null. Its calls throw notices::engineLost once it has gone.
std::unique_ptr<Client> attachToEngine(const std::filesystem::path& topologyFile);

/// The running engine, or else the stored state. An engine that starts meanwhile waits until this is destroyed, so
/// keep it briefly.
std::unique_ptr<Client> reachTopology(const Topology& topology);

} // namespace redoweave
