#pragma once

#include "engine/capture/Capture.h"
#include "engine/features/compare/ChecksumSink.h"
#include "engine/features/compare/CompareCommands.h"
#include "engine/features/compare/DerivedTable.h"
#include "engine/features/compare/Lease.h"
#include "engine/features/compare/Pacer.h"

#include <future>

namespace redoweave::comparing {

/// The capture's side of one comparison: answers a CompareClient's requests, and keeps the capture's archive for its
/// lifetime. Each request runs on a thread of its own, one at a time, so that a command returns soon. The last reply is
/// kept, so that a command may be repeated. The capture must outlive the worker. Thread-safe.
class CompareWorker {
public:
    /// `pacer` is shared by all verifications that read this capture, and must also outlive the worker. Throws
    /// Error if the job's `first` command is limited to a site that the capture does not reach.
    CompareWorker(Topology topology, Capture& capture, Pacer& pacer, const command::ConsultCapture& first);
    ~CompareWorker();

    /// Starts or polls a request. Until the reply is ready, its `size` is the progress in thousandths. Throws Error.
    CaptureAnswer consult(const command::ConsultCapture& command);
    [[nodiscard]] Lease& lease() { return m_lease; }

private:
    Description answer(const Describe& request);
    ScanResult answer(const Scan& request);
    std::set<std::size_t> answer(const NoteInFlight& request);
    std::vector<RangeSum> answer(const SumParts& request);
    FetchedRows answer(const FetchRows& request);

    /// Rebuilds the rule filters in front of the checksums. LCRs that are `queued` have passed the capture's rules.
    ChangeSink& filterChain(bool queued);
    void replay(Scn after, Scn through, const std::vector<std::string>& untrackedNodes);
    void borrow(Capture::ReadRequest readRequest);
    ChecksumSink& checksums();
    /// What the rules make of a table on each of m_routes.
    [[nodiscard]] std::vector<DerivedTable> derivedFrom(const TableShape& table) const;
    [[nodiscard]] bool mayTestRange(const std::string& table, const KeyRange& range) const;

    Topology m_topology;
    Capture& m_capture;
    Pacer& m_pacer;
    std::optional<std::uint64_t> m_backgroundPatience; ///< As in Describe.
    std::string m_node;
    std::optional<std::string> m_limitedTo; ///< As in command::ConsultCapture.
    std::vector<Route> m_routes;            ///< Those of the capture that the job may follow.
    std::vector<OriginTable> m_described;
    std::string m_archiveUser;
    Lease m_lease;
    std::atomic<std::uint64_t> m_permille = 0;
    std::vector<ElementRules> m_rules;
    std::deque<RuleFilter> m_filters;
    std::optional<ChecksumSink> m_checksums;

    std::mutex m_mutex;
    std::uint64_t m_step = 0;
    std::shared_future<std::string> m_answer;
};

} // namespace redoweave::comparing
