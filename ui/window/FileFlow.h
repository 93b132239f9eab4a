#pragma once

#include "ui/session/Workspace.h"
#include "ui/theme/Widgets.h"

namespace redoweave::ui {

/// Makes the demo's files and starts its write load. It blocks, and may throw.
using DemoFactory = std::function<RunningDemo()>;

class Drafts;
struct LostDraft;

/// New, open, save and the demo, with the questions that must come first.
class FileFlow final : public QObject {
    Q_OBJECT

public:
    FileFlow(Workspace& workspace, DemoFactory makeDemo, QWidget* window);

    void startNew(const std::function<void()>& then = {});
    void open();
    /// Calls `then` once it is open.
    void openFile(const QString& file, const std::function<void()>& then = {});
    void runDemo();

    /// These return false when the user cancels or the save fails.
    bool save();
    bool saveAs();
    /// Asks about unsaved work, and about stopping replication.
    bool mayLeave();

    /// Offers the work that an earlier window left unsaved, if there is any.
    void offerLostDraft();
    /// Gives up the copy that is kept of unsaved work, as the window closes on the user's word.
    void abandonDraft();
    /// Takes over a change that another program has made to the file, or asks where that would cost edits.
    void noticeOutsideChange();

    /// Takes over what is still being typed in a field.
    void commitEditor();

    [[nodiscard]] static QStringList recentFiles();

signals:
    /// Something to decide, in the user's own time. An empty text withdraws it.
    void asking(const QString& text, const std::vector<redoweave::ui::Offer>& offers);
    void restored();

private:
    void restore(const LostDraft& draft);
    bool mayOverwriteOutsideChange();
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
    Drafts* m_drafts;
    QString m_stampSeen; ///< At the last look.
    std::optional<QString> m_stampAskedAbout;
    QTimer m_watch;
    Worker m_worker;
};

} // namespace redoweave::ui
