#include "ui/window/Panes.h"

#include "engine/features/check/Check.h"
#include "ui/charts/Charts.h"
#include "ui/features/check/ProblemsPanel.h"
#include "ui/features/compare/ComparePanel.h"
#include "ui/features/conflicts/ConflictsPanel.h"
#include "ui/features/errors/ErrorsPanel.h"
#include "ui/features/events/EventsPanel.h"
#include "ui/features/log/LogPanel.h"
#include "ui/features/messages/QueuePanel.h"
#include "ui/features/propagations/PropagationsPanel.h"
#include "ui/features/trace/TracePanel.h"
#include "ui/inspector/Tasks.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/PanelWidgets.h"
#include "ui/window/Notifier.h"

#include <QActionGroup>
#include <QMenu>

namespace redoweave::ui {

Panes::Panes(Workspace& workspace)
    : m_workspace(workspace), m_charts(new Charts(workspace)), m_errors(new ErrorsPanel(workspace)),
      m_propagations(new PropagationsPanel(workspace)),
      m_events(new EventsPanel(workspace)), m_titles{tr("Charts"), tr("Problems"), tr("Errors"), tr("Conflicts"),
                                                     tr("Log"),    tr("Wires"),    tr("Events"), tr("Queue"),
                                                     tr("Trace"),  tr("Compare")},
      m_entries(new QActionGroup(this)), m_enlarge(new QAction(tr("Enlarge the panes"), this)) {
    setObjectName("panes");
    setIconSize({14, 14});
    auto* queue = new QueuePanel(workspace);
    auto* trace = new TracePanel(workspace);
    auto* compare = new ComparePanel(workspace);
    for (QWidget* pane : std::initializer_list<QWidget*>{m_charts, new ProblemsPanel(workspace), m_errors,
                                                         new ConflictsPanel(workspace), new LogPanel(workspace),
                                                         m_propagations, m_events, queue, trace, compare}) {
        addTab(pane, m_titles[count()]);
    }
    m_entries->setExclusive(false);
    m_entries->setEnabled(false);

    m_enlarge->setObjectName("enlarge");
    m_enlarge->setCheckable(true);
    m_enlarge->setShortcut({"Ctrl+J"});
    m_entries->addAction(m_enlarge);
    QToolButton* enlarge = iconChip("enlargeButton", "enlarge", m_enlarge->text(), [this] { m_enlarge->toggle(); });
    connect(m_enlarge, &QAction::toggled, this, [this, enlarge](bool on) {
        enlarge->setIcon(themedIcon(on ? "shrink" : "enlarge"));
        enlarge->setToolTip(on ? tr("Show the canvas again") : m_enlarge->text());
        emit enlarged(on);
    });
    setCornerWidget(new QWidget);
    row(cornerWidget(), {0, 0, 8, 4}, 0, {enlarge});

    connect(m_errors, &ErrorsPanel::applyWanted, this, [this] {
        if (QAction* action = windowAction(m_workspace.monitor().isRunning() ? "apply" : "save")) {
            action->trigger();
            if (!anyPreventsStart(m_workspace.checker().problems())) {
                showPane(Pane::Errors);
            }
        }
    });
    connect(&workspace, &Workspace::fieldWanted, this,
            [this, queue, compare](const std::string& element, const std::string& key) {
                if (key == "errors") {
                    showPane(Pane::Errors);
                    m_errors->showErrorsOf(element);
                } else if (key == "mapping") {
                    taskNamed("mapping").run(m_workspace, element, this);
                } else if (key == "messages") {
                    showPane(Pane::Queue);
                    queue->showQueueOf(element);
                } else if (key == "compare") {
                    showPane(Pane::Compare);
                    compare->compareAt(element);
                }
            });
    connect(&workspace, &Workspace::traceWanted, this, [this, trace](const RowQuery& row) {
        showPane(Pane::Trace);
        trace->trace(row);
    });
    connect(&workspace, &Workspace::refreshed, this, &Panes::showCounts);
    connect(&workspace.document(), &Document::replaced, this, [this] {
        m_enlarge->setChecked(false);
        showPane(m_workspace.document().parseProblems().empty() ? Pane::Charts : Pane::Problems);
    });
}

QAction* Panes::windowAction(const char* name) const {
    return window()->findChild<QAction*>(name);
}

void Panes::showEvent(QShowEvent* event) {
    QTabWidget::showEvent(event);
    m_entries->setEnabled(true);
    for (const char* name : {"flip", "split", "merge", "delete"}) {
        if (QAction* action = windowAction(name)) {
            m_propagations->offer(action);
        }
    }
}

void Panes::addEntry(QMenu& menu, const char* name, const QString& text, const QString& keys,
                     const std::function<void()>& act) {
    QAction* action = m_entries->addAction(text);
    action->setObjectName(name);
    action->setShortcut(keys);
    connect(action, &QAction::triggered, this, act);
    menu.addAction(action);
}

void Panes::addEntriesTo(QMenu& menu) {
    for (int index = 0; const char* name : {"charts", "problems", "errors", "conflicts", "log", "propagations",
                                            "events", "queued", "trace", "comparisons"}) {
        addEntry(menu, name, m_titles[index], QString("Alt+%1").arg((index + 1) % 10), [this, index] {
            setCurrentIndex(index);
            setFocus();
        });
        ++index;
    }
    menu.addAction(m_enlarge);
    addChartEntries(*menu.addMenu(tr("In the &charts")));
    QAction* notify = menu.addAction(tr("Desktop &notifications"), this, &Notifier::setWanted);
    notify->setObjectName("notifications");
    notify->setCheckable(true);
    notify->setChecked(Notifier::isWanted());
}

void Panes::addChartEntries(QMenu& menu) {
    ChartTimeline& timeline = m_charts->timeline();
    const auto add = [&](const char* name, const QString& text, const QString& keys, const std::function<void()>& act) {
        addEntry(menu, name, text, keys, [this, act] {
            showPane(Pane::Charts);
            act();
        });
    };
    const auto zoom = [&timeline](int steps) { timeline.zoom(steps, timeline.span().to); };
    add("earlier", tr("Earlier"), "Alt+Left", [&timeline] { timeline.pan(-timeline.length() / 2); });
    add("later", tr("Later"), "Alt+Right", [&timeline] { timeline.pan(timeline.length() / 2); });
    add("live", tr("Live"), "Alt+End", [&timeline] { timeline.goLive(); });
    add("longer", tr("Show a longer time"), "Alt+PgDown", [zoom] { zoom(-1); });
    add("shorter", tr("Show a shorter time"), "Alt+PgUp", [zoom] { zoom(1); });
    menu.addSeparator();
    add("chartsCsv", tr("Export the charts as CSV…"), {}, [this] { m_charts->exportCsv(); });
    add("chartsPng", tr("Export the charts as PNG…"), {}, [this] { m_charts->exportPng(); });
}

void Panes::showCounts() {
    std::uint64_t errors = 0;
    std::uint64_t conflicts = 0;
    for (const auto& [name, apply] : m_workspace.snapshot().applies) {
        conflicts += apply.conflicts;
    }
    for (const auto& [name, count] : errorCountsIn(m_workspace.snapshot())) {
        errors += count;
    }
    showCount(Pane::Problems, m_workspace.problems().size(),
              std::ranges::any_of(m_workspace.problems(), [this](const Problem& each) {
                  return each.severity == Severity::Error && !m_workspace.isOfDraft(each);
              }));
    showCount(Pane::Errors, errors, errors > 0);
    showCount(Pane::Conflicts, conflicts);
    showCount(Pane::Propagations, m_workspace.topology().propagations.size());
    showCount(Pane::Events, m_events->unseen());
}

void Panes::showCount(Pane pane, std::uint64_t count, bool alarming) {
    const int tab = static_cast<int>(pane);
    const QString title =
        count == 0 ? m_titles[tab] : tr("%1 (%2)").arg(m_titles[tab], shortCountText(static_cast<double>(count)));
    if (title != tabText(tab) || alarming == tabIcon(tab).isNull()) {
        setTabText(tab, title);
        setTabIcon(tab, alarming ? themedIcon("failed", &Colors::error) : QIcon());
    }
}

} // namespace redoweave::ui
