#include "engine/features/compare/CompareService.h"

#include "engine/base/notices/Replication.h"
#include "engine/base/notices/Sites.h"
#include "engine/features/FeatureContext.h"
#include "engine/features/LookUp.h"
#include "engine/features/compare/CompareJob.h"
#include "engine/features/compare/CompareWorker.h"
#include "engine/topology/Sites.h"

#include <algorithm>
#include <utility>

// A job's thread calls back here to reach the workers, so neither a job nor a worker is destroyed under the mutex.
namespace redoweave {
namespace {

/// A worker may have to wait for a long read of the target, and a finished job for a slow reader.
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

ComparisonReport CompareService::execute(const command::Compare& command, Apply& apply) {
    using Action = command::Compare::Action;
    std::shared_ptr<comparing::CompareJob> job;
    std::unique_lock lock(m_mutex);
    job = entryOrDefault(m_jobs, command.job);
    if (command.action == Action::End) {
        m_jobs.erase(command.job);
        return {};
    }
    if (!job && command.action == Action::Start) {
        if (named(m_topology.applies, command.apply) == nullptr) { // The name is a client's.
            throw Error(notices::nothingToCompare(command.apply));
        }
        if (command.repairs() &&
            std::ranges::any_of(m_jobs, [&](const auto& other) { return other.second->isRepairing(apply); })) {
            throw Error(notices::repairUnderWay(command.apply));
        }
        job = m_jobs[command.job] = std::make_shared<comparing::CompareJob>(
            m_topology, apply, m_verifier, command, std::bind_front(&CompareService::consult, this));
    }
    lock.unlock();
    return job ? job->read(command.from) : throw Error(notices::comparisonEnded());
}

CaptureAnswer CompareService::consult(const command::ConsultCapture& command) {
    if (m_captures.contains(command.capture)) {
        return execute(command);
    }
    const std::string site = siteOf(m_topology, command.capture);
    return m_relay ? m_relay(site, command) : throw Error(notices::siteDidNotAnswer(site));
}

CaptureAnswer CompareService::execute(const command::ConsultCapture& command) {
    std::shared_ptr<comparing::CompareWorker> worker;
    std::unique_lock lock(m_mutex);
    worker = entryOrDefault(m_workers, command.job);
    if (command.step == 0) {
        m_workers.erase(command.job);
        return {};
    }
    if (const auto capture = m_captures.find(command.capture);
        !worker && command.step == 1 && capture != m_captures.end()) {
        comparing::Pacer& pacer = m_pacers.try_emplace(command.capture, m_clock).first->second;
        worker = m_workers[command.job] =
            std::make_shared<comparing::CompareWorker>(m_topology, capture->second, pacer, command);
    }
    lock.unlock();
    return worker ? worker->consult(command) : throw Error(notices::comparisonEnded());
}

void CompareService::clear() {
    const auto takeAll = [this](auto& all) {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(all, {});
    };
    takeAll(m_jobs);
    takeAll(m_workers);
}

void CompareService::tidy() {
    std::vector<std::shared_ptr<void>> going;
    const std::scoped_lock lock(m_mutex);
    moveSilent(m_jobs, going);
    moveSilent(m_workers, going);
}

void CompareService::setRelay(Relay relay) {
    clear();
    m_relay = std::move(relay);
}

ComparisonReport command::Compare::run(FeatureContext& engine) const {
    return engine.comparisons.execute(*this, lookUp(engine.applies, apply, notices::noSuchApply));
}

CaptureAnswer command::ConsultCapture::run(FeatureContext& engine) const {
    return engine.comparisons.execute(*this);
}

} // namespace redoweave
