#pragma once

#include "engine/apply/Apply.h"
#include "engine/inspect/compare/Lease.h"
#include "engine/inspect/compare/Pass.h"
#include "engine/inspect/compare/Verifier.h"

#include <future>

namespace redoweave::comparing {

/// One comparison of an apply's target, in a thread of its own. The apply and the verifier must outlive it.
/// Thread-safe.
///
/// A first pass only sums. Where that finds unequal ranges, a second one keeps their rows and descends. For a repair,
/// the apply stands still from before that pass until the repair is committed: the rows are then set to what they
/// should be at its progress, and every change that is still on its way fits them.
class Job {
public:
    Job(Topology topology, Apply& apply, Verifier& verifier, command::Compare request, Consult consult);
    ~Job();
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;

    /// Waits a moment for the end. Throws the Error that ended it, if one did.
    ComparisonReport read(std::uint64_t from);
    [[nodiscard]] bool isRepairing(const Apply& apply) const;
    [[nodiscard]] Lease& lease() { return m_lease; }

private:
    using Phase = ComparisonReport::Phase;

    void run();
    void lookCloser(const Pass::Context& context, const Pass::Suspects& suspects);
    void repair(const Parties& parties, const Ledger& ledger, const std::vector<std::string>& definitions);
    void enter(Phase phase);
    void note(const Notice& notice);

    Topology m_topology;
    const ApplySpec& m_spec;
    Apply& m_apply;
    Verifier& m_verifier;
    command::Compare m_request;
    Consult m_consult;
    Lease m_lease;
    std::atomic<Phase> m_phase = Phase::Hashing;
    std::atomic<double> m_fraction = 0;

    // The thread's until it has ended.
    ComparisonReport m_report{Phase::Done, 1};
    std::map<std::pair<std::string, std::string>, std::uint64_t> m_rows; ///< Of each sheet that is compared.
    std::optional<Differences> m_differences;
    Assessments m_assessments;

    std::mutex m_readMutex;
    std::shared_future<void> m_end;
};

} // namespace redoweave::comparing
