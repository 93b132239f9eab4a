#include "ui/window/Workbench.h"

#include "ui/canvas/Canvas.h"
#include "ui/canvas/Palette.h"
#include "ui/charts/Charts.h"
#include "ui/inspector/Inspector.h"
#include "ui/panels/EventsPanel.h"
#include "ui/panels/ProblemsPanel.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Widgets.h"

#include <QBoxLayout>
#include <QLabel>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>

namespace redoweave::ui {
namespace {

QSplitter* split(const char* name, Qt::Orientation orientation, QWidget* first, QWidget* second,
                 const QList<int>& sizes) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->addWidget(first);
    splitter->addWidget(second);
    // The inspector keeps its width, while the canvas and the charts share the height in proportion.
    splitter->setStretchFactor(0, 1);
    splitter->setStretchFactor(1, orientation == Qt::Vertical ? 1 : 0);
    splitter->setSizes(sizes);
    splitter->restoreState(QSettings().value(name).toByteArray());
    splitter->setHandleWidth(1);
    splitter->setChildrenCollapsible(false);
    return splitter;
}

} // namespace

Workbench::Workbench(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_canvas(new Canvas(workspace)), m_tabs(new QTabWidget) {
    auto* charts = new Charts(workspace);
    m_tabs->addTab(charts, tr("Charts"));
    m_tabs->addTab(new ProblemsPanel(workspace), tr("Problems"));
    m_tabs->addTab(new EventsPanel(workspace), tr("Events"));
    m_tabs->setCornerWidget(charts->rangeButtons());
    charts->rangeButtons()->hide(); // Until the charts show.
    m_tabs->setIconSize({14, 14});

    auto* drawing = new QWidget;
    QBoxLayout* sides = row(drawing, 0, 0);
    sides->addWidget(paletteColumn());
    sides->addWidget(m_canvas, 1);
    m_down = split("panes/down", Qt::Vertical, drawing, m_tabs, {380, 270});
    m_across = split("panes/across", Qt::Horizontal, m_down, new Inspector(workspace), {900, 310});
    column(this, 0, 0)->addWidget(m_across);

    connect(&workspace, &Workspace::refreshed, this, [this, &workspace, errors = themedIcon("failed", &Colors::error)] {
        const Problems& problems = workspace.problems();
        const int tab = static_cast<int>(Pane::Problems);
        const QString title = problems.empty() ? tr("Problems") : tr("Problems (%1)").arg(problems.size());
        if (title != m_tabs->tabText(tab) || hasErrors(problems) == m_tabs->tabIcon(tab).isNull()) {
            m_tabs->setTabText(tab, title);
            m_tabs->setTabIcon(tab, hasErrors(problems) ? errors : QIcon());
        }
    });
    connect(&workspace.document(), &Document::replaced, this,
            [this, &workspace] { showPane(workspace.document().unread().empty() ? Pane::Charts : Pane::Problems); });
}

QWidget* Workbench::paletteColumn() {
    auto* side = new QFrame;
    setLook(side, "sidebar");
    side->setFixedWidth(124);
    auto* kinds = new Palette;
    connect(kinds, &Palette::chosen, this, [this](Role role) { m_canvas->add(role); });
    QBoxLayout* parts = column(side, 10, 6);
    parts->addWidget(plainLabel(tr("Palette"), "heading"));
    parts->addWidget(kinds);
    return side;
}

void Workbench::showPane(Pane pane) {
    m_tabs->setCurrentIndex(static_cast<int>(pane));
}

void Workbench::rememberSizes() const {
    for (const QSplitter* splitter : {m_across, m_down}) {
        QSettings().setValue(splitter->objectName(), splitter->saveState());
    }
}

} // namespace redoweave::ui
