#pragma once

#include "engine/api/Snapshot.h"

#include <memory>

namespace redoweave::cli {

/// A snapshot in Prometheus's text format.
std::string metricsOf(const Snapshot& snapshot);

/// Serves the snapshot last given to show() at /metrics over HTTP, on threads of its own. show() is thread-safe.
class MetricsServer {
public:
    /// Listens at `place`, which is "[ADDRESS:]PORT". The default address is loopback. Throws Error.
    explicit MetricsServer(const std::string& place);
    ~MetricsServer();

    void show(Snapshot snapshot);

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace redoweave::cli
