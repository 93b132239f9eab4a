#include "ui/features/events/EventsPanel.h"

#include <QDateTime>

namespace redoweave::ui {
namespace {

/// Event numbers restart with each run of an engine, so the id includes the time and the element.
QString idOf(const Event& entry) {
    return QString("%1 %2 ").arg(entry.number).arg(entry.time.time_since_epoch().count()) + toQt(entry.element);
}

TableRow rowOf(const Event& entry) {
    const StatusMark mark = entry.state ? markOf(*entry.state) : StatusMark{EventsPanel::tr("Remark"), "info"};
    const auto when = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds(entry.time.time_since_epoch())));
    return {idOf(entry),
            {{when.toString("yyyy-MM-dd HH:mm:ss"), &Colors::muted},
             {toQt(entry.element)},
             {mark.word, mark.tone, mark.icon},
             {entry.notice ? noticeText(*entry.notice) : QString()}}};
}

} // namespace

EventsPanel::EventsPanel(Workspace& workspace)
    : Panel(workspace),
      m_table(new TableView("events", tr("Events"),
                            {{tr("Time"), 165}, {tr("Element"), 180}, {tr("State"), 115}, {tr("Detail")}})) {
    QLineEdit* search = searchBox("eventSearch", tr("Filter"));
    auto* detail = new ElidedLabel("eventDetail");
    layOutPane(this, {search, Gap{8}, {detail, 1}}, m_table);
    m_table->setPlaceholder(tr("Changes of state and remarks appear here while replication runs."));
    connect(search, &QLineEdit::textChanged, m_table, &TableView::setFilter);
    connect(m_table, &TableView::picked, this, [this, detail] {
        const QString id = m_table->selectedIds().value(0);
        const auto found = std::ranges::find(m_events, id, idOf);
        detail->setLine(found != m_events.end() && found->notice ? noticeText(*found->notice) : QString());
        if (found != m_events.end()) {
            m_workspace.document().select({found->element});
        }
    });
    connect(&workspace.document(), &Document::replaced, this, [this, detail] {
        m_events.clear();
        m_latest.clear();
        detail->setLine({});
        list();
    });
}

void EventsPanel::track() {
    constexpr std::size_t mostKept = 1000;
    if (!m_workspace.snapshot().running) {
        return;
    }
    const bool added = take({}, m_workspace.snapshot().events);
    bool merged = false;
    for (const auto& [name, site] : m_workspace.snapshot().sites) {
        merged = take(name, site.events) || merged;
    }
    if (merged) {
        std::ranges::stable_sort(m_events, std::greater(), &Event::time);
    }
    m_events.resize(std::min(m_events.size(), mostKept));
    if (isVisible() && (added || merged)) {
        list();
    }
}

bool EventsPanel::take(const std::string& site, const std::vector<Event>& events) {
    QString& latest = m_latest[site];
    const auto seen =
        std::find_if(events.rbegin(), events.rend(), [&](const Event& entry) { return idOf(entry) == latest; });
    for (auto entry = seen.base(); entry != events.end(); ++entry) {
        latest = idOf(*entry);
        m_events.push_front(*entry);
        m_events.front().element = entry->element.empty() ? site : entry->element;
        m_unseen += entry->notice ? 1 : 0;
    }
    return seen != events.rbegin();
}

void EventsPanel::list() {
    m_table->setRows(m_events, rowOf);
    m_unseen = 0;
}

} // namespace redoweave::ui
