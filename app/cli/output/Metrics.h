#pragma once

#include "engine/api/Snapshot.h"

#include <filesystem>
#include <memory>

namespace redoweave::cli {

/// A snapshot in Prometheus's text format.
std::string metricsOf(const Snapshot& snapshot);

/// Serves an engine's metrics at /metrics over HTTP, on threads of its own. It takes a snapshot for each request, so
/// that other sites are asked for their status only then.
class MetricsServer {
public:
    /// Listens at `place`, which is "[ADDRESS:]PORT". The default address is loopback. Throws Error.
    MetricsServer(const std::string& place, std::filesystem::path topologyFile);
    ~MetricsServer();

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace redoweave::cli
