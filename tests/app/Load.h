#pragma once

#include "tests/app/Bank.h"

#include <atomic>
#include <thread>

namespace redoweave::test {

/// Trades at the source, and audits the target between transfers, until it is destroyed or meets a fault.
class Load {
public:
    Load(Bank& bank, const std::filesystem::path& target)
        : m_target(target, sql::Open::ReadWrite),
          m_thread([this, &bank](const std::stop_token& stop) { run(bank, stop); }) {}

    /// Returns what went wrong.
    QString finish() {
        m_thread.request_stop();
        m_thread.join();
        return m_fault;
    }

    [[nodiscard]] std::int64_t arrived() const { return m_arrived; }
    [[nodiscard]] bool failed() const { return m_failed; }

private:
    void run(Bank& bank, const std::stop_token& stop) {
        try {
            while (!stop.stop_requested() && m_fault.isEmpty()) {
                for (int i = 0; i < 5; ++i) {
                    bank.transfer();
                    std::this_thread::sleep_for(
                        std::chrono::microseconds(500)); // The pace of the load, not a wait for anything.
                }
                const std::int64_t shown = Bank::audit(m_target);
                m_fault = shown < m_arrived
                              ? QString("The target went from %1 transfers to %2").arg(m_arrived).arg(shown)
                              : "";
                m_arrived = shown;
            }
        } catch (const Error& error) {
            m_fault = error.what();
        }
        m_failed = true;
    }

    sql::Database m_target;
    std::atomic<std::int64_t> m_arrived = 0;
    std::atomic<bool> m_failed = false;
    QString m_fault;
    std::jthread m_thread;
};

} // namespace redoweave::test
