#pragma once

#include "engine/features/compare/CompareCommands.h"
#include "engine/features/compare/ComparePlan.h"

namespace redoweave::comparing {

/// Delivers a command to its capture, on whichever site the capture runs. Throws Error.
using Consult = std::function<CaptureAnswer(const command::ConsultCapture&)>;

/// Sends a comparison's requests to each party's CompareWorker, polls until the replies are ready, and reassembles them
/// from their pieces. The destructor ends the workers, which releases their archives. Used by one thread.
class CompareClient {
public:
    /// `onWait` is called after each round of polling with the slowest party's progress, 0 to 1. It may throw to
    /// cancel.
    CompareClient(Consult consult, const Parties& parties, std::function<void(double)> onWait);
    ~CompareClient();
    CompareClient(const CompareClient&) = delete;
    CompareClient& operator=(const CompareClient&) = delete;

    /// Runs the requests, keyed by party, in parallel, and blocks until all are answered. Throws Error.
    template <typename Q>
    std::map<std::size_t, typename Q::Answer> ask(const std::map<std::size_t, Q>& requests) {
        std::map<std::size_t, typename Q::Answer> answers;
        for (auto& [party, reply] : askAny({requests.begin(), requests.end()})) {
            answers[party] = std::get<typename Q::Answer>(std::move(reply));
        }
        return answers;
    }

private:
    std::map<std::size_t, CompareReply> askAny(const std::map<std::size_t, CompareRequest>& requests);

    Consult m_consult;
    std::function<void(double)> m_onWait;
    std::vector<command::ConsultCapture> m_commands; ///< The last command sent to each party.
};

} // namespace redoweave::comparing
