#pragma once

#include <QObject>

#include <functional>

class QAction;
class QKeySequence;
class QMainWindow;
class QMenu;

namespace redoweave::ui {

class FileFlow;
class RunFlow;
class TopologyPage;
class Workspace;

/// Builds the window's menus and shortcuts, and enables each action at every refresh if it can be used. The window owns
/// it, and the constructor's other arguments must live as long as the window.
class Actions final : public QObject {
    Q_OBJECT

public:
    Actions(QMainWindow& window, Workspace& workspace, FileFlow& files, RunFlow& run, TopologyPage& topologyPage);

    [[nodiscard]] QAction* named(const char* name) const;
    [[nodiscard]] QMenu& templateMenu() const { return *m_templates; }

signals:
    void languageChosen(const QString& name); ///< `name` is empty for the system's language.

private:
    using Test = std::function<bool()>;

    /// Adds an action, with the icon called `name` if there is one.
    QAction* add(QMenu* menu, const char* name, const QString& text, const QKeySequence& keys,
                 const std::function<void()>& act, const Test& usable = {});
    void addFileMenu(QMenu* menu, FileFlow& files);
    void addExports(QMenu* menu);
    void addEditMenu(QMenu* menu, FileFlow& files);
    void addClipboard(QMenu* menu);
    void addTemplates(FileFlow& files);
    void addLanguages(QMenu* menu);
    void addViewMenu(QMenu* menu);
    void addRunMenu(QMenu* menu, RunFlow& run);
    void addTasks(QMenu* menu);
    void addCanvasMenu();
    void addHelpMenu(QMenu* menu);

    QMainWindow& m_window;
    Workspace& m_workspace;
    TopologyPage& m_topologyPage;
    Test m_isWorking;
    QMenu* m_templates = nullptr;
};

} // namespace redoweave::ui
