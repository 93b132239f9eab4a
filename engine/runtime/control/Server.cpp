#include "engine/runtime/control/Server.h"

#include "engine/base/Error.h"
#include "engine/runtime/control/ControlProtocol.h"
#include "engine/runtime/control/Socket.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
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

bool isOwner(const Descriptor& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == ::geteuid() || peer.uid == 0);
}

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
      m_run(static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count())),
      m_stopping(::eventfd(0, EFD_CLOEXEC)) {
    if (!m_stopping) {
        throwFileError(socketPathIn(m_folder));
    }
    m_listener = listenIn(m_folder);
    m_acceptor = std::thread([this] { acceptAll(); });
}

Server::~Server() {
    ::unlink(socketPathIn(m_folder).c_str());
    ::eventfd_write(m_stopping.get(), 1);
    m_acceptor.join();
}

void Server::acceptAll() {
    std::list<ConnectionThread> connections;
    std::array<pollfd, 2> watched{{{m_listener.get(), POLLIN, 0}, {m_stopping.get(), POLLIN, 0}}};
    while (::poll(watched.data(), watched.size(), -1) <= 0 || watched[1].revents == 0) {
        connections.remove_if([](const ConnectionThread& connection) { return connection.over.load(); });
        Descriptor socket(::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
        if (!socket) {
            ::poll(&watched[1], 1, 20); // Out of descriptors, the listener stays readable: do not spin.
        } else if (isOwner(socket) && connections.size() < mostConnections) {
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
    Channel channel(std::move(socket), m_stopping.get());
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
