#include "engine/spi/ReceiveThread.h"

namespace redoweave {

ReceiveThread::ReceiveThread(Receive receive, SignalPtr signal)
    : m_receive(std::move(receive)), m_signal(std::move(signal)),
      m_thread([this](const std::stop_token& stop) { run(stop); }) {}

std::optional<Delivery> ReceiveThread::take() {
    const std::scoped_lock lock(m_mutex);
    if (m_waiting.empty()) {
        if (m_failure) {
            std::rethrow_exception(m_failure);
        }
        return std::nullopt;
    }
    Delivery delivery = std::move(m_waiting.front());
    m_waiting.pop_front();
    m_room.notify_one();
    return delivery;
}

void ReceiveThread::run(const std::stop_token& stop) {
    constexpr std::size_t mostWaiting = 8;
    for (std::unique_lock lock(m_mutex); !stop.stop_requested() && !m_failure;) {
        lock.unlock();
        std::optional<Delivery> delivery;
        std::exception_ptr failure;
        try {
            delivery = m_receive();
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
        lock.lock();
        m_failure = failure;
        if (delivery) {
            m_waiting.push_back(std::move(*delivery));
        }
        if (!m_waiting.empty() || m_failure) {
            m_signal->raise();
        }
        m_room.wait(lock, stop, [this] { return m_waiting.size() < mostWaiting; });
    }
}

} // namespace redoweave
