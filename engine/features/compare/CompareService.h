#pragma once

#include "engine/features/compare/CompareCommands.h"
#include "engine/features/compare/Pacer.h"
#include "engine/topology/Topology.h"

#include <functional>
#include <memory>
#include <mutex>

namespace redoweave {

class Apply;
class Capture;
class Verifier;

namespace comparing {
class CompareJob;
class CompareWorker;
} // namespace comparing

/// Executes an engine's Compare and ConsultCapture commands. Owns a CompareJob for each comparison of a local apply,
/// and a CompareWorker for each comparison that reads a local capture. Thread-safe. The commands throw Error.
class CompareService {
public:
    /// Sends a command to the engine of another site, and returns its answer.
    using Relay = std::function<CaptureAnswer(const std::string& site, const command::ConsultCapture&)>;

    /// The arguments must outlive this object. They may change only after clear(), and while no command runs.
    CompareService(const Topology& topology, std::map<std::string, Capture>& captures, Verifier& verifier,
                   const Clock& clock)
        : m_topology(topology), m_captures(captures), m_verifier(verifier), m_clock(clock) {}
    ~CompareService() { clear(); }

    ComparisonReport execute(const command::Compare& command, Apply& apply);
    CaptureAnswer execute(const command::ConsultCapture& command);
    /// Executes the command here, or through the relay if the capture is on another site.
    CaptureAnswer consult(const command::ConsultCapture& command);

    /// Cancels all jobs and workers, and waits until none uses a stage any more.
    void clear();
    /// Drops the jobs and workers that have not been polled for an hour. Called periodically.
    void tidy();
    /// Calls clear() first. `relay` may be null.
    void setRelay(Relay relay);

private:
    const Topology& m_topology;
    std::map<std::string, Capture>& m_captures;
    Verifier& m_verifier;
    const Clock& m_clock;
    Relay m_relay;
    std::mutex m_mutex;
    /// By capture. All sites that verify against a capture share its time budget.
    std::map<std::string, comparing::Pacer> m_pacers;
    std::map<std::uint64_t, std::shared_ptr<comparing::CompareJob>> m_jobs;
    std::map<std::uint64_t, std::shared_ptr<comparing::CompareWorker>> m_workers;
};

} // namespace redoweave
