#pragma once

#include "engine/apply/ApplyPlan.h"
#include "engine/apply/TargetSession.h"
#include "engine/messages/FileTransfer.h"
#include "engine/model/ChunkFiller.h"
#include "engine/rules/RuleFilter.h"

#include <deque>

namespace redoweave {

/// Carries out the actions of the apply's rules on one origin's LCRs and messages: executes them, runs a handler, puts
/// them in the outbox, or saves their files. Runs in the apply's step, inside the target's transaction: for each part
/// of a transaction, call begin(), dispatch() and flush().
class Dispatcher {
public:
    enum class Pass {
        First,
        Retry, ///< From the error queue. The rules may have been mended since.
        Trial, ///< A retry that is going to be rolled back.
    };

    /// The plans must outlive it.
    Dispatcher(const ApplyPlan& apply, const OriginPlan& origin);

    /// Begins the part of a transaction that one chunk holds.
    void begin(const ChunkHeader& chunk, const TransactionHeader& transaction, Pass pass);
    /// Calls `execute` for an LCR that is to be executed as it is.
    template <typename Execute>
    std::optional<Conflict> dispatch(TargetSession& target, const Lcr& lcr, const Execute& execute) {
        return m_onlyExecutes ? execute() : route(target, lcr, execute);
    }
    void flush(TargetSession& target); ///< Ends the part, and writes its messages to the target's outboxes.

private:
    const Rule* ruleFor(const Lcr& lcr); ///< Null if the LCR is discarded.
    std::optional<Conflict> route(TargetSession& target, const Lcr& lcr,
                                  const std::function<std::optional<Conflict>()>& execute);
    std::optional<Conflict> deliver(TargetSession& target, const Message& message, const Rule& rule);
    std::optional<Conflict> handle(TargetSession& target, const Lcr& lcr, const Rule& rule);
    bool takenElsewhere(const Message& message);
    void land(const Message& part);
    void enqueue(Lcr lcr, const std::string& queue);

    const ApplyPlan& m_apply;
    const OriginPlan& m_origin;
    bool m_onlyExecutes;
    Rule m_usual; ///< For an LCR that no rule has marked.
    std::map<RuleMark, const Rule*> m_rules;
    RuleFilter m_filter;
    std::vector<std::deque<RuleFilter>> m_otherConsumers;

    Pass m_pass = Pass::First;
    bool m_inCopy = false;
    StreamId m_stream = 0;
    TransactionHeader m_transaction; ///< The header for what is enqueued, with this apply added to its path.
    std::map<std::string, ChunkFiller> m_outgoing;
    std::optional<FileReceiver> m_fileReceiver;
};

} // namespace redoweave
