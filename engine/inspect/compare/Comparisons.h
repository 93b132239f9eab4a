#pragma once

#include "engine/inspect/compare/Pacer.h"
#include "engine/model/Comparison.h"
#include "engine/topology/Topology.h"

#include <functional>
#include <memory>
#include <mutex>

namespace redoweave {

class Apply;
class Capture;
class Verifier;

namespace comparing {
class Job;
class Witness;
} // namespace comparing

/// The comparisons that an engine runs for its applies, and those that its captures take part in. Thread-safe. Its
/// commands throw Error.
class Comparisons {
public:
    /// Has the engine of another site execute a command.
    using Relay = std::function<CaptureAnswer(const std::string& site, const command::ConsultCapture&)>;

    /// None of these may change but after clear(), and while no command runs.
    Comparisons(const Topology& topology, std::map<std::string, Capture>& captures, Verifier& verifier,
                const Clock& clock)
        : m_topology(topology), m_captures(captures), m_verifier(verifier), m_clock(clock) {}
    ~Comparisons() { clear(); }
    Comparisons(const Comparisons&) = delete;
    Comparisons& operator=(const Comparisons&) = delete;

    ComparisonReport execute(const command::Compare& command, Apply& apply);
    CaptureAnswer execute(const command::ConsultCapture& command);
    /// The same for a capture on any site.
    CaptureAnswer consult(const command::ConsultCapture& command);

    /// Gives them all up, and waits until they no longer use a stage.
    void clear();
    /// Forgets those that nobody has asked after for long.
    void tidy();
    /// It may be null. Clears.
    void setRelay(Relay relay);

private:
    const Topology& m_topology;
    std::map<std::string, Capture>& m_captures;
    Verifier& m_verifier;
    const Clock& m_clock;
    Relay m_relay;
    std::mutex m_mutex;
    /// By capture. However many sites verify against one, they share its time.
    std::map<std::string, comparing::Pacer> m_pacers;
    std::map<std::uint64_t, std::shared_ptr<comparing::Job>> m_jobs;
    std::map<std::uint64_t, std::shared_ptr<comparing::Witness>> m_witnesses;
};

} // namespace redoweave
