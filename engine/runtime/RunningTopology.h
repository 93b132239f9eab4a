#pragma once

#include "engine/topology/Topology.h"

namespace redoweave {

/// An engine leaves the topology that it runs in its state folder, since the file itself may have been edited since.
/// Where that cannot be written, it leaves none.
void publishRunning(const Topology& topology);

/// What the engine of this file last left there, if it can be read.
class RunningTopology {
public:
    /// Reads it again only when it has been replaced.
    const std::optional<Topology>& of(const std::filesystem::path& topologyFile);

private:
    std::pair<std::filesystem::path, std::filesystem::file_time_type> m_read;
    std::optional<Topology> m_topology;
};

} // namespace redoweave
