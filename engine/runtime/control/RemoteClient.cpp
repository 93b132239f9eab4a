#include "engine/base/Error.h"
#include "engine/base/notices/Control.h"
#include "engine/runtime/Session.h"
#include "engine/runtime/control/Channel.h"
#include "engine/runtime/control/ControlProtocol.h"
#include "engine/topology/StateFolder.h"

#include <mutex>

// The client's end of the control socket, behind attachToEngine().
namespace redoweave {
namespace {

using namespace control;

constexpr std::size_t longestReply = 2000U << 20U; // A page of the log holds at least one row, however large.

/// The next reply, which must be a T; nothing where the engine has closed the connection.
template <typename T>
std::optional<T> receive(Channel& channel, std::chrono::milliseconds wait, const std::filesystem::path& file) {
    const auto text = channel.receive(longestReply, wait);
    if (!text) {
        return channel.timedOut() ? throw Error(notices::engineSilent(file)) : std::nullopt;
    }
    ControlReply reply = decodeReply(*text);
    if (T* wanted = std::get_if<T>(&reply)) {
        return std::move(*wanted);
    }
    const Notice* failure = std::get_if<Notice>(&reply);
    throw Error(failure != nullptr ? *failure : notices::controlDamaged());
}

struct GreetedChannel {
    Channel channel;
    std::uint64_t run = 0;
};

std::optional<GreetedChannel> connect(const std::filesystem::path& file) {
    Descriptor socket = connectTo(socketPathIn(stateFolderOf(file)));
    if (!socket) {
        return std::nullopt;
    }
    Channel channel(std::move(socket));
    const auto greeting = receive<Greeting>(channel, ioTimeout, file);
    return greeting ? std::optional(GreetedChannel{std::move(channel), greeting->run}) : std::nullopt;
}

/// Each call in progress has a connection of its own, so a slow command does not hold up another thread's snapshot.
class RemoteClient final : public Client {
public:
    RemoteClient(std::filesystem::path file, GreetedChannel first) : m_file(std::move(file)), m_run(first.run) {
        m_idle.push_back(std::move(first.channel));
    }

    Snapshot snapshot() override { return call<Snapshot>(std::nullopt, ioTimeout); }

    Answer execute(const Command& command) override {
        const std::optional<std::chrono::milliseconds> timeout = command.route().timeout;
        return call<Answer>(command, timeout.value_or(noTimeout));
    }

private:
    /// A call that throws drops its connection, so a late reply cannot be taken for the next call's.
    template <typename T>
    T call(const ControlRequest& request, std::chrono::milliseconds wait) {
        Channel channel = takeChannel();
        std::optional<T> reply = channel.send(encode(request)) ? receive<T>(channel, wait, m_file) : std::nullopt;
        if (!reply) {
            throw Error(notices::engineLost(m_file));
        }
        const std::lock_guard lock(m_mutex);
        m_idle.push_back(std::move(channel));
        return std::move(*reply);
    }

    Channel takeChannel() {
        if (const std::lock_guard lock(m_mutex); !m_idle.empty()) {
            Channel channel = std::move(m_idle.back());
            m_idle.pop_back();
            return channel;
        }
        auto connection = connect(m_file);
        if (!connection || connection->run != m_run) {
            throw Error(notices::engineLost(m_file));
        }
        return std::move(connection->channel);
    }

    std::filesystem::path m_file;
    std::uint64_t m_run;
    std::mutex m_mutex;
    std::vector<Channel> m_idle;
};

} // namespace

std::unique_ptr<Client> attachToEngine(const std::filesystem::path& topologyFile) {
    auto connection = connect(topologyFile);
    return connection ? std::make_unique<RemoteClient>(topologyFile, std::move(*connection)) : nullptr;
}

} // namespace redoweave
