#include "engine/platform/Socket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>

namespace redoweave {
namespace {

/// A socket address, which holds about 100 bytes. A longer path is reached through an open descriptor of its folder.
class SocketAddress {
public:
    explicit SocketAddress(const std::filesystem::path& file) {
        std::string path = file;
        if (path.size() >= sizeof m_address.sun_path) {
            m_folder = Descriptor(::open(file.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
            path = "/proc/self/fd/" + std::to_string(m_folder.get()) + "/" + file.filename().string();
        }
        m_address.sun_family = AF_UNIX;
        path.copy(m_address.sun_path, sizeof m_address.sun_path - 1);
    }

    [[nodiscard]] const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&m_address); }

private:
    Descriptor m_folder;
    sockaddr_un m_address{};
};

Descriptor newSocket(const std::filesystem::path& path) {
    Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    throwFileErrorIf(!socket, path);
    return socket;
}

Transfer failureOf(WaitResult waited) {
    return waited == WaitResult::TimedOut ? Transfer::TimedOut : Transfer::Closed;
}

} // namespace

Descriptor listenAt(const std::filesystem::path& path) {
    const SocketAddress address(path);
    Descriptor socket = newSocket(path);
    ::unlink(path.c_str());
    // Nobody can connect before listen(), so the permissions are narrowed in time.
    throwFileErrorIf(::bind(socket.get(), address.get(), sizeof(sockaddr_un)) != 0 ||
                         ::chmod(path.c_str(), 0600) != 0 || ::listen(socket.get(), SOMAXCONN) != 0,
                     path);
    return socket;
}

Descriptor connectTo(const std::filesystem::path& path) {
    const SocketAddress address(path);
    Descriptor socket = newSocket(path);
    if (::connect(socket.get(), address.get(), sizeof(sockaddr_un)) == 0) {
        return socket;
    }
    throwFileErrorIf(errno != ENOENT && errno != ECONNREFUSED && errno != ENOTDIR, path);
    return {};
}

Descriptor acceptFrom(const Descriptor& listener) {
    return Descriptor(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
}

bool peerIsOwnerOrRoot(const Descriptor& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           (peer.uid == ::geteuid() || peer.uid == 0);
}

Transfer sendAll(const Descriptor& socket, std::string_view bytes, Duration patience, const CancelFlag* cancel) {
    while (!bytes.empty()) {
        // Sending comes before waiting, so that a server which is stopping still answers the command that it ran.
        const ssize_t sent = ::send(socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(sent));
        } else if (errno != EAGAIN && errno != EINTR) {
            return Transfer::Closed;
        } else if (const WaitResult waited = waitFor(socket.get(), Readiness::Writable, patience, cancel);
                   waited != WaitResult::Ready) {
            return failureOf(waited);
        }
    }
    return Transfer::Done;
}

Transfer receiveAll(const Descriptor& socket, std::span<char> into, Duration firstWait, Duration patience,
                    const CancelFlag* cancel) {
    for (Duration wait = firstWait; !into.empty(); wait = patience) {
        if (const WaitResult waited = waitFor(socket.get(), Readiness::Readable, wait, cancel);
            waited != WaitResult::Ready) {
            return failureOf(waited);
        }
        const ssize_t got = ::recv(socket.get(), into.data(), into.size(), MSG_DONTWAIT);
        if (got > 0) {
            into = into.subspan(static_cast<std::size_t>(got));
        } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
            return Transfer::Closed;
        }
    }
    return Transfer::Done;
}

void allowRebinding(int socket) {
    const int on = 1;
    ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
}

} // namespace redoweave
