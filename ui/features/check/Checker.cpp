#include "ui/features/check/Checker.h"

#include "engine/features/check/Check.h"
#include "engine/topology/Groups.h"
#include "engine/topology/Sites.h"
#include "engine/topology/StateFolder.h"
#include "ui/document/ElementEdits.h"

namespace redoweave::ui {
namespace {

Problems structureOf(const Topology& topology) {
    return topology.nodes.empty() ? Problems() : checkStructure(topology);
}

/// Only these are retried automatically. A refused login is not, since a server may count wrong passwords.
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
    connect(&m_delay, &QTimer::timeout, this, &Checker::startRound);
}

void Checker::startRound() {
    // An unresponsive server makes a round slow, so the worker skips queued rounds that are outdated.
    const int round = m_round;
    const auto job = [this, round, topology = m_topology, site = m_chosenSite] {
        return round == m_round ? examine(topology, site) : CheckResult();
    };
    m_worker.post(job, [this, round](const JobResult<CheckResult>& outcome) {
        if (round == m_round) {
            m_finished = round;
            m_result = outcome.value;
            if (outcome.failure) {
                m_result.problems.push_back({Severity::Error, *outcome.failure});
            } else {
                m_structure = m_result.structure;
            }
            if (std::ranges::any_of(m_result.problems, isOutOfReach)) {
                m_retry.start();
            }
            emit updated();
        }
    });
}

void Checker::check(const Topology& topology) {
    if (topology.file == m_topology.file && topology.bus == m_topology.bus && haveSameElements(m_topology, topology)) {
        return;
    }
    m_chosenSite = topology.file == m_topology.file ? m_chosenSite : std::nullopt;
    m_topology = topology;
    const auto isGone = [&](const Problem& old) { return !topology.hasName(old.notice.element); };
    std::erase_if(m_result.problems, isGone);
    if (constexpr std::size_t small = 24; expanded(topology).propagations.size() <= small) {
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

void Checker::chooseSite(const std::string& site) {
    m_chosenSite = site;
    recheck();
}

Problems Checker::problems() const {
    return concatenated(m_structure, m_result.problems);
}

const DatabaseSummary* Checker::databaseOf(const std::string& node) const {
    const auto found = m_result.databases.find(node);
    return found != m_result.databases.end() ? &found->second : nullptr;
}

Checker::CheckResult Checker::examine(Topology written, const std::optional<std::string>& chosen) {
    CheckResult findings{structureOf(written)};
    for (NodeSpec& node : written.nodes) {
        // Until the topology is saved there is no folder to look in.
        if (node.address.isFile() && !written.databaseOf(node).is_absolute()) {
            node.address.text.clear();
        }
    }
    const Topology topology = expanded(written);
    std::error_code ignored;
    const bool hasState = std::filesystem::exists(stateFolderOf(topology.file), ignored);
    const bool undecided = !chosen && !hasState && spansMachines(topology);
    const std::string site = chosen && !chosen->empty() && spansMachines(topology) ? *chosen : storedSite(topology);
    findings.databases = m_remote.of(topology, site);
    findings.problems = undecided ? Problems() : checkDatabases(written, site, findings.databases);
    for (const NodeSpec& node : topology.nodes) {
        const std::string name = writtenName(topology.groups, node.name);
        const auto isRefusal = [&](const Problem& problem) {
            return problem.notice.element == name && problem.key == node.address.kind;
        };
        const bool answers = node.hasDatabase() && !node.address.isFile() && !undecided &&
                             std::ranges::none_of(findings.problems, isRefusal) &&
                             std::ranges::none_of(findings.structure, isRefusal);
        const bool here = site.empty() || site == node.site;
        if (!here || undecided) {
            findings.elsewhere.insert(name);
        }
        if (const auto told = findings.databases.find(node.name); told != findings.databases.end()) {
            findings.databases.emplace(name, told->second);
        }
        try {
            if (here && !findings.databases.contains(name) && (answers || !node.address.file().empty())) {
                findings.databases.emplace(name, probe(topology, node));
                findings.opened.insert(node.name);
            }
        } catch (const Error&) {
            continue; // checkDatabases() reports the failure if it matters.
        }
    }
    return findings;
}

} // namespace redoweave::ui
