#pragma once

#include "ui/session/Workspace.h"

namespace redoweave::ui {

/// Makes the demo's files and starts its write load. It blocks, and may throw.
using DemoFactory = std::function<RunningDemo()>;

/// New, open, save and the demo, with the questions that must come first.
class FileFlow final : public QObject {
    Q_OBJECT

public:
    FileFlow(Workspace& workspace, DemoFactory makeDemo, QWidget* window);

    void startNew();
    void open();
    /// Calls `then` once it is open.
    void openFile(const QString& file, const std::function<void()>& then = {});
    void runDemo();

    /// These return false when the user cancels or the save fails.
    bool save();
    bool saveAs();
    /// Asks about unsaved work, and about stopping replication.
    bool mayLeave();

    /// Takes over what is still being typed in a field.
    void commitEditor();

    [[nodiscard]] static QStringList recentFiles();

private:
    /// Calls `replace` once the user has agreed and the engine has stopped.
    void leave(const std::function<void()>& replace);
    bool mayStopEngine();
    bool mayOverwrite();
    bool write(const std::filesystem::path& file);
    void remember();

    Workspace& m_workspace;
    DemoFactory m_makeDemo;
    QWidget* m_window;
    int m_departures = 0; ///< Tells a demo that was being made whether it is still wanted.
    Worker m_worker;
};

} // namespace redoweave::ui
