#include "ui/session/Checker.h"

#include "engine/check/Check.h"
#include "engine/topology/Sites.h"
#include "ui/document/Edits.h"

namespace redoweave::ui {
namespace {

Problems structureOf(const Topology& topology) {
    return topology.nodes.empty() ? Problems() : checkStructure(topology);
}

/// A refusal is not tried again unasked, since a server may count wrong passwords.
bool isOutOfReach(const Problem& problem) {
    return problem.notice.code == "server_unreachable" || problem.notice.code == "server_silent";
}

} // namespace

Checker::Checker() {
    m_retry.setSingleShot(true);
    m_retry.setInterval(5000);
    connect(&m_retry, &QTimer::timeout, this, &Checker::recheck);
    m_delay.setSingleShot(true);
    m_delay.setInterval(50);
    connect(&m_delay, &QTimer::timeout, this, [this] {
        // A server that does not answer makes a round slow, so those that are outdated by their turn are left out.
        const int round = m_round;
        m_worker.post(
            [this, round, topology = m_topology] { return round == m_round ? examine(topology) : Findings(); },
            [this, round](const Outcome<Findings>& outcome) {
                if (round == m_round) {
                    m_finished = round;
                    m_findings = outcome.value;
                    if (outcome.failure) {
                        m_findings.problems.push_back({Severity::Error, *outcome.failure});
                    } else {
                        m_structure = m_findings.structure;
                    }
                    if (std::any_of(m_findings.problems.begin(), m_findings.problems.end(), isOutOfReach)) {
                        m_retry.start();
                    }
                    emit updated();
                }
            });
    });
}

void Checker::check(const Topology& topology) {
    if (topology.file == m_topology.file && topology.bus == m_topology.bus &&
        differences(m_topology, topology).empty()) {
        return;
    }
    m_topology = topology;
    const auto isGone = [&](const Problem& old) { return !topology.hasName(old.notice.element); };
    std::erase_if(m_findings.problems, isGone);
    if (constexpr std::size_t small = 24; topology.propagations.size() <= small) {
        m_structure = structureOf(topology);
    } else {
        std::erase_if(m_structure, isGone);
    }
    recheck();
}

void Checker::recheck() {
    ++m_round;
    m_retry.stop();
    m_delay.start();
    emit updated();
}

Problems Checker::problems() const {
    Problems all = m_structure;
    all.insert(all.end(), m_findings.problems.begin(), m_findings.problems.end());
    return all;
}

const DatabaseSummary* Checker::databaseOf(const std::string& node) const {
    const auto found = m_findings.databases.find(node);
    return found != m_findings.databases.end() ? &found->second : nullptr;
}

Checker::Findings Checker::examine(Topology topology) {
    Findings findings{structureOf(topology)};
    for (NodeSpec& node : topology.nodes) {
        // Until the topology is saved there is no folder to look in.
        if (node.sqlite && !topology.databaseOf(node).is_absolute()) {
            node.sqlite = "";
        }
    }
    findings.problems = checkDatabases(topology);
    const std::string site = storedSite(topology);
    for (const NodeSpec& node : topology.nodes) {
        const auto isRefusal = [&](const Problem& problem) {
            return problem.notice.element == node.name && problem.key == "postgres";
        };
        const bool answers = node.postgres &&
                             std::none_of(findings.problems.begin(), findings.problems.end(), isRefusal) &&
                             std::none_of(findings.structure.begin(), findings.structure.end(), isRefusal);
        try {
            if ((site.empty() || site == node.site) && (answers || !node.sqlite.value_or("").empty())) {
                findings.databases.emplace(node.name, probe(topology, node));
            }
        } catch (const Error&) {
            continue; // Where that is a problem, the check reports it.
        }
    }
    return findings;
}

} // namespace redoweave::ui
