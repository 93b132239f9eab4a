#pragma once

#include "engine/inspect/compare/Plan.h"
#include "engine/model/Comparison.h"

namespace redoweave::comparing {

/// Carries a command to its capture, on whichever site that is. Throws Error.
using Consult = std::function<CaptureAnswer(const command::ConsultCapture&)>;

/// Puts a comparison's questions to its parties, and lets them go in the end. Used by one thread.
class Hearing {
public:
    /// `onWait` is told how much of the slowest party's work is done, and may throw.
    Hearing(Consult consult, const Parties& parties, std::function<void(double)> onWait);
    ~Hearing();
    Hearing(const Hearing&) = delete;
    Hearing& operator=(const Hearing&) = delete;

    /// Has each of these parties work on its question, all at once. Throws Error.
    template <typename Q>
    std::map<std::size_t, typename Q::Answer> ask(const std::map<std::size_t, Q>& questions) {
        std::map<std::size_t, typename Q::Answer> answers;
        for (auto& [party, testimony] : askAny({questions.begin(), questions.end()})) {
            answers[party] = std::get<typename Q::Answer>(std::move(testimony));
        }
        return answers;
    }

private:
    std::map<std::size_t, Testimony> askAny(const std::map<std::size_t, Question>& questions);

    Consult m_consult;
    std::function<void(double)> m_onWait;
    std::vector<command::ConsultCapture> m_commands; ///< The last for each party.
};

} // namespace redoweave::comparing
