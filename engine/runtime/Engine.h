#pragma once

#include "engine/runtime/commands/Commands.h"
#include "engine/topology/Routes.h"
#include "engine/topology/StoredNames.h"

#include <functional>
#include <memory>

namespace redoweave {

/// Runs a topology's stages and background threads from construction to destruction, and executes commands on the
/// caller's thread. Thread-safe.
///
/// The topology must have passed the check, and the caller must hold the state lock (see Session.h). Commands and
/// snapshots use stored names, which NameTranslator translates.
class Engine final : public Client {
public:
    enum class Mode {
        Run,
        /// Starts no stage: commands work on the stored state, and barriers are refused. Reading creates nothing.
        Stopped,
    };

    /// With a `site`, the engine has only that site's elements. FleetClient adds the others.
    Engine(const Topology& topology, Mode mode, const Clock& clock = Clock::system(), const std::string& site = {});
    ~Engine() override;

    Snapshot snapshot() override;
    Answer execute(const Command& command) override;
    [[nodiscard]] Topology topology() const; ///< The topology last adopted: expanded, and in stored names.
    [[nodiscard]] Topology written() const;  ///< The same topology, as written in its file.
    [[nodiscard]] StoredNames names() const;
    [[nodiscard]] std::vector<Route> routes() const; ///< Those of all sites, for changes and for users' messages.
    /// As command::PlaceBarrier, but only for the streams that this engine's applies forward or enqueue to.
    std::uint64_t placeOnwardBarrier();
    /// Throws notices::editStrands where adopting `next` would leave messages undeliverable.
    void refuseToStrand(const Topology& next) const;
    /// Sets how comparisons reach the captures of other sites; null for not at all. `relay` must not call this engine.
    void setRelay(std::function<CaptureAnswer(const std::string& site, const command::ConsultCapture&)> relay);

private:
    std::unique_ptr<EngineCore> m_core;
};

} // namespace redoweave
