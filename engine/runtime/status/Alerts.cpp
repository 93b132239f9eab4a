#include "engine/runtime/status/Alerts.h"

#include "engine/base/notices/Comparisons.h"
#include "engine/base/notices/Sites.h"
#include "engine/topology/Units.h"

#include <algorithm>

namespace redoweave {

std::vector<Notice> alertsOf(const Topology& topology, const Snapshot& snapshot) {
    std::vector<Notice> alerts;
    const auto raise = [&](const std::string& element, Notice notice) {
        alerts.emplace_back(std::move(notice)).element = element;
    };
    for (const auto& [name, capture] : snapshot.captures) {
        for (const Notice& alert : capture.alerts) {
            raise(name, alert);
        }
    }
    for (const PropagationSpec& spec : topology.propagations) {
        const Backlog backlog = entryOrDefault(snapshot.propagations, spec.name).backlog;
        if (spec.warnLag && backlog.lagSeconds > seconds(*spec.warnLag)) {
            raise(spec.name, notices::lagAlert(formatDuration(*spec.warnLag)));
        }
        if (spec.warnBacklog && backlog.messages > static_cast<std::uint64_t>(*spec.warnBacklog)) {
            raise(spec.name, notices::backlogAlert(*spec.warnBacklog));
        }
    }
    for (const ApplySpec& spec : topology.applies) {
        const auto found = snapshot.applies.find(spec.name);
        if (found == snapshot.applies.end()) {
            continue;
        }
        const ApplyStatus& status = found->second;
        if (spec.warnErrors && status.errors > static_cast<std::uint64_t>(*spec.warnErrors)) {
            raise(spec.name, notices::errorsAlert(*spec.warnErrors));
        }
        if (const std::optional<Verification>& verification = status.verification) {
            for (const Notice& fault : verification->faults) {
                raise(spec.name, fault);
            }
            if (verification->result == Verification::Result::Failing) {
                raise(spec.name, notices::verificationFailing());
                raise(spec.name, verification->obstacle.value());
            }
        }
        for (const auto& [node, origin] : status.origins) {
            for (const Notice& alert : origin.alerts) {
                raise(spec.name, alert);
            }
            if (spec.warnStaleness && origin.stalenessSeconds.value_or(0) > seconds(*spec.warnStaleness)) {
                raise(spec.name, notices::stalenessAlert(node, formatDuration(*spec.warnStaleness)));
            }
        }
    }
    return alerts;
}

void AlertLog::follow(const std::vector<Notice>& alerts, EventLog& events) {
    std::vector<std::string> ended;
    for (const Notice& old : m_raised) {
        const auto concernsIt = [&](const Notice& alert) { return alert.element == old.element; };
        if (std::ranges::none_of(alerts, concernsIt) && !contains(ended, old.element)) {
            events.add(ended.emplace_back(old.element), std::nullopt, notices::alertsEnded());
        }
    }
    for (const Notice& alert : alerts) {
        if (!contains(m_raised, alert)) {
            events.add(alert.element, std::nullopt, alert);
        }
    }
    m_raised = alerts;
}

} // namespace redoweave
