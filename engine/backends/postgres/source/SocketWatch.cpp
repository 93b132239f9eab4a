#include "engine/backends/postgres/source/SocketWatch.h"

namespace redoweave::postgres {

SocketWatch::SocketWatch(int socket, SignalPtr wake)
    : m_socket(socket), m_wake(std::move(wake)), m_thread([this] { run(); }) {}

SocketWatch::~SocketWatch() {
    m_stopping = true;
    m_stop.raise();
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
        while (!m_stopping && !m_ready &&
               waitFor(m_socket, Readiness::Readable, 50ms, &m_stop) == WaitResult::TimedOut) {
        }
        m_wake->raise();
    }
}

} // namespace redoweave::postgres
