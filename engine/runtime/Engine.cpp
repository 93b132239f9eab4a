#include "engine/runtime/Engine.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Control.h"
#include "engine/runtime/EngineCore.h"
#include "engine/runtime/commands/FanOut.h"
#include "engine/runtime/wiring/Stranding.h"

namespace redoweave {
namespace {

template <typename C>
Answer runHandler(const C& command, EngineCore& core) {
    const auto run = [&] {
        if constexpr (requires { command.run(core.features); }) {
            return command.run(core.features);
        } else {
            return command.run(core);
        }
    };
    if constexpr (std::is_void_v<decltype(run())>) {
        run();
        return {};
    } else {
        return Answer(run());
    }
}

} // namespace

Engine::Engine(const Topology& topology, Mode mode, const Clock& clock, const std::string& site)
    : m_core(std::make_unique<EngineCore>(topology, mode == Mode::Run, clock, site)) {}

Engine::~Engine() = default;

Snapshot Engine::snapshot() {
    return m_core->snapshot();
}

Topology Engine::topology() const {
    const std::shared_lock lock(m_core->graphMutex);
    return m_core->topology;
}

Topology Engine::written() const {
    const std::shared_lock lock(m_core->graphMutex);
    return m_core->written;
}

StoredNames Engine::names() const {
    const std::shared_lock lock(m_core->graphMutex);
    return StoredNames(m_core->written);
}

std::vector<Route> Engine::routes() const {
    const std::shared_lock lock(m_core->graphMutex);
    return m_core->graph.wiring.routes;
}

std::uint64_t Engine::placeOnwardBarrier() {
    const std::shared_lock lock(m_core->graphMutex);
    return m_core->barriers.place(true);
}

void Engine::refuseToStrand(const Topology& next) const {
    const std::shared_lock lock(m_core->graphMutex);
    redoweave::refuseToStrand(m_core->graph, m_core->written, next, m_core->site);
}

void Engine::setRelay(CompareService::Relay relay) {
    const Verifier::Pause pause(m_core->verifier);
    const std::scoped_lock lock(m_core->graphMutex);
    m_core->comparisons.setRelay(std::move(relay));
}

Answer Engine::execute(const Command& command) {
    try {
        if (command.route().needsRunning && !m_core->running) {
            throw Error(notices::engineLost(m_core->file));
        }
        if (command.route().fansOut && executeForMembers(*this, topology().groups, command)) {
            return {};
        }
        const auto lock =
            command.route().rewires() ? std::shared_lock<std::shared_mutex>() : std::shared_lock(m_core->graphMutex);
        return visitCommand<Answer>(command, [&](const auto& held) { return runHandler(held, *m_core); });
    } catch (const std::exception& exception) {
        throw Error(noticeOf(exception));
    }
}

} // namespace redoweave
