#include "tests/support/Loopback.h"

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <stdexcept>

namespace redoweave::test {
namespace {

sockaddr_in loopback(int port) {
    return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
}

} // namespace

int freePort() {
    const Descriptor socket(::socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address = loopback(0);
    socklen_t size = sizeof address;
    auto* general = reinterpret_cast<sockaddr*>(&address);
    if (::bind(socket.get(), general, size) != 0 || ::getsockname(socket.get(), general, &size) != 0) {
        throw std::runtime_error("There is no free port");
    }
    return ntohs(address.sin_port);
}

Descriptor listenOn(int port) {
    Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const sockaddr_in address = loopback(port);
    if (::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        ::listen(socket.get(), SOMAXCONN) != 0) {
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
