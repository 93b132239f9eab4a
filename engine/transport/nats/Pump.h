#pragma once

#include "engine/support/Signal.h"
#include "engine/transport/nats/Connection.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace redoweave::nats {

/// Receives on a thread of its own and raises a signal, so that a stage can wait for the bus and its queue at once.
class Pump {
public:
    Pump(Receive receive, SignalPtr signal);
    ~Pump();
    Pump(const Pump&) = delete;
    Pump& operator=(const Pump&) = delete;

    /// Does not wait. Once all that came has been taken, it throws the Error that ended the receiving, if one did.
    std::optional<Delivery> take();

private:
    void run();

    Receive m_receive;
    SignalPtr m_signal;
    std::mutex m_mutex;
    std::condition_variable m_room;
    std::deque<Delivery> m_waiting;
    std::exception_ptr m_failure;
    bool m_stopping = false;
    std::thread m_thread;
};

} // namespace redoweave::nats
