#include "ui/window/Actions.h"

#include "engine/spi/Backend.h"
#include "engine/topology/Sites.h"
#include "ui/canvas/Canvas.h"
#include "ui/canvas/PictureExport.h"
#include "ui/document/Pieces.h"
#include "ui/inspector/Tasks.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Icons.h"
#include "ui/theme/Wording.h"
#include "ui/window/ExtensionList.h"
#include "ui/window/FileFlow.h"
#include "ui/window/Manual.h"
#include "ui/window/RunFlow.h"
#include "ui/window/TopologyPage.h"

#include <QActionGroup>
#include <QFile>
#include <QMainWindow>
#include <QMenuBar>
#include <QRegularExpression>
#include <QSettings>

namespace redoweave::ui {

Actions::Actions(QMainWindow& window, Workspace& workspace, FileFlow& files, RunFlow& run, TopologyPage& topologyPage)
    : QObject(&window), m_window(window), m_workspace(workspace), m_topologyPage(topologyPage),
      m_isWorking([&topologyPage, &window] { return topologyPage.isVisibleTo(&window); }) {
    QMenuBar* bar = window.menuBar();
    addFileMenu(bar->addMenu(tr("&File")), files);
    addEditMenu(bar->addMenu(tr("&Edit")), files);
    addViewMenu(bar->addMenu(tr("&View")));
    addRunMenu(bar->addMenu(tr("&Run")), run);
    addHelpMenu(bar->addMenu(tr("&Help")));
    addCanvasMenu();
}

void Actions::addCanvasMenu() {
    Canvas& canvas = m_topologyPage.canvas();
    for (const char* name : {"cut", "copy", "paste", "delete"}) {
        canvas.addAction(named(name));
    }
    auto* menu = new QMenu(&canvas);
    menu->setObjectName("canvasMenu");
    canvas.setContextMenuPolicy(Qt::CustomContextMenu);
    connect(&canvas, &QWidget::customContextMenuRequested, menu, [this, menu, &canvas](QPoint place) {
        const auto addGroup = [&](const std::vector<const char*>& names) {
            menu->addSeparator();
            for (const char* name : names) {
                menu->addAction(named(name));
            }
        };
        // The actions' enabled states are not yet updated for what this click selected.
        const std::string element = m_workspace.document().soleSelection();
        const Topology& topology = m_workspace.topology();
        menu->clear();
        for (const Task& task : tasks()) {
            if (task.suits(m_workspace, element)) {
                menu->addAction(named(task.name));
            }
        }
        if (element.empty()) {
            std::vector<const char*> names{"source", "relay", "target"};
            for (const PaletteEntry& entry : paletteEntries()) {
                if (entry.backend != nullptr) {
                    names.push_back(entry.backend->kind.key);
                }
            }
            names.insert(names.end(), {"wire", "flip"});
            addGroup(names);
        } else if (topology.nodeOfQueue(element) != nullptr) {
            addGroup({"queue", "client"});
        } else {
            addGroup({"flip"});
        }
        addGroup({"rename", "cut", "copy", "paste", "delete"});
        addGroup({"arrange", "fit"});
        menu->popup(canvas.viewport()->mapToGlobal(place));
    });
}

void Actions::addTasks(QMenu* menu) {
    const auto selected = [this] { return m_workspace.document().soleSelection(); };
    for (const Task& task : tasks()) {
        add(
            menu, task.name, task.label, {task.keys}, [=, this] { task.run(m_workspace, selected(), &m_window); },
            [=, this] { return task.suits(m_workspace, selected()); });
    }
}

QAction* Actions::named(const char* name) const {
    return findChild<QAction*>(name);
}

QAction* Actions::add(QMenu* menu, const char* name, const QString& text, const QKeySequence& keys,
                      const std::function<void()>& act, const Test& usable) {
    auto* action = new QAction(text, this);
    action->setObjectName(name);
    action->setShortcut(keys);
    // Chinese puts a menu's access key in brackets after the text, and a button has no use for it.
    static const QRegularExpression accessKey(R"(\(&.\)|&|…)");
    action->setIconText(QString(text).remove(accessKey));
    action->setToolTip(action->iconText() + "  (" + keys.toString(QKeySequence::NativeText) + ")");
    if (QFile::exists(QString(":/icons/%1.svg").arg(name))) {
        action->setIcon(themedIcon(name));
    }
    connect(action, &QAction::triggered, this, act);
    if (usable) {
        connect(&m_workspace, &Workspace::refreshed, action, [action, usable] { action->setEnabled(usable()); });
    }
    menu->addAction(action);
    return action;
}

void Actions::addFileMenu(QMenu* menu, FileFlow& files) {
    const auto isOwn = [this] { return m_isWorking() && !m_workspace.isDemo(); };
    add(menu, "new", tr("&New"), QKeySequence::New, [&files] { files.startNew(); });
    add(menu, "open", tr("&Open…"), QKeySequence::Open, [&files] { files.open(); });
    QMenu* recent = menu->addMenu(tr("Open &recent"));
    connect(menu, &QMenu::aboutToShow, this, [recent, &files] {
        recent->clear();
        for (const QString& file : FileFlow::recentFiles()) {
            recent->addAction(QString(file).replace("&", "&&"), &files, [&files, file] { files.openFile(file); });
        }
        recent->setEnabled(!recent->isEmpty());
    });
    add(
        menu, "reload", tr("Re&load"), {"Ctrl+R"},
        [this, &files] { files.openFile(toQt(m_workspace.topology().file)); },
        [this, isOwn] { return isOwn() && !m_workspace.topology().file.empty(); });
    add(menu, "demo", tr("Run the &demo"), {"Ctrl+Shift+D"}, [&files] { files.runDemo(); });
    menu->addSeparator();
    add(menu, "save", tr("&Save"), QKeySequence::Save, std::bind_front(&FileFlow::save, &files), isOwn);
    add(menu, "saveAs", tr("Save &as…"), {"Ctrl+Shift+S"}, std::bind_front(&FileFlow::saveAs, &files), isOwn);
    addExports(menu);
    menu->addSeparator();
    add(menu, "quit", tr("&Quit"), {"Ctrl+Q"}, [this] { m_window.close(); });
}

void Actions::addExports(QMenu* menu) {
    const auto exporting = [this](FileKind kind) {
        return [this, kind] {
            const Topology& topology = m_workspace.topology();
            const std::filesystem::path name = topology.file.empty() ? "replication" : topology.file.stem();
            const std::filesystem::path folder =
                m_workspace.isDemo() ? std::filesystem::path() : likelyFolder(topology);
            try {
                if (const auto file =
                        chooseFile(&m_window, tr("Export the canvas"), kind, FileUse::Replace, folder / name)) {
                    exportPicture(m_topologyPage.canvas().mirror(), *file);
                }
            } catch (const Error& error) {
                emit m_workspace.failed(error.notice());
            }
        };
    };
    const auto hasNodes = [this] { return !m_workspace.topology().nodes.empty(); };
    add(menu, "exportPng", tr("Export the canvas as &PNG…"), {"Ctrl+Shift+P"}, exporting(FileKind::Png), hasNodes);
    add(menu, "exportSvg", tr("Export the canvas as S&VG…"), {"Ctrl+Shift+G"}, exporting(FileKind::Svg), hasNodes);
}

void Actions::addClipboard(QMenu* menu) {
    Canvas& canvas = m_topologyPage.canvas();
    const auto hasNode = [this] {
        return std::ranges::any_of(m_workspace.document().selection(), [this](const std::string& name) {
            return redoweave::named(m_workspace.topology().propagations, name) == nullptr;
        });
    };
    const auto cut = [&canvas] {
        canvas.copySelection();
        canvas.deleteSelection();
    };
    // Other panes have their own use for these keys.
    for (QAction* action :
         {add(menu, "cut", tr("&Cut"), {"Ctrl+X"}, cut, hasNode),
          add(menu, "copy", tr("C&opy"), {"Ctrl+C"}, std::bind_front(&Canvas::copySelection, &canvas), hasNode),
          add(menu, "paste", tr("Past&e"), {"Ctrl+V"}, std::bind_front(&Canvas::paste, &canvas), m_isWorking)}) {
        action->setShortcutContext(Qt::WidgetShortcut);
    }
}

void Actions::addTemplates(FileFlow& files) {
    m_templates->setToolTipsVisible(true);
    int number = 0;
    for (const Template& pattern : templates()) {
        const auto insert = [this, piece = pattern.piece] { m_topologyPage.canvas().addTemplate(piece); };
        const auto start = [this, &files, insert] { m_isWorking() ? insert() : files.startNew(insert); };
        add(m_templates, pattern.name, pattern.title, QKeySequence(QString("Ctrl+Alt+%1").arg(++number)), start)
            ->setToolTip(plainTip(pattern.purpose));
    }
}

void Actions::addLanguages(QMenu* menu) {
    auto* choices = new QActionGroup(menu);
    // Each language is listed under its own name, for someone who cannot read the current one.
    for (const auto& language : {std::pair(QString(), tr("As the system")), {"en", "English"}, {"zh_CN", "简体中文"}}) {
        QAction* choice = choices->addAction(language.second);
        choice->setObjectName("language." + language.first);
        choice->setCheckable(true);
        choice->setChecked(QSettings().value(languageSetting).toString() == language.first);
        connect(choice, &QAction::triggered, this, [this, name = language.first] { emit languageChosen(name); });
        menu->addAction(choice);
    }
}

void Actions::addEditMenu(QMenu* menu, FileFlow& files) {
    QUndoStack& steps = m_workspace.document().undoStack();
    Canvas& canvas = m_topologyPage.canvas();
    QAction* undo = add(menu, "undo", tr("&Undo"), QKeySequence::Undo, std::bind_front(&QUndoStack::undo, &steps),
                        [&steps] { return steps.canUndo(); });
    QAction* redo = add(menu, "redo", tr("&Redo"), {"Ctrl+Shift+Z"}, std::bind_front(&QUndoStack::redo, &steps),
                        [&steps] { return steps.canRedo(); });
    redo->setShortcuts({redo->shortcut(), {"Ctrl+Y"}});
    connect(&steps, &QUndoStack::undoTextChanged, undo,
            [undo](QString step) { undo->setText(tr("&Undo") + " " + step.replace("&", "&&")); });
    connect(&steps, &QUndoStack::redoTextChanged, redo,
            [redo](QString step) { redo->setText(tr("&Redo") + " " + step.replace("&", "&&")); });
    menu->addSeparator();
    addClipboard(menu);
    menu->addSeparator();

    const auto adding = [&canvas](PaletteKind kind, const Backend* backend = nullptr) {
        return [&canvas, kind, backend] { canvas.add({kind, backend}); };
    };
    const auto selected = [this](std::size_t least) {
        return [this, least] { return m_workspace.document().selection().size() >= least; };
    };
    const auto stepping = [&canvas](int step) { return [&canvas, step] { canvas.selectNext(step); }; };
    add(menu, "source", tr("Add a &source"), {"Ctrl+1"}, adding(PaletteKind::Source), m_isWorking);
    add(menu, "relay", tr("Add a re&lay"), {"Ctrl+2"}, adding(PaletteKind::Relay), m_isWorking);
    add(menu, "target", tr("Add a &target"), {"Ctrl+3"}, adding(PaletteKind::Target), m_isWorking);
    for (const PaletteEntry& entry : paletteEntries()) {
        if (const Backend* backend = entry.backend) {
            add(menu, backend->kind.key, Text::tr(backend->form.action), {backend->form.shortcut},
                adding(entry.kind, backend), m_isWorking);
        }
    }
    add(menu, "queue", tr("Add a &queue"), {"Ctrl+5"}, adding(PaletteKind::Queue), m_isWorking);
    add(menu, "client", tr("Add a client"), {"Ctrl+6"}, adding(PaletteKind::Client), m_isWorking);
    m_templates = menu->addMenu(themedIcon("template"), tr("Add a te&mplate"));
    addTemplates(files);
    add(menu, "wire", tr("&Wire the selected nodes"), {"Ctrl+L"}, std::bind_front(&Canvas::wireSelection, &canvas),
        selected(2));
    add(menu, "delete", tr("&Delete"), QKeySequence::Delete, std::bind_front(&Canvas::deleteSelection, &canvas),
        selected(1))
        ->setShortcutContext(Qt::WidgetShortcut);
    menu->addSeparator();
    add(menu, "selectAll", tr("Select &all"), QKeySequence::SelectAll, std::bind_front(&Canvas::selectAll, &canvas),
        m_isWorking);
    add(menu, "selectNext", tr("Select &next"), {"Ctrl+]"}, stepping(1), m_isWorking);
    add(menu, "selectPrevious", tr("Select &previous"), {"Ctrl+["}, stepping(-1), m_isWorking);
    const auto inspect = [this] {
        emit m_workspace.fieldWanted(std::string(*m_workspace.document().selection().begin()), "name");
    };
    add(menu, "rename", tr("Rename"), {"F2"}, inspect,
        [this] { return m_workspace.document().selection().size() == 1; });
    add(menu, "find", tr("&Find…"), {"Ctrl+F"}, std::bind_front(&Canvas::search, &canvas), m_isWorking);
    add(menu, "inspect", tr("Go to the &inspector"), {"Ctrl+I"}, inspect, selected(1));
    add(
        menu, "toCanvas", tr("Go to the can&vas"), {"Ctrl+K"}, [&canvas] { canvas.setFocus(); }, m_isWorking);
    add(menu, "arrange", tr("Arran&ge the nodes"), {"Ctrl+Shift+L"}, std::bind_front(&Canvas::arrange, &canvas),
        m_isWorking);
}

void Actions::addViewMenu(QMenu* menu) {
    Canvas& canvas = m_topologyPage.canvas();
    const auto zooming = [&canvas](double factor) { return [&canvas, factor] { canvas.zoomBy(factor); }; };
    add(menu, "zoomIn", tr("Zoom &in"), {}, zooming(1.25), m_isWorking)->setShortcuts({{"Ctrl++"}, {"Ctrl+="}});
    add(menu, "zoomOut", tr("Zoom &out"), {"Ctrl+-"}, zooming(0.8), m_isWorking);
    add(menu, "fit", tr("&Fit to the window"), {"Ctrl+0"}, std::bind_front(&Canvas::fit, &canvas), m_isWorking);
    menu->addSeparator();
    m_topologyPage.panes().addEntriesTo(*menu);
    menu->addSeparator();
    QAction* dark = add(menu, "dark", tr("&Dark theme"), {"Ctrl+Shift+T"}, [] {
        applyScheme(currentScheme() == Scheme::Dark ? Scheme::Light : Scheme::Dark);
        QSettings().setValue(darkThemeSetting, currentScheme() == Scheme::Dark);
    });
    dark->setCheckable(true);
    dark->setChecked(currentScheme() == Scheme::Dark);
    addLanguages(menu->addMenu(tr("Lan&guage")));
}

void Actions::addRunMenu(QMenu* menu, RunFlow& run) {
    Monitor& monitor = m_workspace.monitor();
    const auto start = [&run] { run.start(); };
    const auto stop = [&monitor] { monitor.isInBackground() ? monitor.stopBackground() : monitor.stop(); };
    const auto canStart = [&] {
        return monitor.phase() == EnginePhase::Stopped && !m_workspace.topology().nodes.empty();
    };
    const auto hosting = [&monitor] { return monitor.phase() == EnginePhase::Hosting || monitor.isInBackground(); };
    const auto canApply = [this] { return m_workspace.draftChanges() > 0; };
    add(menu, "start", tr("&Start"), {"F5"}, start, canStart)->setIcon(themedIcon("start", &Colors::card));
    add(menu, "stop", tr("S&top"), {"Shift+F5"}, stop, hosting);
    add(menu, "apply", tr("&Activate the edits"), {"Ctrl+Return"}, start, canApply);
    add(menu, "startAsSite", tr("Start as a site…"), {"Ctrl+F5"}, std::bind_front(&RunFlow::startAsSite, &run),
        [=, this] { return canStart() && spansMachines(m_workspace.topology()); });
    add(menu, "deploy", tr("Deploy to all sites…"), {"Ctrl+Shift+Return"}, std::bind_front(&RunFlow::deploy, &run),
        [&monitor] { return monitor.isRunning() && !monitor.site().empty(); });
    add(menu, "extensions", tr("SQLite extensions…"), {"Ctrl+Alt+X"},
        [this, menu] { (new ExtensionList(m_workspace, menu->parentWidget()->window()))->show(); });
    named("start")->setIconVisibleInMenu(false);
    named("stop")->setIconVisibleInMenu(false);
    menu->addSeparator();

    const auto selectedSwitches = [this] {
        Names names = m_workspace.document().selection();
        std::erase_if(names, [this](const std::string& name) {
            return redoweave::named(m_workspace.topology().propagations, name) == nullptr &&
                   m_workspace.statusOf(&Snapshot::clients, name) == nullptr;
        });
        return names;
    };
    const auto flip = [this, selectedSwitches] {
        for (const std::string& name : selectedSwitches()) {
            m_workspace.flipSwitch(name);
        }
    };
    const auto switching = [&run](bool on) { return [&run, on] { run.setAllSwitches(on); }; };
    const auto hasSwitches = [this] { return !m_workspace.snapshot().propagations.empty(); };
    add(menu, "flip", tr("&Flip the switch"), {"Ctrl+E"}, flip, [=] { return !selectedSwitches().empty(); });
    QAction* pause = add(menu, "pause", tr("&Pause all"), {"F8"}, std::bind_front(&RunFlow::pauseOrResume, &run),
                         [=, &monitor] { return monitor.isRunning() && hasSwitches(); });
    pause->setToolTip(
        plainTip(tr("Switches every wire off, while the captures go on. Resuming switches the same wires on again.")));
    connect(&m_workspace, &Workspace::refreshed, pause, [pause, &run, shown = false]() mutable {
        if (const bool paused = run.isPaused(); std::exchange(shown, paused) != paused) {
            pause->setText(paused ? tr("Res&ume all") : tr("&Pause all"));
            pause->setIconText(paused ? tr("Resume all") : tr("Pause all"));
            pause->setIcon(themedIcon(paused ? "start" : "pause"));
        }
    });
    add(menu, "allOff", tr("Switch all wires &off"), {"F6"}, switching(false), hasSwitches);
    add(menu, "allOn", tr("Switch all wires o&n"), {"Shift+F6"}, switching(true), hasSwitches);
    menu->addSeparator();
    addTasks(menu);
    menu->addSeparator();
    add(menu, "check", tr("&Check the databases again"), {"F7"},
        std::bind_front(&Checker::recheck, &m_workspace.checker()), m_isWorking);
}

void Actions::addHelpMenu(QMenu* menu) {
    add(menu, "manual", tr("&Manual"), {"F1"}, [this] {
        const QString page = Manual::pageFor(QApplication::focusWidget());
        auto* manual = m_window.findChild<Manual*>();
        manual = manual != nullptr ? manual : new Manual(&m_window);
        manual->show();
        if (!manual->isActiveWindow() || page != Manual::pageFor(nullptr)) {
            manual->turnTo(page);
        }
        manual->activateWindow();
    })->setShortcutContext(Qt::ApplicationShortcut);
    add(menu, "about", tr("&About Redoweave"), {"Shift+F1"}, [this] {
        ask(&m_window, "Redoweave " + QCoreApplication::applicationVersion(),
            tr("Designs, runs and monitors replication between databases.") + "\n\n" +
                tr("Free software under the GNU General Public License, version 3 or later. Built with Qt, "
                   "QCustomPlot and SQLite."),
            {});
    });
}

} // namespace redoweave::ui
