#pragma once

#include "engine/apply/Apply.h"
#include "engine/features/compare/ComparePass.h"
#include "engine/features/compare/Lease.h"
#include "engine/features/compare/Verifier.h"

#include <future>

namespace redoweave::comparing {

/// Runs one user-requested comparison of an apply's target, with its optional repair, on a thread of its own. The apply
/// and the verifier must outlive it. Thread-safe. The destructor cancels the work and waits for it.
///
/// The first pass only computes checksums. If some ranges differ, a second pass keeps their rows and narrows them down.
/// For a repair, the apply is held from before the second pass until the repair commits. The rows are thus set to what
/// they should be at the apply's progress, and every change still in flight fits them.
class CompareJob {
public:
    CompareJob(Topology topology, Apply& apply, Verifier& verifier, command::Compare request, Consult consult);
    ~CompareJob();

    /// Renews the lease and waits up to 100 ms for the end. Returns the progress or, once done, the report with the
    /// differences from number `from` on. Rethrows the Error that ended the job, if any.
    ComparisonReport read(std::uint64_t from);
    [[nodiscard]] bool isRepairing(const Apply& apply) const;
    [[nodiscard]] Lease& lease() { return m_lease; }

private:
    using Phase = ComparisonReport::Phase;

    void run();
    void runSecondPass(const ComparePass::Context& context, const ComparePass::Suspects& suspects);
    void repair(const Parties& parties, const ApplyState& applyState, const std::vector<std::string>& definitions);
    void enter(Phase phase);
    void note(const Notice& notice) { appendOnce(m_report.notices, notice); }

    Topology m_topology;
    const ApplySpec& m_spec;
    Apply& m_apply;
    Verifier& m_verifier;
    command::Compare m_request;
    Consult m_consult;
    Lease m_lease;
    std::atomic<Phase> m_phase = Phase::Hashing;
    std::atomic<double> m_fraction = 0;

    // Only the job's thread touches the report and the three members after it, until m_end is ready.
    ComparisonReport m_report{Phase::Done, 1};
    /// The target's row counts, by table and origin.
    std::map<std::pair<std::string, std::string>, std::uint64_t> m_rows;
    std::optional<DifferenceStore> m_differences;
    Assessments m_assessments;

    std::mutex m_readMutex;
    std::shared_future<void> m_end;
};

} // namespace redoweave::comparing
