#pragma once

#include "ui/window/FileFlow.h"

#include <QMainWindow>

class QStackedWidget;

namespace redoweave::ui {

class Actions;
class Banner;
class DraftList;
class IconLabel;
class RunFlow;
class Welcome;
class TopologyPage;

/// The main window: assembles the start page, the panes, the menus and the file and run flows. The Workspace holds all
/// state and must outlive it, so a change of language can replace the window while replication goes on.
class MainWindow final : public QMainWindow {
    Q_OBJECT

public:
    MainWindow(Workspace& workspace, DemoFactory makeDemo);

    void open(const QString& file, bool start);
    [[nodiscard]] FileFlow& files() const { return *m_files; }
    /// Continues from `earlier`, which shares the Workspace. Destroy `earlier` afterwards.
    void takeOverFrom(MainWindow& earlier);

signals:
    void languageChanged(); ///< Another language was installed. The owner must make a new window to show it.

protected:
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void addToolBarOf(const Actions& actions);
    void addWelcome(const Actions& actions);
    void showTopologyPage();
    void chooseLanguage(const QString& name);
    void rememberLayout();
    void refresh();

    Workspace& m_workspace;
    FileFlow* m_files;
    RunFlow* m_run;
    Welcome* m_welcome;
    TopologyPage* m_topologyPage;
    QStackedWidget* m_pages;
    QToolBar* m_toolBar;
    IconLabel* m_summaryIcon;
    QLabel* m_summary;
    DraftList* m_draft;
    Banner* m_failure;
};

} // namespace redoweave::ui
