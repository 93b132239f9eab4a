#include "tests/support/Loopback.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <mutex>
#include <stdexcept>
#include <vector>

namespace redoweave::test {
namespace {

sockaddr_in loopback(int port) {
    return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
}

Descriptor bindTo(int port) {
    Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const int on = 1;
    const sockaddr_in address = loopback(port);
    if (::setsockopt(socket.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw std::runtime_error("Cannot bind to the port");
    }
    return socket;
}

} // namespace

int reservePort() {
    // Linux never picks a bound port for bind(0) or connect(). Since the holder does not listen, it lets a server
    // bind to the port by number.
    static std::mutex mutex;
    static std::vector<Descriptor> holders;
    const std::scoped_lock lock(mutex);
    sockaddr_in address{};
    socklen_t size = sizeof address;
    if (::getsockname(holders.emplace_back(bindTo(0)).get(), reinterpret_cast<sockaddr*>(&address), &size) != 0) {
        throw std::runtime_error("Cannot reserve a port");
    }
    return ntohs(address.sin_port);
}

Descriptor listenOn(int port) {
    Descriptor socket = bindTo(port);
    if (::listen(socket.get(), SOMAXCONN) != 0) {
        throw std::runtime_error("Cannot listen on the port");
    }
    return socket;
}

Descriptor connectTo(int port) {
    Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address = loopback(port);
    return ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? std::move(socket)
                                                                                                     : Descriptor();
}

std::optional<std::string> talk(int port, const std::string& request, const std::string& until) {
    const Descriptor socket = connectTo(port);
    if (!socket || ::write(socket.get(), request.data(), request.size()) < 0) {
        return std::nullopt;
    }
    std::string answer;
    std::array<char, 4096> buffer{};
    for (ssize_t got = 0; (until.empty() || answer.find(until) == std::string::npos) &&
                          (got = ::read(socket.get(), buffer.data(), buffer.size())) > 0;) {
        answer.append(buffer.data(), static_cast<std::size_t>(got));
    }
    return answer;
}

} // namespace redoweave::test
