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
class Workbench;
class Workspace;

/// Every action of the window, in its menu and with its shortcut, enabled when it can be used.
class Actions final : public QObject {
    Q_OBJECT

public:
    Actions(QMainWindow& window, Workspace& workspace, FileFlow& files, RunFlow& run, Workbench& workbench);

    [[nodiscard]] QAction* named(const char* name) const;
    [[nodiscard]] QMenu& templateMenu() const { return *m_templates; }

signals:
    /// Empty for the system's.
    void languageChosen(const QString& name);

private:
    using Test = std::function<bool()>;

    /// It takes the icon of its name, where there is one.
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
    Workbench& m_workbench;
    Test m_isWorking;
    QMenu* m_templates = nullptr;
};

} // namespace redoweave::ui
