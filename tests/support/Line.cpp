#include "tests/support/Line.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <deque>
#include <functional>
#include <list>

namespace redoweave::test {
namespace {

constexpr Duration tick = 2ms;

} // namespace

/// Direction 0 goes from the client to the server.
struct Line::Connection {
    std::array<Descriptor, 2> ends;
    Steady::time_point opensAt; ///< After the handshake.
    int cuts = 0;
    int mutes = 0;
    std::array<std::deque<std::pair<Steady::time_point, std::string>>, 2> onTheWay{};
};

Line::Line(int serverPort, Quality quality)
    : m_serverPort(serverPort), m_quality(quality), m_thread(std::bind_front(&Line::run, this)) {}

void Line::run(const std::stop_token& stop) {
    for (std::list<Connection> connections; !stop.stop_requested();) {
        if (pollfd listener{m_listener.get(), POLLIN, 0}; ::poll(&listener, 1, tick / 1ms) > 0) {
            connections.push_back(
                {{Descriptor(::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC)), connectTo(m_serverPort)},
                 Steady::now() + 3 * m_quality.delay,
                 m_cuts,
                 m_mutes});
            for (const int on = 1; const Descriptor& end : connections.back().ends) {
                ::setsockopt(end.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
            }
        }
        connections.remove_if([&](Connection& connection) {
            const bool flows = connection.mutes == m_mutes && Steady::now() >= connection.opensAt;
            return connection.cuts != m_cuts || (flows && !(pass(connection, 0) && pass(connection, 1)));
        });
    }
}

bool Line::pass(Connection& connection, std::size_t direction) {
    const Steady::time_point now = Steady::now();
    auto& onTheWay = connection.onTheWay.at(direction);
    Steady::time_point& busyUntil = m_busyUntil.at(direction);
    bool open = true;
    for (std::array<char, 1460> packet{}; busyUntil <= now + 2 * tick;) {
        const ssize_t size = ::recv(connection.ends.at(direction).get(), packet.data(), packet.size(), MSG_DONTWAIT);
        if (size <= 0) {
            open = size < 0 && errno == EAGAIN;
            break;
        }
        busyUntil = std::max(busyUntil, now) + size * 1'000'000'000ns / static_cast<ssize_t>(m_quality.bytesPerSecond);
        onTheWay.emplace_back(busyUntil + m_quality.delay, std::string(packet.data(), static_cast<std::size_t>(size)));
        m_passed.at(direction) += static_cast<std::uint64_t>(size);
    }
    while (!onTheWay.empty() && onTheWay.front().first <= now) {
        std::string& bytes = onTheWay.front().second;
        const ssize_t sent =
            ::send(connection.ends.at(1 - direction).get(), bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent < 0) {
            return errno == EAGAIN;
        }
        if (bytes.erase(0, static_cast<std::size_t>(sent)).empty()) {
            onTheWay.pop_front();
        }
    }
    return open || !onTheWay.empty();
}

} // namespace redoweave::test
