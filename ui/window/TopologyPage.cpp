#include "ui/window/TopologyPage.h"

#include "ui/canvas/Canvas.h"
#include "ui/canvas/Palette.h"
#include "ui/features/rehearsal/RehearsalView.h"
#include "ui/inspector/InspectorPane.h"
#include "ui/session/Workspace.h"
#include "ui/theme/Widgets.h"
#include "ui/window/Notifier.h"
#include "ui/window/StatusLine.h"

#include <QApplication>
#include <QSettings>
#include <QSplitter>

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

TopologyPage::TopologyPage(Workspace& workspace) : m_canvas(new Canvas(workspace)), m_panes(new Panes(workspace)) {
    auto* drawing = new QWidget;
    row(drawing, 0, 0, {paletteColumn(), {m_canvas, 1}});
    m_down = split("panes/down", Qt::Vertical, drawing, m_panes, {340, 310});
    m_across = split("panes/across", Qt::Horizontal, m_down, new InspectorPane(workspace), {900, 310});
    column(this, 0, 0, {{m_across, 1}, new RehearsalStrip(workspace), new StatusLine(workspace)});

    connect(m_panes, &Panes::enlarged, drawing, &QWidget::setHidden);
    connect(new Notifier(workspace, &QDBusConnection::sessionBus, this), &Notifier::raised, this,
            [this] { QApplication::alert(window()); });
}

QWidget* TopologyPage::paletteColumn() {
    auto* side = new QFrame;
    setLook(side, "sidebar");
    side->setFixedWidth(172);
    auto* kinds = new Palette(Palette::Contents::Nodes);
    auto* patterns = new Palette(Palette::Contents::Templates);
    connect(kinds, &Palette::entryChosen, this, [this](const PaletteEntry& entry) { m_canvas->add(entry); });
    connect(patterns, &Palette::templateChosen, this, [this](const Topology& piece) { m_canvas->addTemplate(piece); });
    column(side, 7, 3,
           {plainLabel(tr("Palette"), "heading"), kinds, plainLabel(tr("Templates"), "heading"), {patterns, 1}});
    return side;
}

void TopologyPage::rememberSizes() const {
    for (const QSplitter* splitter : {m_across, m_down}) {
        if (!splitter->widget(0)->isHidden()) {
            QSettings().setValue(splitter->objectName(), splitter->saveState());
        }
    }
}

} // namespace redoweave::ui
