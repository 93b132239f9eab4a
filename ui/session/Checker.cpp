#include "ui/session/Checker.h"

#include "engine/check/Check.h"
#include "ui/document/Edits.h"

namespace redoweave::ui {
namespace {

Problems structureOf(const Topology& topology) {
    return topology.nodes.empty() ? Problems() : checkStructure(topology);
}

} // namespace

Checker::Checker() {
    m_delay.setSingleShot(true);
    m_delay.setInterval(50);
    connect(&m_delay, &QTimer::timeout, this, [this] {
        m_worker.post([topology = m_topology] { return examine(topology); },
                      [this, round = m_round](const Outcome<Findings>& outcome) {
                          if (round == m_round) {
                              m_finished = round;
                              m_findings = outcome.value;
                              if (outcome.failure) {
                                  m_findings.problems.push_back({Severity::Error, *outcome.failure});
                              } else {
                                  m_structure = m_findings.structure;
                              }
                              emit updated();
                          }
                      });
    });
}

void Checker::check(const Topology& topology) {
    if (topology.file == m_topology.file && differences(m_topology, topology).empty()) {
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
