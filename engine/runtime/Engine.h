#pragma once

#include "engine/runtime/Client.h"
#include "engine/topology/StoredNames.h"

#include <functional>
#include <memory>

namespace redoweave {

/// The engine thread and the stages that it runs, from construction to destruction.
///
/// The topology must have passed the check, and the caller must hold its state (see Session.h). Its commands and
/// snapshots go by stored names, which Aliased translates.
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
    /// As it last took it up: expanded, and in stored names.
    [[nodiscard]] Topology topology() const;
    /// The same as its file has it.
    [[nodiscard]] Topology written() const;
    [[nodiscard]] StoredNames names() const;
    /// As command::PlaceBarrier, but only for what its applies pass on.
    std::uint64_t placeOnwardBarrier();
    /// Throws notices::editStrands where taking up `next` would leave messages with no way on.
    void refuseToStrand(const Topology& next) const;
    /// How its comparisons reach the captures of other sites. It must not call this engine. Null for no way.
    void setRelay(std::function<CaptureAnswer(const std::string& site, const command::ConsultCapture&)> relay);

private:
    class Core;
    std::unique_ptr<Core> m_core;
};

} // namespace redoweave
