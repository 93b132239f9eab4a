#pragma once

#include "engine/runtime/commands/Commands.h"
#include "engine/topology/Topology.h"

#include <memory>

/// The three ways to get a Client: host an engine, attach to a running one, or open the stored state. All of them block
/// the calling thread and throw Error.
namespace redoweave {

/// Which sites the hosting process's own snapshots cover. Those served on the control socket cover all. A process that
/// only logs events takes OwnSite, so that its snapshots do not keep asking the others for their status.
enum class SnapshotScope { AllSites, OwnSite };

struct Hosting {
    std::string site; ///< Empty for the site that the state folder belongs to, if any.
    bool acceptsDeploy = false;
    bool discard = false; ///< If false, a topology that would strand messages of the last one is refused.
    SnapshotScope scope = SnapshotScope::AllSites;
};

/// Runs an engine in this process and serves its control socket, until the client is destroyed. Waits for a command
/// that has the state open. Throws notices::engineRunning where another engine has the state, or notices::editStrands.
std::unique_ptr<Client> hostEngine(const Topology& topology, const Hosting& hosting = {});

/// A client of the engine that runs this file, or null. It is thread-safe, and stays with that run of the engine, since
/// barrier and event numbers do not survive a restart. Its calls throw notices::engineLost once that engine has gone.
std::unique_ptr<Client> attachToEngine(const std::filesystem::path& topologyFile);

/// As attachToEngine(), but throws notices::engineLost where none runs.
std::unique_ptr<Client> requireEngine(const std::filesystem::path& topologyFile);

/// A client of the running engine, or else of the stored state. An engine that starts meanwhile waits until the client
/// is destroyed, so keep the client briefly.
std::unique_ptr<Client> attachOrOpenState(const Topology& topology);

} // namespace redoweave
