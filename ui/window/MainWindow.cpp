#include "ui/window/MainWindow.h"

#include "ui/canvas/Canvas.h"
#include "ui/canvas/Scene.h"
#include "ui/document/Pieces.h"
#include "ui/theme/Widgets.h"
#include "ui/window/Actions.h"
#include "ui/window/Banner.h"
#include "ui/window/DraftList.h"
#include "ui/window/RunFlow.h"
#include "ui/window/TopologyPage.h"
#include "ui/window/Welcome.h"

#include <QCloseEvent>
#include <QMenu>
#include <QScreen>
#include <QSettings>
#include <QStackedWidget>
#include <QToolBar>

namespace redoweave::ui {

MainWindow::MainWindow(Workspace& workspace, DemoFactory makeDemo)
    : m_workspace(workspace), m_files(new FileFlow(workspace, std::move(makeDemo), this)),
      m_run(new RunFlow(workspace, *m_files, this)), m_welcome(new Welcome),
      m_topologyPage(new TopologyPage(workspace)), m_pages(new QStackedWidget), m_toolBar(addToolBar(tr("Tools"))),
      m_summaryIcon(new IconLabel("stopped", &Colors::muted, 16)), m_summary(plainLabel({}, "muted")),
      m_draft(new DraftList(workspace)), m_failure(new Banner("banner", true)) {
    setWindowIcon(QIcon(":/icons/redoweave.svg"));
    setContextMenuPolicy(Qt::NoContextMenu);
    m_pages->addWidget(m_welcome);
    m_pages->addWidget(m_topologyPage);
    setCentralWidget(new QWidget);
    auto* question = new Banner("question", false);
    auto* caution = new Banner("caution", false);
    column(centralWidget(), 0, 0, {m_failure, question, caution, {m_pages, 1}});
    connect(m_run, &RunFlow::bannerChanged, caution, [caution](const QString& text) { caution->say(text); });

    connect(&workspace, &Workspace::refreshed, this, &MainWindow::refresh);
    const auto* actions = new Actions(*this, workspace, *m_files, *m_run, *m_topologyPage);
    addToolBarOf(*actions);
    addWelcome(*actions);

    connect(&workspace, &Workspace::failed, this, [this](const Notice& notice) { m_failure->say(noticeText(notice)); });
    connect(&workspace.document(), &Document::changed, this, [this] { m_failure->say({}); });
    connect(&workspace.document(), &Document::replaced, this, &MainWindow::showTopologyPage);
    connect(m_files, &FileFlow::promptChanged, question, &Banner::say);
    connect(m_files, &FileFlow::restored, &m_topologyPage->canvas(), &Canvas::mirrorAndFit);
    connect(actions, &Actions::languageChosen, this, &MainWindow::chooseLanguage);
    connect(m_run, &RunFlow::blocked, this, [this](const QString& why) {
        m_failure->say(why);
        m_topologyPage->panes().showPane(Pane::Problems);
    });
    connect(m_run, &RunFlow::starting, this, [this] {
        m_failure->say({});
        if (!m_workspace.monitor().isRunning()) {
            m_topologyPage->panes().showPane(Pane::Charts);
        }
    });
    // Queued, so that the drag has ended before any question is asked.
    connect(
        &m_topologyPage->canvas(), &Canvas::topologyDropped, this, [this](const QString& file) { open(file, false); },
        Qt::QueuedConnection);

    if (!restoreGeometry(QSettings().value("geometry").toByteArray())) {
        resize(QSize(1440, 860).boundedTo(screen()->availableSize()));
        if (screen()->availableSize().height() < 860) {
            setWindowState(Qt::WindowMaximized); // Else the title bar would push the bottom off the screen.
        }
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

void MainWindow::takeOverFrom(MainWindow& earlier) {
    earlier.m_files->abandonDraft();
    m_workspace.detachPanes();
    if (earlier.m_pages->currentWidget() == earlier.m_topologyPage) {
        showTopologyPage();
        m_topologyPage->canvas().mirror().mirror();
    }
}

void MainWindow::changeEvent(QEvent* event) {
    // The user may have fixed a database in another program.
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        m_workspace.checker().recheck();
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(m_files->mayLeave());
    if (event->isAccepted()) {
        m_files->abandonDraft();
    }
    rememberLayout();
}

void MainWindow::showTopologyPage() {
    m_toolBar->show();
    m_pages->setCurrentWidget(m_topologyPage);
    m_topologyPage->canvas().setFocus();
}

void MainWindow::chooseLanguage(const QString& name) {
    m_files->commitEditor();
    rememberLayout();
    QSettings().setValue(languageSetting, name);
    installLanguage(name);
    emit languageChanged();
}

void MainWindow::rememberLayout() {
    QSettings().setValue("geometry", saveGeometry());
    if (m_pages->currentWidget() == m_topologyPage) {
        m_topologyPage->rememberSizes();
    }
}

void MainWindow::addToolBarOf(const Actions& actions) {
    m_toolBar->setMovable(false);
    m_toolBar->setIconSize({18, 18});
    m_toolBar->hide();
    for (const auto& [name, look] :
         {std::pair("start", "primary"), {"stop", "plain"}, {"pause", "plain"}, {"apply", "primary"}}) {
        QAction* action = actions.named(name);
        auto* button = new QToolButton;
        button->setObjectName(QString(name) + "Button");
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        setLook(button, look);
        QAction* slot = m_toolBar->addWidget(button);
        if (action == actions.named("apply")) {
            connect(&m_workspace, &Workspace::refreshed, this, [this, slot, action] {
                slot->setVisible(m_workspace.draftChanges() > 0);
                action->setIconText(tr("Activate the edits (%1)").arg(m_workspace.draftChanges()));
                action->setToolTip(plainTip(m_draft->lines(30).join('\n')));
            });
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
    row(status, 4, 6, {{m_draft, 1}, m_summaryIcon, m_summary});
    m_toolBar->addWidget(status);
}

void MainWindow::addWelcome(const Actions& actions) {
    m_welcome->addChoice(actions.named("demo"), "running", tr("Run the demo"),
                         tr("A busy shop database, replicated live through a relay to two targets."));
    m_welcome->addChoice(actions.named("new"), "new", tr("New topology"),
                         tr("Drag in a source and a target, wire them, and press Start."));
    m_welcome->addChoice(actions.named("open"), "open", tr("Open a topology"),
                         tr("Edit a saved one, or watch one that is already running."));
    for (QAction* action : actions.templateMenu().actions()) {
        m_welcome->addTemplate(action);
    }
    m_welcome->addRecent(FileFlow::recentFiles());
    connect(m_welcome, &Welcome::databaseDropped, this, [this](const QString& file) {
        m_files->startNew([this, file] {
            m_topologyPage->canvas().addTemplate(templates().front().piece);
            std::string name = m_workspace.document().soleSelection();
            m_workspace.document().edit(Text::tr("choose a file"), [&](Topology& draft) {
                name = setDatabase(draft, name, file.toStdString(), true);
            });
            m_workspace.document().select({name});
        });
    });
    connect(m_welcome, &Welcome::fileChosen, this, [this](const QString& file) { open(file, false); });
}

void MainWindow::refresh() {
    const bool working = m_pages->currentWidget() == m_topologyPage;
    setWindowTitle(working ? m_workspace.title().replace("[*]", "[*][*]") + "[*] – Redoweave" : "Redoweave");
    setWindowModified(working && m_workspace.document().isModified());
    const bool lost = m_workspace.monitor().hasLostEngine() && m_workspace.monitor().phase() == EnginePhase::Stopped;
    const StatusMark summary =
        lost ? StatusMark{tr("The engine has ended. Waiting for it to run again…"), "retrying", &Colors::warning}
             : m_run->summary();
    m_summaryIcon->setIcon(summary.icon, summary.tone);
    m_summary->setText(summary.word);
}

} // namespace redoweave::ui
