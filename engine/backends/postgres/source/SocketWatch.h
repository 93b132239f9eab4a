#pragma once

#include "engine/base/Signal.h"
#include "engine/platform/Poll.h"

#include <atomic>
#include <thread>

namespace redoweave::postgres {

/// Polls a socket on a thread of its own, and raises a signal when the socket is readable, once for each arm(). The
/// socket must outlive it. The destructor joins the thread.
class SocketWatch {
public:
    SocketWatch(int socket, SignalPtr wake);
    ~SocketWatch();
    SocketWatch(const SocketWatch&) = delete;
    SocketWatch& operator=(const SocketWatch&) = delete;

    /// Starts watching once `rest` is over. With `ready`, the signal is then raised whatever the socket has.
    void arm(Duration rest, bool ready);

private:
    void run();

    int m_socket;
    SignalPtr m_wake;
    Signal m_armed;
    CancelFlag m_stop;
    std::atomic<Duration> m_rest{Duration(-1)}; ///< Negative while it is not armed.
    std::atomic<bool> m_ready = false;
    std::atomic<bool> m_stopping = false;
    std::thread m_thread;
};

} // namespace redoweave::postgres
