#pragma once

#include "ui/session/Workspace.h"
#include "ui/theme/Widgets.h"

namespace redoweave::ui {

/// Creates the demo's files and starts its write load. It blocks and may throw, so FileFlow calls it on a worker.
using DemoFactory = std::function<RunningDemo()>;

class DraftAutosave;
struct LostDraft;

/// The File menu's operations with their confirmations: new, open, save and the demo. It also autosaves, and polls the
/// file for outside changes. New, open and the demo stop a hosted engine first, so they finish asynchronously. A Worker
/// creates and removes the demo; all else runs on the GUI thread. The Workspace must outlive it.
class FileFlow final : public QObject {
    Q_OBJECT

public:
    FileFlow(Workspace& workspace, DemoFactory makeDemo, QWidget* window);

    void startNew(const std::function<void()>& then = doNothing);
    void open();
    /// Calls `then` once the file is open.
    void openFile(const QString& file, const std::function<void()>& then = doNothing);
    void runDemo();

    /// save() and saveAs() return false if the user cancels or the save fails.
    bool save();
    bool saveAs();
    bool mayLeave(); ///< Asks about unsaved edits and about stopping replication. False on Cancel.

    /// Offers the work that an earlier window left unsaved, if there is any.
    void offerLostDraft();
    void abandonDraft(); ///< Removes the autosave, when the user closes the window deliberately.
    /// Reloads the file if another program changed it, or prompts if a reload would replace unsaved edits.
    void noticeOutsideChange();

    void commitEditor(); ///< Commits the text that is still being typed in a field.

    [[nodiscard]] static QStringList recentFiles();

signals:
    /// A non-modal question for the banner. An empty text withdraws it.
    void promptChanged(const QString& text, const std::vector<redoweave::ui::Offer>& offers);
    void restored();

private:
    void restore(const LostDraft& draft);
    bool mayOverwriteOutsideChange();
    /// Calls `replace` once the user has agreed and the engine has stopped.
    void leave(const std::function<void()>& replace);
    bool mayStopEngine();
    /// Blocks until a background engine has taken over. If none does, replication goes on in this window.
    bool handOver();
    bool mayOverwrite();
    bool write(const std::filesystem::path& file);
    void remember();

    Workspace& m_workspace;
    DemoFactory m_makeDemo;
    QWidget* m_window;
    int m_leaveCount = 0; ///< Counts leave() calls, so that a demo which is no longer wanted is dropped.
    DraftAutosave* m_autosave;
    QString m_stampSeen; ///< The file's stamp at the last poll.
    std::optional<QString> m_stampAskedAbout;
    QTimer m_watch;
    Worker m_worker;
};

} // namespace redoweave::ui
