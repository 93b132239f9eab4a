#include "ui/features/rehearsal/Rehearser.h"

#include "engine/features/check/Check.h"
#include "engine/runtime/Session.h"
#include "engine/runtime/wiring/RunningTopology.h"
#include "engine/topology/Groups.h"
#include "ui/document/ElementEdits.h"
#include "ui/theme/Wording.h"

namespace redoweave::ui {
namespace {

constexpr auto patience = 10s;

/// The rows of all its tables.
RehearsedTable totalOf(const Rehearsal& rehearsal) {
    RehearsedTable total;
    for (const RehearsedTable& table : rehearsal.tables) {
        total.added += table.added;
        total.removed += table.removed;
        total.rewritten += table.rewritten;
    }
    return total;
}

std::pair<std::uint64_t, std::uint64_t> weightOf(const Rehearsal& rehearsal) {
    const ReplayCounts counts = rehearsal.replayed.value_or(ReplayCounts());
    const RehearsedTable rows = totalOf(rehearsal);
    return {counts.failing + rehearsal.remarks.size(),
            counts.more + counts.fewer + counts.altered + rows.added + rows.removed + rows.rewritten};
}

std::vector<Rehearsal> rehearsalsOf(const Topology& draft, const std::function<bool()>& giveUp) {
    const std::optional<Topology> running = giveUp() ? std::nullopt : RunningTopology().of(draft.file);
    const std::vector<EditedRoute> routes = running ? editedRoutes(*running, draft) : std::vector<EditedRoute>();
    if (routes.empty() || hasErrors(checkStructure(draft))) {
        return {};
    }
    const Topology whole = expanded(*running);
    const std::unique_ptr<Client> client = attachOrOpenState(*running);
    std::vector<Rehearsal> found = mapEach(routes, [&](const EditedRoute& route) {
        return giveUp() ? Rehearsal{.origin = route.origin, .apply = route.apply, .counted = false}
                        : rehearse(*client, whole, route, giveUp);
    });
    std::ranges::stable_sort(found, std::greater(), weightOf);
    return found;
}

/// Joins the patterns whose counts are not 0.
QString clausesOf(std::initializer_list<std::pair<QString, std::uint64_t>> counts, bool whole) {
    QStringList clauses;
    for (const auto& [pattern, count] : counts) {
        clauses << (count > 0 ? pattern.arg(countText(count) + (whole ? "" : "+")) : QString());
    }
    return withoutEmpty(clauses).join(Text::tr(", ", "between clauses"));
}

} // namespace

Rehearser::Rehearser() {
    m_delay.setSingleShot(true);
    m_delay.setInterval(250);
    connect(&m_delay, &QTimer::timeout, this, &Rehearser::start);
}

void Rehearser::follow(const Topology& draft, const QString& version) {
    if (std::exchange(m_version, version) == version) {
        return;
    }
    m_outdated = m_outdated || !haveSameElements(m_draft, draft);
    m_draft = draft;
    ++m_round;
    if (draft.file.empty()) {
        m_rehearsals.clear();
        m_delay.stop();
    } else {
        m_delay.start();
    }
}

void Rehearser::start() {
    const int round = m_round;
    const auto job = [this, round, draft = m_draft] {
        return rehearsalsOf(
            draft, [this, round, end = Steady::now() + patience] { return round != m_round || Steady::now() > end; });
    };
    m_worker.post(job, [this, round](const JobResult<std::vector<Rehearsal>>& outcome) {
        if (round == m_round) {
            m_rehearsals = outcome.value;
            m_outdated = false;
            emit updated();
        }
    });
}

QString Rehearser::summary() const {
    if (m_rehearsals.empty() || m_outdated) {
        return m_rehearsals.empty() ? QString() : tr("Rehearsing…");
    }
    const QString first =
        tr("Rehearsal for %1: %2").arg(toQt(m_rehearsals.front().apply), summaryOf(m_rehearsals.front()));
    return m_rehearsals.size() == 1
               ? first
               : first + ' ' + tr("Further routes with edited rules: %1.").arg(m_rehearsals.size() - 1);
}

QString summaryOf(const Rehearsal& rehearsal) {
    QStringList sentences;
    if (const std::optional<ReplayCounts>& counts = rehearsal.replayed) {
        const QString effects = clausesOf({{Text::tr("%1 would fail"), counts->failing},
                                           {Text::tr("%1 more would pass"), counts->more},
                                           {Text::tr("%1 fewer would pass"), counts->fewer},
                                           {Text::tr("%1 would arrive with other values"), counts->altered}},
                                          true);
        sentences << (counts->changes == 0 && !counts->next
                          ? Text::tr("The archive has no change from the last hour.")
                          : (counts->next ? Text::tr("Of the last hour's first %1 changes, %2.")
                                          : Text::tr("Of the last hour's %1 changes, %2."))
                                .arg(countText(counts->changes),
                                     effects.isEmpty() ? Text::tr("none would fare otherwise") : effects));
    }
    const RehearsedTable rows = totalOf(rehearsal);
    const QString effects = clausesOf({{Text::tr("%1 would be rewritten"), rows.rewritten},
                                       {Text::tr("%1 would be added"), rows.added},
                                       {Text::tr("%1 would be removed"), rows.removed}},
                                      rehearsal.counted);
    sentences << (!effects.isEmpty()  ? Text::tr("Of the rows at the target, %1.").arg(effects)
                  : rehearsal.counted ? Text::tr("No row at the target would change.")
                                      : Text::tr("The rows have not all been counted."));
    return (sentences + toQtList(rehearsal.remarks, causeText)).join(' ');
}

} // namespace redoweave::ui
