#pragma once

#include "engine/model/Snapshot.h"

#include <memory>

namespace redoweave::cli {

/// A snapshot in Prometheus's text format.
std::string metricsOf(const Snapshot& snapshot);

/// Serves the latest snapshot at /metrics.
class MetricsServer {
public:
    /// `place` is a port, with an address and a colon before it for anything but loopback. Throws Error.
    explicit MetricsServer(const std::string& place);
    ~MetricsServer();
    MetricsServer(const MetricsServer&) = delete;
    MetricsServer& operator=(const MetricsServer&) = delete;

    void show(Snapshot snapshot);

private:
    struct Parts;
    std::unique_ptr<Parts> m_parts;
};

} // namespace redoweave::cli
