#pragma once

#include "engine/capture/Capture.h"
#include "engine/inspect/compare/Lease.h"
#include "engine/inspect/compare/Pacer.h"
#include "engine/inspect/compare/Sorter.h"
#include "engine/model/Comparison.h"

#include <future>

namespace redoweave::comparing {

/// One capture's part in one comparison. It works on each question in a thread of its own, so that a command returns
/// soon, and keeps the last answer, so that one may be repeated. The capture must outlive it. Thread-safe.
class Witness {
public:
    /// The pacer is the capture's, for all the verifications that read it, and must outlive it too.
    Witness(Topology topology, Capture& capture, Pacer& pacer, std::uint64_t job);
    ~Witness();
    Witness(const Witness&) = delete;
    Witness& operator=(const Witness&) = delete;

    /// Until an answer is ready, its size is the thousandths of the work that are done. Throws Error.
    CaptureAnswer consult(const command::ConsultCapture& command);
    [[nodiscard]] Lease& lease() { return m_lease; }

private:
    Description answer(const Describe& question);
    Findings answer(const Scan& question);
    std::set<std::size_t> answer(const NoteInFlight& question);
    std::vector<RangeSum> answer(const SumParts& question);
    Batch answer(const FetchRows& question);

    /// The way to the sorter for the source's own LCRs, or for the lane's, which have passed the capture's rules.
    ChangeSink& wayIn(bool queued);
    void replay(Scn after, Scn through, const std::vector<std::string>& unheard);
    void borrow(Capture::Loan loan);
    Sorter& sorter();

    Topology m_topology;
    Capture& m_capture;
    Pacer& m_pacer;
    std::optional<std::uint64_t> m_backgroundPatience; ///< As in Describe.
    std::string m_node;
    std::string m_archiveUser;
    Lease m_lease;
    std::atomic<std::uint64_t> m_permille = 0;
    std::vector<ElementRules> m_rules;
    std::deque<RuleFilter> m_filters;
    std::optional<Sorter> m_sorter;

    std::mutex m_mutex;
    std::uint64_t m_step = 0;
    std::shared_future<std::string> m_answer;
};

} // namespace redoweave::comparing
