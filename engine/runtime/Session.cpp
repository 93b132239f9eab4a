// Two locks in the state folder decide who may touch the state. The kernel frees both when their holder dies.
//
// - engine.lock is taken by engines alone, without waiting. Failing to get it means that another engine is running,
//   starting or stopping; a mere command can never be mistaken for one.
// - state.lock is held by whoever has the state open: an engine for its whole life, or a command while none runs.
//
// An engine serves the control socket only while it holds both. So a command that finds neither the socket nor a free
// state.lock has met an engine on its way up or down, or another command, and tries again.

#include "engine/runtime/Session.h"

#include "engine/base/Error.h"
#include "engine/base/notices/Control.h"
#include "engine/platform/FileLock.h"
#include "engine/runtime/Engine.h"
#include "engine/runtime/commands/NameTranslator.h"
#include "engine/runtime/control/Server.h"
#include "engine/runtime/fleet/FleetClient.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/runtime/wiring/Stranding.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StateFolder.h"

#include <mutex>

namespace redoweave {
namespace {

constexpr const char* engineLock = "engine.lock";
constexpr const char* stateLock = "state.lock";

/// The locked file, or nothing where another holds it.
std::optional<File> lockIn(const std::filesystem::path& folder, const char* name) {
    createPrivateFolder(folder);
    // The folder holds users' rows, and a service manager or a restore may have left it open to others.
    constexpr auto others = std::filesystem::perms::group_all | std::filesystem::perms::others_all;
    if (std::error_code notOurs;
        (std::filesystem::status(folder, notOurs).permissions() & others) != std::filesystem::perms::none) {
        std::filesystem::permissions(folder, others, std::filesystem::perm_options::remove, notOurs);
    }
    File file(folder / name, File::Mode::Create);
    return tryLockFile(file) ? std::optional(std::move(file)) : std::nullopt;
}

/// An engine with its locks. Members are destroyed in reverse: the socket, the engine, and only then the locks.
class HostedEngine final : public Client {
public:
    HostedEngine(const Topology& topology, std::optional<File> asEngine, std::optional<File> state,
                 const Hosting& hosting = {})
        : m_scope(hosting.scope), m_engineLock(std::move(asEngine)), m_stateLock(std::move(state)),
          m_site(hosting.site.empty() ? storedSite(topology) : hosting.site),
          m_engine(topology, m_engineLock ? Engine::Mode::Run : Engine::Mode::Stopped, Clock::system(), m_site) {
        if (!m_site.empty()) {
            m_fleet.emplace(m_engine, FleetClient::Options{m_site, m_engineLock.has_value(), hosting.acceptsDeploy});
        }
        m_served.emplace(m_fleet ? static_cast<Client&>(*m_fleet) : m_engine, m_engine);
        if (m_engineLock) {
            m_server.emplace(stateFolderOf(topology.file), *m_served);
        }
    }

    Snapshot snapshot() override {
        return m_scope == SnapshotScope::OwnSite ? NameTranslator(m_engine, m_engine).snapshot() : m_served->snapshot();
    }
    Answer execute(const Command& command) override { return m_served->execute(command); }

private:
    SnapshotScope m_scope;
    std::optional<File> m_engineLock;
    std::optional<File> m_stateLock;
    std::string m_site;
    Engine m_engine;
    std::optional<FleetClient> m_fleet;
    std::optional<NameTranslator> m_served;
    std::optional<control::Server> m_server;
};

/// Sends each call to the running engine, or else to the stored state, and so outlasts an engine's start or stop.
class ReconnectingClient final : public Client {
public:
    explicit ReconnectingClient(Topology topology)
        : m_topology(std::move(topology)), m_folder(stateFolderOf(m_topology.file)) {
        if (hasState()) {
            m_client = reach();
        }
    }

    Snapshot snapshot() override {
        return call(Effect::Reads, [](Client& client) { return client.snapshot(); });
    }

    Answer execute(const Command& command) override {
        if (command.route().boundToRun) {
            const std::lock_guard lock(m_mutex);
            if (m_client) {
                return m_client->execute(command);
            }
        }
        return call(command.route().effect, [&](Client& client) { return client.execute(command); });
    }

private:
    template <typename Work>
    std::invoke_result_t<Work, Client&> call(Effect effect, const Work& work) {
        const std::lock_guard lock(m_mutex);
        if (!m_client && effect == Effect::Reads && !hasState()) {
            // Locking would create the folder. Without the lock, the result holds only if the folder is still absent.
            try {
                Engine engine(m_topology, Engine::Mode::Stopped);
                NameTranslator stateless(engine, engine);
                if (auto result = work(stateless); !hasState()) {
                    return result;
                }
            } catch (const Error&) {
                if (!hasState()) {
                    throw;
                }
            }
        }
        for (;; m_client.reset()) {
            m_client = m_client ? std::move(m_client) : reach();
            try {
                return work(*m_client);
            } catch (const Error& error) {
                // Only a killed engine can have run a command without answering, and each is safe to repeat. From the
                // stored state, the same notice is its refusal of a command that needs a running engine.
                if (!notices::engineLost.matches(error.notice()) ||
                    dynamic_cast<HostedEngine*>(m_client.get()) != nullptr) {
                    throw;
                }
            }
        }
    }

    [[nodiscard]] bool hasState() const {
        std::error_code ignored;
        return std::filesystem::exists(m_folder, ignored);
    }

    [[nodiscard]] std::unique_ptr<Client> reach() const {
        const auto deadline = Steady::now() + 2min;
        for (; Steady::now() < deadline; std::this_thread::sleep_for(5ms)) {
            if (auto engine = attachToEngine(m_topology.file)) {
                return engine;
            }
            if (auto state = lockIn(m_folder, stateLock)) {
                return std::make_unique<HostedEngine>(m_topology, std::nullopt, std::move(state));
            }
        }
        throw Error(notices::engineSilent(m_topology.file));
    }

    Topology m_topology;
    std::filesystem::path m_folder;
    std::mutex m_mutex;
    std::unique_ptr<Client> m_client;
};

} // namespace

std::unique_ptr<Client> hostEngine(const Topology& topology, const Hosting& hosting) {
    const std::filesystem::path folder = stateFolderOf(topology.file);
    std::optional<File> asEngine = lockIn(folder, engineLock);
    if (!asEngine) {
        throw Error(notices::engineRunning(topology.file));
    }
    std::error_code ignored; // A folder restored from an archive may have come back open to others.
    std::filesystem::permissions(folder, std::filesystem::perms::owner_all, ignored);
    // Polls, since the thread sanitizer holds a signal back for as long as flock() blocks.
    std::optional<File> state;
    while (!(state = lockIn(folder, stateLock))) {
        std::this_thread::sleep_for(1ms);
    }
    if (const std::optional<Topology> last = RunningTopology().of(topology.file);
        last && !hosting.discard && removesAnything(asStored(*last), asStored(topology))) {
        Engine(*last, Engine::Mode::Stopped, Clock::system(), storedSite(*last)).refuseToStrand(topology);
    }
    return std::make_unique<HostedEngine>(topology, std::move(asEngine), std::move(state), hosting);
}

std::unique_ptr<Client> requireEngine(const std::filesystem::path& topologyFile) {
    std::unique_ptr<Client> engine = attachToEngine(topologyFile);
    return engine ? std::move(engine) : throw Error(notices::engineLost(topologyFile));
}

std::unique_ptr<Client> attachOrOpenState(const Topology& topology) {
    return std::make_unique<ReconnectingClient>(topology);
}

} // namespace redoweave
