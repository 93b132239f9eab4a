#include "engine/inspect/compare/Job.h"

#include "engine/inspect/compare/Assessing.h"
#include "engine/inspect/compare/Repair.h"

#include <algorithm>

namespace redoweave::comparing {
namespace {

using namespace std::chrono_literals;

/// Keeps an apply still for its lifetime.
class Hold {
public:
    explicit Hold(Apply& apply) : m_apply(apply) { m_apply.setHeld(true); }
    ~Hold() { m_apply.setHeld(false); }
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;

private:
    Apply& m_apply;
};

bool isOrigin(const Parties& parties, const StreamInfo& stream) {
    return std::any_of(parties.all.begin(), parties.all.end(),
                       [&](const Party& party) { return party.route && party.capture == stream.capture; });
}

/// What tells whether any of the origins' changes has been applied since.
std::pair<std::map<StreamId, Position>, std::set<std::uint64_t>> standingOf(const Ledger& ledger,
                                                                            const Parties& parties) {
    std::pair<std::map<StreamId, Position>, std::set<std::uint64_t>> standing;
    for (const Progress& progress : ledger.progress) {
        if (isOrigin(parties, progress.stream)) {
            standing.first[progress.stream.id] = progress.position;
        }
    }
    for (const ErrorEntry& error : ledger.errors) {
        if (isOrigin(parties, error.stream)) {
            standing.second.insert(error.number);
        }
    }
    return standing;
}

} // namespace

Job::Job(Topology topology, Apply& apply, Verifier& verifier, command::Compare request, Consult consult)
    : m_topology(std::move(topology)), m_spec(*named(m_topology.applies, apply.name())), m_apply(apply),
      m_verifier(verifier), m_request(std::move(request)), m_consult(std::move(consult)),
      m_end(std::async(std::launch::async, [this] { run(); })) {}

Job::~Job() {
    m_lease.revoke();
    m_end.wait();
}

bool Job::isRepairing(const Apply& apply) const {
    return m_request.repair && &apply == &m_apply && m_end.wait_for(0s) != std::future_status::ready;
}

ComparisonReport Job::read(std::uint64_t from) {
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

void Job::enter(Phase phase) {
    m_fraction = 0;
    m_phase = phase;
}

void Job::note(const Notice& notice) {
    if (std::count(m_report.notices.begin(), m_report.notices.end(), notice) == 0) {
        m_report.notices.push_back(notice);
    }
}

void Job::run() {
    const Verifier::Pause pause(m_verifier); // A slice from before a repair must not be recorded after it.
    const Parties parties(m_topology, m_spec);
    Hearing hearing(m_consult, parties, [this](double fraction) {
        m_lease.check();
        // Only a scan takes long enough to tell, and the short questions around it must not run the bar to its end.
        m_fraction = fraction < 1 ? std::max(m_fraction.load(), fraction) : m_fraction.load();
    });
    const Pass::Context context{m_topology, m_spec, parties, m_request.tables, hearing, [this] { m_lease.check(); }};
    Pass::Suspects suspects;
    {
        const Pass first(context, nullptr);
        suspects = first.suspects();
        for (std::size_t sheet = 0; const Subject& subject : first.plan().subjects) {
            m_rows[{subject.table, subject.origin}] = first.rowsIn(sheet++);
        }
        assessSums(first, suspects, m_assessments);
        std::for_each(first.plan().notices.begin(), first.plan().notices.end(),
                      [this](const Notice& each) { note(each); });
    }
    if (!suspects.empty()) {
        lookCloser(context, suspects);
    }
    std::set<std::string> tables;
    for (const auto& [sheet, rows] : m_rows) {
        tables.insert(sheet.first);
        m_report.rows += rows;
    }
    m_report.tables = tables.size();
    m_verifier.record(m_spec.name, m_assessments, m_request.tables.empty());
}

void Job::lookCloser(const Pass::Context& context, const Pass::Suspects& suspects) {
    enter(Phase::Narrowing);
    std::optional<Hold> hold;
    if (m_request.repair) {
        hold.emplace(m_apply);
    }
    std::optional<Pass> pass(std::in_place, context, &suspects);
    m_report.unsettled = pass->descend(m_differences.emplace(pass->plan().subjects));
    m_differences->sort();
    m_report.total = m_differences->count();
    assessRows(*pass, suspects, *m_differences, m_assessments);

    std::erase_if(m_rows, [&](const auto& entry) { return suspects.contains(entry.first); });
    std::for_each(pass->plan().notices.begin(), pass->plan().notices.end(), [this](const Notice& each) { note(each); });
    std::vector<std::string> definitions;
    for (std::size_t sheet = 0; sheet < pass->plan().subjects.size(); ++sheet) {
        const Subject& subject = pass->plan().subjects[sheet];
        const std::string& table = subject.table;
        const bool compared = !pass->isUnsettled(sheet) && !subject.misfit;
        definitions.push_back(compared ? pass->definitionsOf(sheet) : "");
        if (!compared) {
            note(pass->isUnsettled(sheet) ? notices::comparedUnsettled(table) : *subject.misfit);
            continue;
        }
        m_rows[{table, subject.origin}] = pass->rowsIn(sheet);
        for (const Notice& fault : pass->shapeFaultsOf(sheet)) {
            note(fault);
        }
        if (subject.contested && (subject.sheet.absent || m_differences->countIn(sheet) > 0)) {
            note(*subject.contested);
        }
        if (subject.sheet.absent && !m_request.repair) {
            note(notices::comparedTableAbsent(table));
        }
    }
    const Ledger ledger = pass->ledger();
    pass.reset(); // Its read transaction could stand in a repair's way.
    if (m_report.total > 0 && !standingOf(ledger, context.parties).second.empty()) {
        note(notices::comparedWithErrors());
    }
    if (m_request.repair) {
        repair(context.parties, ledger, definitions);
    }
}

void Job::repair(const Parties& parties, const Ledger& ledger, const std::vector<std::string>& definitions) {
    enter(Phase::Repairing);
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
    m_apply.mend(targetOf(m_topology, exact), [&](Target& target) {
        if (standingOf(target.ledger(), parties) != standingOf(ledger, parties)) {
            throw Error(notices::repairOvertaken());
        }
        for (std::size_t sheet = 0; sheet < definitions.size(); ++sheet) {
            const Subject& subject = m_differences->subjects()[sheet];
            if (subject.contested || subject.misfit) {
                left.insert(subject.table);
            }
            if (subject.contested || (m_differences->countIn(sheet) == 0 && definitions[sheet].empty())) {
                continue;
            }
            const Repair::Outcome outcome = Repair::run(
                {target, *m_differences, subject.stream, provenance, definitions[sheet], [this] { m_lease.check(); }},
                sheet);
            m_report.repaired += outcome.repaired;
            m_fraction = static_cast<double>(sheet + 1) / static_cast<double>(definitions.size());
            (outcome.refusal ? left : mended).insert(subject.table);
            if (outcome.refusal) {
                note(notices::repairRefused(subject.table));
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
