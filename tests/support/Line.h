#pragma once

#include "engine/base/Clock.h"
#include "tests/support/Loopback.h"

#include <array>
#include <atomic>
#include <thread>

namespace redoweave::test {

/// A slow or unreliable line: a port on 127.0.0.1 that passes each connection on to another port there.
class Line {
public:
    struct Quality {
        std::size_t bytesPerSecond = 100'000'000; ///< In each direction, over all connections.
        Duration delay{0};                        ///< One way.
    };

    Line(int serverPort, Quality quality);

    [[nodiscard]] std::string url() const { return "nats://127.0.0.1:" + std::to_string(m_port); }
    /// Closes the open connections, and loses what is on its way.
    void cut() { ++m_cuts; }
    /// Lets nothing more through the open connections, and tells neither end.
    void mute() { ++m_mutes; }
    /// The bytes that have gone towards the server, and from it.
    [[nodiscard]] std::uint64_t up() const { return m_passed[0]; }
    [[nodiscard]] std::uint64_t down() const { return m_passed[1]; }

private:
    struct Connection;

    void run(const std::stop_token& stop);
    /// Returns false once that direction has ended.
    bool pass(Connection& connection, std::size_t direction);

    int m_serverPort;
    Quality m_quality;
    int m_port = reservePort();
    Descriptor m_listener = listenOn(m_port);
    std::array<Steady::time_point, 2> m_busyUntil{};
    std::array<std::atomic<std::uint64_t>, 2> m_passed{};
    std::atomic<int> m_cuts = 0;
    std::atomic<int> m_mutes = 0;
    std::jthread m_thread;
};

} // namespace redoweave::test
