#include "engine/runtime/control/Server.h"

#include "engine/base/Error.h"
#include "engine/runtime/control/Channel.h"
#include "engine/runtime/control/ControlProtocol.h"

#include <atomic>
#include <list>

namespace redoweave::control {
namespace {

constexpr std::size_t longestRequest = 4U << 20U;
constexpr std::size_t mostConnections = 256; // Leaves the engine descriptors for its own files.

struct ConnectionThread {
    std::atomic<bool> over = false;
    std::jthread thread;
};

ControlReply answer(Client& served, std::string_view text) {
    try {
        const ControlRequest request = decodeRequest(text);
        return request ? ControlReply(served.execute(*request)) : ControlReply(served.snapshot());
    } catch (const std::exception& exception) {
        return noticeOf(exception);
    }
}

} // namespace

Server::Server(std::filesystem::path folder, Client& served)
    : m_folder(std::move(folder)), m_served(served),
      m_run(static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count())) {
    if (!m_stopping.descriptor()) {
        throwFileError(socketPathIn(m_folder));
    }
    m_listener = listenAt(socketPathIn(m_folder));
    m_acceptor = std::thread([this] { acceptAll(); });
}

Server::~Server() {
    std::error_code ignored;
    std::filesystem::remove(socketPathIn(m_folder), ignored);
    m_stopping.raise();
    m_acceptor.join();
}

void Server::acceptAll() {
    std::list<ConnectionThread> connections;
    while (waitFor(m_listener.get(), Readiness::Readable, noTimeout, &m_stopping) != WaitResult::Cancelled) {
        connections.remove_if([](const ConnectionThread& connection) { return connection.over.load(); });
        Descriptor socket = acceptFrom(m_listener);
        if (!socket) {
            // Out of descriptors, the listener stays readable: do not spin.
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        } else if (peerIsOwnerOrRoot(socket) && connections.size() < mostConnections) {
            ConnectionThread& connection = connections.emplace_back();
            try {
                connection.thread = std::jthread([this, &connection, owned = std::move(socket)]() mutable {
                    serveConnection(std::move(owned));
                    connection.over = true;
                });
            } catch (const std::system_error&) {
                connections.pop_back(); // Out of threads. The client sees a closed socket and tries again.
            }
        }
    }
    m_listener = {}; // A client that has just connected must not wait for a greeting while a slow command ends.
}

void Server::serveConnection(Descriptor socket) {
    Channel channel(std::move(socket), &m_stopping);
    try {
        for (ControlReply reply = Greeting{m_run}; channel.send(encode(reply));) {
            const auto request = channel.receive(longestRequest, noTimeout);
            if (!request) {
                return;
            }
            reply = answer(m_served, *request);
        }
    } catch (const std::exception& exception) {
        // After a damaged frame there is no telling where the next one begins.
        channel.send(encode(ControlReply(noticeOf(exception))));
    }
}

} // namespace redoweave::control
