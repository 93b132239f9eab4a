#pragma once

#include "engine/base/Signal.h"
#include "engine/spi/Bus.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace redoweave {

/// Calls a blocking Receive on its own thread, buffers up to 8 messages and raises a signal, so that a stage can wait
/// for the bus and its queue at once. take() is thread-safe. The destructor waits for the pending Receive.
class ReceiveThread {
public:
    ReceiveThread(Receive receive, SignalPtr signal);

    /// The next message, without waiting. Once the buffer is empty, throws the Error that ended the thread, if one did.
    std::optional<Delivery> take();

private:
    void run(const std::stop_token& stop);

    Receive m_receive;
    SignalPtr m_signal;
    std::mutex m_mutex;
    std::condition_variable_any m_room;
    std::deque<Delivery> m_waiting;
    std::exception_ptr m_failure;
    std::jthread m_thread;
};

} // namespace redoweave
