#pragma once

#include "engine/runtime/Client.h"
#include "engine/topology/Topology.h"

#include <memory>

namespace redoweave {

/// The engine thread and the stages that it runs, from construction to destruction.
///
/// The topology must have passed the check, and the caller must hold its state (see Session.h).
class Engine final : public Client {
public:
    enum class Mode {
        Run,
        /// Starts no stage: commands work on the stored state, and barriers are refused. Reading creates nothing.
        Stopped,
    };

    /// With a site, it has only the elements that are there. Fleet adds the others.
    Engine(const Topology& topology, Mode mode, const Clock& clock = Clock::system(), const std::string& site = {});
    ~Engine() override;

    Snapshot snapshot() override;
    Answer execute(const Command& command) override;
    /// As it last took it up, with its groups expanded.
    [[nodiscard]] Topology topology() const;

private:
    class Thread;
    std::unique_ptr<Thread> m_thread;
};

} // namespace redoweave
