#include "engine/features/compare/CompareJob.h"

#include "engine/features/compare/Assessing.h"
#include "engine/features/compare/Repair.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

/// Holds an apply, so that it applies nothing, for this object's lifetime.
class ApplyHold {
public:
    explicit ApplyHold(Apply& apply) : m_apply(apply) { m_apply.setHeld(true); }
    ~ApplyHold() { m_apply.setHeld(false); }
    ApplyHold(const ApplyHold&) = delete;
    ApplyHold& operator=(const ApplyHold&) = delete;

private:
    Apply& m_apply;
};

bool isOrigin(const Parties& parties, const StreamInfo& stream) {
    return std::ranges::any_of(parties.all,
                               [&](const Party& party) { return party.route && party.capture == stream.capture; });
}

/// The origins' positions and queued errors at the target. Any change applied from an origin alters the result.
std::pair<std::map<StreamId, Position>, std::set<std::uint64_t>> appliedMarksOf(const ApplyState& applyState,
                                                                                const Parties& parties) {
    std::pair<std::map<StreamId, Position>, std::set<std::uint64_t>> marks;
    for (const Progress& progress : applyState.progress) {
        if (isOrigin(parties, progress.stream)) {
            marks.first[progress.stream.id] = progress.position;
        }
    }
    for (const ErrorEntry& error : applyState.errors) {
        if (isOrigin(parties, error.stream)) {
            marks.second.insert(error.number);
        }
    }
    return marks;
}

} // namespace

CompareJob::CompareJob(Topology topology, Apply& apply, Verifier& verifier, command::Compare request, Consult consult)
    : m_topology(std::move(topology)), m_spec(*named(m_topology.applies, apply.name())), m_apply(apply),
      m_verifier(verifier), m_request(std::move(request)), m_consult(std::move(consult)),
      m_end(std::async(std::launch::async, [this] { run(); })) {}

CompareJob::~CompareJob() {
    m_lease.revoke();
    m_end.wait();
}

bool CompareJob::isRepairing(const Apply& apply) const {
    return m_request.repairs() && &apply == &m_apply && m_end.wait_for(0s) != std::future_status::ready;
}

ComparisonReport CompareJob::read(std::uint64_t from) {
    const std::scoped_lock lock(m_readMutex);
    m_lease.renew();
    if (m_end.wait_for(100ms) != std::future_status::ready) {
        return {m_phase, m_fraction};
    }
    m_end.get();
    ComparisonReport report = m_report;
    if (from > 0) {
        report.notices.clear();
    }
    if (m_differences) {
        report.differences = m_differences->page(from);
    }
    return report;
}

void CompareJob::enter(Phase phase) {
    m_fraction = 0;
    m_phase = phase;
}

void CompareJob::run() {
    const Verifier::Pause pause(m_verifier); // A slice from before a repair must not be recorded after it.
    const Parties parties(m_topology, m_spec);
    CompareClient client(m_consult, parties, [this](double fraction) {
        m_lease.check();
        // Only a scan reports useful progress. The short requests around it must not run the bar to its end.
        m_fraction = fraction < 1 ? std::max(m_fraction.load(), fraction) : m_fraction.load();
    });
    const ComparePass::Context context{m_topology,       m_spec, parties,
                                       m_request.tables, client, [this] { m_lease.check(); }};
    ComparePass::Suspects suspects;
    {
        const ComparePass first(context, nullptr);
        suspects = first.suspects();
        for (std::size_t tableIndex = 0; const TablePlan& planned : first.plan().tablePlans) {
            m_rows[{planned.name, planned.origin}] = first.rowsIn(tableIndex++);
        }
        assessSums(first, suspects, m_assessments);
        appendAllOnce(m_report.notices, first.plan().notices);
    }
    if (!suspects.empty()) {
        runSecondPass(context, suspects);
    } else if (!m_request.repairOnly.empty()) {
        note(notices::repairOutdated());
    }
    std::set<std::string> tables;
    for (const auto& [name, rows] : m_rows) {
        tables.insert(name.first);
        m_report.rows += rows;
    }
    m_report.tables = tables.size();
    m_verifier.record(m_spec.name, m_assessments, m_request.tables.empty());
}

void CompareJob::runSecondPass(const ComparePass::Context& context, const ComparePass::Suspects& suspects) {
    enter(Phase::Narrowing);
    std::optional<ApplyHold> hold;
    if (m_request.repairs()) {
        hold.emplace(m_apply);
    }
    std::optional<ComparePass> pass(std::in_place, context, &suspects);
    m_report.unsettled = pass->descend(m_differences.emplace(pass->plan().tablePlans));
    m_differences->sort();
    m_report.total = m_differences->count();
    assessRows(*pass, suspects, *m_differences, m_assessments);

    std::erase_if(m_rows, [&](const auto& entry) { return suspects.contains(entry.first); });
    appendAllOnce(m_report.notices, pass->plan().notices);
    std::vector<std::string> definitions;
    for (std::size_t tableIndex = 0; tableIndex < pass->plan().tablePlans.size(); ++tableIndex) {
        const TablePlan& planned = pass->plan().tablePlans[tableIndex];
        const std::string& table = planned.name;
        const bool compared = !pass->isUnsettled(tableIndex) && !planned.mismatch;
        definitions.push_back(compared ? pass->definitionsOf(tableIndex) : "");
        if (!compared) {
            note(pass->isUnsettled(tableIndex) ? notices::comparedUnsettled(table) : *planned.mismatch);
            continue;
        }
        m_rows[{table, planned.origin}] = pass->rowsIn(tableIndex);
        appendAllOnce(m_report.notices, pass->shapeFaultsOf(tableIndex));
        if (planned.originError && (planned.table.absent || m_differences->countIn(tableIndex) > 0)) {
            note(*planned.originError);
        }
        if (planned.table.absent && !m_request.repairs()) {
            note(notices::comparedTableAbsent(table));
        }
    }
    const ApplyState applyState = pass->applyState();
    pass.reset(); // The pass's read transaction could block a repair.
    if (m_report.total > 0 && !appliedMarksOf(applyState, context.parties).second.empty()) {
        note(notices::comparedWithErrors());
    }
    if (m_request.repairs()) {
        repair(context.parties, applyState, definitions);
    }
}

void CompareJob::repair(const Parties& parties, const ApplyState& applyState,
                        const std::vector<std::string>& definitions) {
    enter(Phase::Repairing);
    const bool alone = !m_request.repairOnly.empty();
    if (alone && !m_differences->narrowTo(m_request.repairOnly)) {
        note(notices::repairOutdated());
        return;
    }
    ApplySpec exact = m_spec;
    exact.conflicts.clear();
    exact.allowDuplicateRows = true;
    // A node that forwards by apply passes a repair on as it does all that it applies, but to none of its origins.
    TransactionHeader provenance;
    for (const Party& party : parties.all) {
        if (party.route && named(m_topology.nodes, m_spec.node)->forward == Forward::Apply) {
            const std::vector<std::string> nodes = nodesOn(m_topology, *party.route);
            provenance.path.insert(provenance.path.end(), nodes.begin(), nodes.end() - 1);
        }
    }
    std::set<std::string> mended;
    std::set<std::string> left;
    m_apply.writeDirectly(targetOf(m_topology, exact), exact, [&](TargetSession& target) {
        if (appliedMarksOf(target.applyState(), parties) != appliedMarksOf(applyState, parties)) {
            throw Error(notices::repairOvertaken());
        }
        for (std::size_t tableIndex = 0; tableIndex < definitions.size(); ++tableIndex) {
            const TablePlan& planned = m_differences->tablePlans()[tableIndex];
            if (planned.originError || planned.mismatch) {
                left.insert(planned.name);
            }
            if (planned.originError ||
                (m_differences->countIn(tableIndex) == 0 && (alone || definitions[tableIndex].empty()))) {
                continue;
            }
            const Repair::Outcome outcome = Repair::run({target, *m_differences, planned.stream, provenance,
                                                         definitions[tableIndex], [this] { m_lease.check(); }},
                                                        tableIndex);
            m_report.repaired += outcome.repaired;
            m_fraction = static_cast<double>(tableIndex + 1) / static_cast<double>(definitions.size());
            (outcome.refusal || (alone && m_report.total > 1) ? left : mended).insert(planned.name);
            if (outcome.refusal) {
                note(notices::repairRefused(planned.name));
                note(*outcome.refusal);
            }
        }
    });
    // The counts of a table that is mended in part stand until the verifier's recheck.
    for (const std::string& table : mended) {
        if (Assessment& assessment = m_assessments[table]; !left.contains(table)) {
            RowCounts& counts = assessment.counts;
            counts = {.rows = counts.rows + counts.missing - counts.extra, .unsettled = counts.unsettled};
            assessment.wrong = {};
            assessment.compared = true;
            std::erase(assessment.faults, notices::comparedTableAbsent(table));
        }
    }
}

} // namespace redoweave::comparing
