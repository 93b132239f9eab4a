#include "ui/panels/EventsPanel.h"

#include "ui/session/Workspace.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QBoxLayout>
#include <QDateTime>
#include <QTreeWidget>

namespace redoweave::ui {

EventsPanel::EventsPanel(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace),
      m_list(plainTable(tr("Events"), {tr("Time"), tr("Element"), tr("State"), tr("Detail")})) {
    column(this, 0, 0)->addWidget(m_list);
    m_list->setUniformRowHeights(true);
    m_list->setColumnWidth(0, 170);
    m_list->setColumnWidth(1, 190);
    m_list->setColumnWidth(2, 120);
    connect(m_list, &QTreeWidget::itemClicked, this,
            [this](const QTreeWidgetItem* item) { m_workspace.document().select({item->text(1).toStdString()}); });
    connect(&workspace.document(), &Document::replaced, this, [this] {
        m_list->clear();
        m_last.reset();
    });
    connect(&workspace, &Workspace::refreshed, this, &EventsPanel::refresh);
}

void EventsPanel::refresh() {
    constexpr int mostKept = 1000;
    const std::vector<Event>& events = m_workspace.snapshot().events;
    const auto seen = std::find_if(events.rbegin(), events.rend(), [this](const Event& entry) {
        return m_last == std::pair(entry.number, entry.time);
    });
    if (m_workspace.snapshot().running) {
        std::for_each(seen.base(), events.end(), [this](const Event& entry) { add(entry); });
    }
    while (m_list->topLevelItemCount() > mostKept) {
        delete m_list->topLevelItem(mostKept);
    }
}

void EventsPanel::add(const Event& entry) {
    m_last = std::pair(entry.number, entry.time);
    const Mark mark = entry.state ? markOf(*entry.state) : Mark{tr("Remark"), "info"};
    const QString detail = entry.notice ? noticeText(*entry.notice) : QString();
    const auto when = QDateTime::fromSecsSinceEpoch(static_cast<qint64>(seconds(entry.time.time_since_epoch())));
    auto* item = new QTreeWidgetItem({when.toString("yyyy-MM-dd HH:mm:ss"), toQt(entry.element), mark.word, detail});
    item->setIcon(2, themedIcon(mark.icon, mark.tone));
    item->setToolTip(3, plainTip(detail));
    m_list->insertTopLevelItem(0, item);
}

} // namespace redoweave::ui
