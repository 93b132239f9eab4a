#include "engine/backends/postgres/source/SocketWatch.h"

#include <poll.h>
#include <sys/eventfd.h>

#include <array>

namespace redoweave::postgres {

using namespace std::chrono_literals;

SocketWatch::SocketWatch(int socket, SignalPtr wake)
    : m_socket(socket), m_wake(std::move(wake)), m_stop(::eventfd(0, EFD_CLOEXEC)), m_thread([this] { run(); }) {}

SocketWatch::~SocketWatch() {
    m_stopping = true;
    ::eventfd_write(m_stop.get(), 1);
    m_armed.raise();
    m_thread.join();
}

void SocketWatch::arm(Duration rest, bool ready) {
    m_ready = ready;
    m_rest = rest;
    m_armed.raise();
}

void SocketWatch::run() {
    while (!m_stopping) {
        const Duration rest = m_rest.exchange(Duration(-1));
        if (rest < 0s) {
            m_armed.wait(1h);
            continue;
        }
        std::this_thread::sleep_for(rest);
        std::array<pollfd, 2> watched{{{m_socket, POLLIN, 0}, {m_stop.get(), POLLIN, 0}}};
        while (!m_stopping && !m_ready && ::poll(watched.data(), watched.size(), 50) <= 0) {
        }
        m_wake->raise();
    }
}

} // namespace redoweave::postgres
