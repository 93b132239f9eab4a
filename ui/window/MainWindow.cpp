#include "ui/window/MainWindow.h"

#include "ui/canvas/Canvas.h"
#include "ui/panels/Welcome.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Widgets.h"
#include "ui/window/Actions.h"
#include "ui/window/RunFlow.h"
#include "ui/window/Workbench.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QLabel>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QToolBar>
#include <QToolButton>

namespace redoweave::ui {

MainWindow::MainWindow(Workspace& workspace, DemoFactory makeDemo)
    : m_workspace(workspace), m_files(new FileFlow(workspace, std::move(makeDemo), this)),
      m_run(new RunFlow(workspace, *m_files, this)), m_welcome(new Welcome), m_workbench(new Workbench(workspace)),
      m_pages(new QStackedWidget), m_toolBar(addToolBar(tr("Tools"))),
      m_summaryIcon(new IconLabel("stopped", &Colors::muted, 16)), m_summary(plainLabel({}, "muted")),
      m_banner(paragraph({})) {
    setWindowIcon(QIcon(":/icons/redoweave.svg"));
    setContextMenuPolicy(Qt::NoContextMenu);
    m_pages->addWidget(m_welcome);
    m_pages->addWidget(m_workbench);
    setCentralWidget(new QWidget);
    QBoxLayout* parts = column(centralWidget(), 0, 0);
    parts->addWidget(makeBanner());
    parts->addWidget(m_pages, 1);

    const auto* actions = new Actions(*this, workspace, *m_files, *m_run, *m_workbench);
    addToolBarOf(*actions);
    addWelcome(*actions);

    connect(&workspace, &Workspace::refreshed, this, &MainWindow::refresh);
    connect(&workspace, &Workspace::failed, this, [this](const Notice& notice) { showBanner(noticeText(notice)); });
    connect(&workspace.document(), &Document::changed, this, [this] { showBanner({}); });
    connect(&workspace.document(), &Document::replaced, this, [this] {
        m_toolBar->show();
        m_pages->setCurrentWidget(m_workbench);
        m_workbench->canvas().setFocus();
    });
    connect(m_run, &RunFlow::blocked, this, [this](const QString& why) {
        showBanner(why);
        m_workbench->showPane(Pane::Problems);
    });
    connect(m_run, &RunFlow::starting, this, [this] {
        showBanner({});
        m_workbench->showPane(Pane::Charts);
    });
    // Queued, so that the drag has ended before any question is asked.
    connect(
        &m_workbench->canvas(), &Canvas::topologyDropped, this, [this](const QString& file) { open(file, false); },
        Qt::QueuedConnection);

    if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
        resize(QSize(1440, 860).boundedTo(screen()->availableSize()));
    }
    refresh();
}

void MainWindow::open(const QString& file, bool start) {
    m_files->openFile(file, [this, start] {
        if (start) {
            m_run->start();
        }
    });
}

void MainWindow::runDemo() {
    m_files->runDemo();
}

void MainWindow::changeEvent(QEvent* event) {
    // The user may be back from mending a database elsewhere.
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        m_workspace.checker().recheck();
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(m_files->mayLeave());
    QSettings().setValue("geometry", saveGeometry());
    if (m_pages->currentWidget() == m_workbench) {
        m_workbench->rememberSizes();
    }
}

void MainWindow::addToolBarOf(const Actions& actions) {
    m_toolBar->setMovable(false);
    m_toolBar->setIconSize({18, 18});
    m_toolBar->hide();
    for (const auto& [name, look] : {std::pair("start", "primary"), {"stop", "plain"}, {"apply", "primary"}}) {
        QAction* action = actions.named(name);
        auto* button = new QToolButton;
        button->setObjectName(QString(name) + "Button");
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        setLook(button, look);
        QAction* slot = m_toolBar->addWidget(button);
        if (action == actions.named("apply")) {
            connect(&m_workspace, &Workspace::refreshed, this,
                    [this, slot] { slot->setVisible(m_workspace.draftChanges() > 0); });
        }
    }
    for (const auto& group : std::vector<std::vector<const char*>>{
             {"new", "open", "save"}, {"undo", "redo", "delete"}, {"arrange", "fit"}}) {
        m_toolBar->addSeparator();
        for (const char* name : group) {
            m_toolBar->addAction(actions.named(name));
        }
    }
    auto* status = new QWidget;
    status->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    QBoxLayout* parts = row(status, 4, 6);
    parts->addStretch();
    parts->addWidget(m_summaryIcon);
    parts->addWidget(m_summary);
    m_toolBar->addWidget(status);
}

void MainWindow::addWelcome(const Actions& actions) {
    m_welcome->addChoice(actions.named("demo"), "running", tr("Run the demo"),
                         tr("A busy shop database, replicated live through a relay to two targets."));
    m_welcome->addChoice(actions.named("new"), "new", tr("New topology"),
                         tr("Drag in a source and a target, wire them, and press Start."));
    m_welcome->addChoice(actions.named("open"), "open", tr("Open a topology"),
                         tr("Edit a saved one, or watch one that is already running."));
    m_welcome->setRecent(FileFlow::recentFiles());
    connect(m_welcome, &Welcome::fileChosen, this, [this](const QString& file) { open(file, false); });
}

QWidget* MainWindow::makeBanner() {
    auto* banner = new QFrame;
    setLook(banner, "banner");
    auto* dismiss = new QToolButton;
    dismiss->setIcon(themedIcon("close"));
    dismiss->setAccessibleName(tr("Dismiss"));
    connect(dismiss, &QToolButton::clicked, banner, &QWidget::hide);
    m_banner->setObjectName("banner");
    QBoxLayout* parts = row(banner, 4, 8);
    parts->addSpacing(8);
    parts->addWidget(new IconLabel("failed", &Colors::error, 16));
    parts->addWidget(m_banner, 1);
    parts->addWidget(dismiss);
    banner->hide();
    return banner;
}

void MainWindow::showBanner(const QString& text) {
    m_banner->setText(text);
    m_banner->parentWidget()->setVisible(!text.isEmpty());
}

void MainWindow::refresh() {
    const bool working = m_pages->currentWidget() == m_workbench;
    setWindowTitle(working ? m_workspace.title().replace("[*]", "[*][*]") + "[*] – Redoweave" : "Redoweave");
    setWindowModified(working && m_workspace.document().isModified());
    const Mark summary = m_run->summary();
    m_summaryIcon->setIcon(summary.icon, summary.tone);
    m_summary->setText(summary.word);
}

} // namespace redoweave::ui
