#include "ui/session/AlarmDetector.h"

#include "ui/features/compare/VerificationStatusText.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"

namespace redoweave::ui {

std::vector<Alarm> AlarmDetector::update(const Topology& topology, const Snapshot& snapshot) {
    constexpr std::chrono::seconds calm(30);
    constexpr std::size_t mostAtOnce = 3;
    if (!snapshot.running) {
        m_lastSeen.clear();
        return {};
    }
    std::vector<Alarm> alarms;
    const auto begins = [&](const std::string& name, Kind kind) {
        return m_lastSeen.insert_or_assign({name, kind}, snapshot.time).second;
    };
    forEachStageKind(snapshot, [&](const auto& statuses) {
        for (const auto& entry : statuses) {
            const Condition& condition = entry.second.condition;
            if (condition.state == State::Failed && begins(entry.first, Kind::Failure)) {
                alarms.push_back({Text::tr("%1 has failed").arg(toQt(entry.first)),
                                  condition.notice ? noticeText(*condition.notice) : QString()});
            }
        }
    });
    for (const auto& [name, count] : errorCountsIn(snapshot)) {
        if (begins(name, Kind::Failure)) {
            alarms.push_back({Text::tr("%1 has queued an error").arg(toQt(name)),
                              Text::tr("A transaction could not be applied. See the Errors pane.")});
        }
    }
    for (const auto& [name, apply] : snapshot.applies) {
        if (const std::vector<Notice> alerts = verificationAlerts(apply);
            !alerts.empty() && begins(name, Kind::Verification)) {
            alarms.push_back(
                {Text::tr("%1 has not passed its verification").arg(toQt(name)), causeText(alerts.front())});
        }
    }
    for (const auto& [name, alerts] : ruleAlertsIn(snapshot)) {
        if (begins(name, Kind::Rules)) {
            alarms.push_back({Text::tr("%1 needs your decision").arg(toQt(name)), causeText(alerts.front())});
        }
    }
    for (const PropagationSpec& spec : topology.propagations) {
        const PropagationStatus* wire = statusIn(snapshot.propagations, spec.name);
        const Backlog backlog = wire != nullptr ? wire->backlog : Backlog();
        if (spec.warnLag && backlog.lagSeconds > seconds(*spec.warnLag) && begins(spec.name, Kind::Lag)) {
            alarms.push_back(
                {Text::tr("%1 is lagging").arg(toQt(spec.name)),
                 Text::tr("Its lag has passed the warning level of %1.").arg(durationText(seconds(*spec.warnLag)))});
        }
        if (spec.warnBacklog && std::cmp_greater(backlog.messages, *spec.warnBacklog) &&
            begins(spec.name, Kind::Backlog)) {
            alarms.push_back({Text::tr("%1 has a large backlog").arg(toQt(spec.name)),
                              Text::tr("Its backlog has passed the warning level of %1 messages.")
                                  .arg(countText(static_cast<std::uint64_t>(*spec.warnBacklog)))});
        }
    }
    std::erase_if(m_lastSeen, [&](const auto& seen) { return snapshot.time - seen.second > calm; });
    if (alarms.size() <= mostAtOnce) {
        return alarms;
    }
    const QStringList titles = toQtList(alarms, &Alarm::title).first(mostAtOnce);
    return {{Text::tr("%1 new warnings and failures").arg(alarms.size()), titles.join('\n') + "\n…"}};
}

} // namespace redoweave::ui
