#include "ui/session/Checker.h"

#include "engine/check/Check.h"
#include "ui/document/Edits.h"

namespace redoweave::ui {

Checker::Checker() {
    m_delay.setSingleShot(true);
    m_delay.setInterval(50);
    connect(&m_delay, &QTimer::timeout, this, [this] {
        m_worker.post([topology = m_topology] { return examine(topology); },
                      [this, round = m_round](const Outcome<Findings>& outcome) {
                          if (round == m_round) {
                              m_findings = outcome.value;
                              if (outcome.failure) {
                                  m_findings.problems.push_back({Severity::Error, *outcome.failure});
                              }
                              emit updated();
                          }
                      });
    });
}

void Checker::check(const Topology& topology) {
    if (topology.file == m_topology.file && countDifferences(m_topology, topology) == 0) {
        return;
    }
    m_topology = topology;
    m_structure = topology.nodes.empty() ? Problems() : checkStructure(topology);
    std::erase_if(m_findings.problems, [&](const Problem& old) { return !topology.hasName(old.notice.element); });
    recheck();
    emit updated();
}

void Checker::recheck() {
    ++m_round;
    m_delay.start();
}

Problems Checker::problems() const {
    Problems all = m_structure;
    all.insert(all.end(), m_findings.problems.begin(), m_findings.problems.end());
    return all;
}

const sqlite::DatabaseSummary* Checker::databaseOf(const std::string& node) const {
    const auto found = m_findings.databases.find(node);
    return found != m_findings.databases.end() ? &found->second : nullptr;
}

Checker::Findings Checker::examine(Topology topology) {
    Findings findings;
    for (NodeSpec& node : topology.nodes) {
        const std::filesystem::path file = topology.databaseOf(node);
        if (file.is_absolute()) {
            try {
                findings.databases.emplace(node.name, sqlite::probe(file));
            } catch (const Error&) {
                continue; // Where that is a problem, the check reports it.
            }
        } else if (node.sqlite) {
            // Until the topology is saved there is no folder to look in.
            node.sqlite = "";
        }
    }
    findings.problems = checkDatabases(topology);
    return findings;
}

} // namespace redoweave::ui
