#pragma once

#include "ui/session/Monitor.h"

namespace redoweave::ui {

/// Sends commands through a Monitor, and delivers only the latest one's answer, on the GUI thread. An answer is dropped
/// after another ask(), cancel() or destruction, so a callback may capture the owner. The Monitor must outlive it.
class EngineRequest {
public:
    explicit EngineRequest(Monitor& monitor) : m_monitor(monitor) {}

    /// Calls `done` with a JobResult<AnswerOf<C>>.
    template <typename C, typename Done>
    void ask(const C& command, Done done) {
        m_token = std::make_shared<bool>();
        m_monitor.execute(
            command, [this, token = std::weak_ptr(m_token), done = std::move(done)](const JobResult<Answer>& outcome) {
                using Typed = JobResult<AnswerOf<C>>;
                if (!token.expired()) {
                    cancel();
                    done(outcome.failure ? Typed{{}, outcome.failure} : Typed{outcome.value.get<AnswerOf<C>>()});
                }
            });
    }

    void cancel() { m_token.reset(); }
    [[nodiscard]] bool isPending() const { return m_token != nullptr; }

private:
    Monitor& m_monitor;
    std::shared_ptr<bool> m_token;
};

} // namespace redoweave::ui
