#pragma once

#include "engine/api/EventLog.h"
#include "engine/topology/Topology.h"

namespace redoweave {

/// Saves the topology that an engine runs as `running.toml` in its state folder, since the topology file may be edited
/// meanwhile. Where the copy cannot be written, removes the old one.
void publishRunning(const Topology& topology);

/// Gives each element of `next` the rules that this edit of `last`, or an earlier one, has retired, and stores them in
/// the state folder. An event names each new one. Both topologies are in stored names. It may block to probe the
/// sources at `site`. Throws Error.
void retireRules(const Topology& last, Topology& next, const std::string& site, EventLog& events);

/// Reads and caches the topology that publishRunning() saved last. One thread at a time.
class RunningTopology {
public:
    /// Nothing where the copy is missing or unreadable. Parses the copy again only when it has been replaced.
    const std::optional<Topology>& of(const std::filesystem::path& topologyFile);

private:
    std::pair<std::filesystem::path, std::filesystem::file_time_type> m_read;
    std::optional<Topology> m_topology;
};

} // namespace redoweave
