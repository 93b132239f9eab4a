#include "engine/inspect/compare/Comparisons.h"

#include "engine/inspect/compare/Job.h"
#include "engine/inspect/compare/Witness.h"
#include "engine/support/notices/Sites.h"
#include "engine/topology/Sites.h"

#include <algorithm>
#include <utility>

// A job's thread consults the witnesses here, so neither is ever destroyed while the mutex is held.
namespace redoweave {
namespace {

/// A witness may have to wait for a long reading of the target, and a finished job for a slow reader.
constexpr std::chrono::hours longestSilence(1);

template <typename T>
void moveSilent(std::map<std::uint64_t, T>& from, std::vector<std::shared_ptr<void>>& to) {
    std::erase_if(from, [&](const auto& entry) {
        const bool silent = entry.second->lease().silentFor(longestSilence);
        if (silent) {
            to.push_back(entry.second);
        }
        return silent;
    });
}

} // namespace

ComparisonReport Comparisons::execute(const command::Compare& command, Apply& apply) {
    using Action = command::Compare::Action;
    std::shared_ptr<comparing::Job> job;
    std::unique_lock lock(m_mutex);
    if (const auto known = m_jobs.find(command.job); known != m_jobs.end()) {
        job = known->second;
    }
    if (command.action == Action::End) {
        m_jobs.erase(command.job);
        return {};
    }
    if (!job && command.action == Action::Start) {
        if (named(m_topology.applies, command.apply) == nullptr) { // A client.
            throw Error(notices::nothingToCompare(command.apply));
        }
        if (command.repair && std::any_of(m_jobs.begin(), m_jobs.end(),
                                          [&](const auto& other) { return other.second->isRepairing(apply); })) {
            throw Error(notices::repairUnderWay(command.apply));
        }
        const auto consult = [this](const command::ConsultCapture& question) {
            if (m_captures.contains(question.capture)) {
                return execute(question);
            }
            const std::string site = siteOf(m_topology, question.capture);
            return m_relay ? m_relay(site, question) : throw Error(notices::siteDidNotAnswer(site));
        };
        job = m_jobs[command.job] = std::make_shared<comparing::Job>(m_topology, apply, command, consult);
    }
    lock.unlock();
    return job ? job->read(command.from) : throw Error(notices::comparisonEnded());
}

CaptureAnswer Comparisons::execute(const command::ConsultCapture& command) {
    std::shared_ptr<comparing::Witness> witness;
    std::unique_lock lock(m_mutex);
    if (const auto known = m_witnesses.find(command.job); known != m_witnesses.end()) {
        witness = known->second;
    }
    if (command.step == 0) {
        m_witnesses.erase(command.job);
        return {};
    }
    if (const auto capture = m_captures.find(command.capture);
        !witness && command.step == 1 && capture != m_captures.end()) {
        witness = m_witnesses[command.job] =
            std::make_shared<comparing::Witness>(m_topology, capture->second, command.job);
    }
    lock.unlock();
    return witness ? witness->consult(command) : throw Error(notices::comparisonEnded());
}

void Comparisons::clear() {
    const auto takeAll = [this](auto& all) {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(all, {});
    };
    takeAll(m_jobs);
    takeAll(m_witnesses);
}

void Comparisons::tidy() {
    std::vector<std::shared_ptr<void>> going;
    const std::scoped_lock lock(m_mutex);
    moveSilent(m_jobs, going);
    moveSilent(m_witnesses, going);
}

void Comparisons::setRelay(Relay relay) {
    clear();
    m_relay = std::move(relay);
}

} // namespace redoweave
