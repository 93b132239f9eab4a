#include "ui/window/FileFlow.h"

#include "engine/base/notices/Storage.h"
#include "ui/document/Layout.h"
#include "ui/session/BackgroundEngine.h"
#include "ui/session/DraftAutosave.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Wording.h"

#include <QApplication>
#include <QEventLoop>
#include <QFile>
#include <QSettings>
#include <QWidget>

namespace redoweave::ui {
namespace {

constexpr const char* recentKey = "recentFiles";

} // namespace

FileFlow::FileFlow(Workspace& workspace, DemoFactory makeDemo, QWidget* window)
    : QObject(window), m_workspace(workspace), m_makeDemo(std::move(makeDemo)), m_window(window),
      m_autosave(new DraftAutosave(
          workspace.document(), [&workspace] { return !workspace.isDemo(); }, this)) {
    connect(&m_watch, &QTimer::timeout, this, [this] {
        // An editor may be in the middle of writing, so a version counts once it has been seen twice.
        const QString stamp = m_workspace.document().stampOnDisk();
        if (std::exchange(m_stampSeen, stamp) == stamp && QApplication::activeModalWidget() == nullptr) {
            noticeOutsideChange();
        }
    });
    m_watch.start(400);
}

void FileFlow::startNew(const std::function<void()>& then) {
    leave([this, then] {
        m_workspace.document().clear();
        then();
    });
}

void FileFlow::open() {
    const std::filesystem::path near = recentFiles().value(0).toStdString();
    if (const auto file = chooseFile(m_window, tr("Open a topology"), FileKind::Topology, FileUse::Existing, near)) {
        openFile(toQt(*file));
    }
}

void FileFlow::openFile(const QString& file, const std::function<void()>& then) {
    // The file may turn out to be a database, which must not be read while an engine here holds locks on it.
    leave([this, file, then] {
        m_workspace.document().open(file.toStdString());
        remember();
        then();
    });
}

void FileFlow::runDemo() {
    leave([this] {
        m_workspace.document().clear();
        m_worker.post(m_makeDemo, [this, leaveCount = m_leaveCount](const JobResult<RunningDemo>& outcome) {
            if (outcome.failure) {
                emit m_workspace.failed(*outcome.failure);
            } else if (leaveCount == m_leaveCount) {
                m_workspace.exchangeDemo(outcome.value);
                m_workspace.document().open(outcome.value.topologyFile);
                m_workspace.monitor().start(m_workspace.document().saved());
            }
        });
    });
}

bool FileFlow::save() {
    commitEditor();
    const std::filesystem::path file = m_workspace.topology().file;
    // A file from which no node was parsed may be anything, even a database, so it is never overwritten.
    if (file.empty() ||
        (m_workspace.document().saved().nodes.empty() && !m_workspace.document().parseProblems().empty())) {
        return saveAs();
    }
    return mayOverwriteOutsideChange() && mayOverwrite() && write(file);
}

bool FileFlow::saveAs() {
    commitEditor();
    const std::filesystem::path current = m_workspace.topology().file;
    const std::filesystem::path suggestion =
        current.extension() == ".toml" ? current : likelyFolder(m_workspace.topology()) / "replication.toml";
    auto file = chooseFile(m_window, tr("Save the topology"), FileKind::Topology, FileUse::Replace, suggestion);
    if (!file) {
        return false;
    }
    if (*file == current) {
        return mayOverwriteOutsideChange() && mayOverwrite() && write(*file);
    }
    const Document& document = m_workspace.document();
    if (m_workspace.monitor().hasState() &&
        !ask(m_window, tr("Save under another name?"),
             tr("Queued changes and progress stay with the old file. The new one starts afresh, and replication "
                "in this window stops."),
             {tr("Save")})) {
        return false;
    }
    if (!document.parseProblems().empty() && !document.saved().nodes.empty() &&
        !ask(m_window, tr("Save without what could not be read?"),
             tr("The new file will lack the parts that are listed under Problems. The old file stays as it is."),
             {tr("Save")})) {
        return false;
    }
    if (current.empty()) {
        m_workspace.document().edit(tr("name the targets' files"),
                                    [&](Topology& draft) { avoidExistingFiles(draft, file->parent_path()); });
    }
    return write(*file);
}

bool FileFlow::mayLeave() {
    commitEditor();
    if (m_workspace.isDemo()) {
        return true;
    }
    if (m_workspace.document().isModified()) {
        const auto answer = ask(m_window, tr("Save the changes to %1?").arg(m_workspace.title()),
                                tr("They will be lost otherwise."), {tr("Save"), tr("Discard")});
        if (!answer || (*answer == 0 && !save())) {
            return false;
        }
    }
    return mayStopEngine();
}

void FileFlow::offerLostDraft() {
    const std::optional<LostDraft> draft = DraftAutosave::findLost();
    if (!draft) {
        return;
    }
    const std::filesystem::path& file = draft->topology.file;
    emit promptChanged(file.empty() ? tr("A new topology had not been saved when Redoweave last ended.")
                                    : tr("Changes to %1 had not been saved when Redoweave last ended.").arg(toQt(file)),
                       {{tr("Restore"), [this, draft] { restore(*draft); }}, {tr("Discard"), [this, draft] {
                                                                                  DraftAutosave::remove(*draft);
                                                                                  offerLostDraft();
                                                                              }}});
}

void FileFlow::abandonDraft() {
    m_autosave->abandon();
}

void FileFlow::noticeOutsideChange() {
    Document& document = m_workspace.document();
    const QString stamp = document.stampOnDisk();
    // A file from which no node was parsed may be a database, which changes all the time.
    const bool watched = !document.saved().nodes.empty() || document.topology().file.extension() == ".toml";
    if (stamp == document.stamp() || !watched) {
        if (std::exchange(m_stampAskedAbout, std::nullopt)) {
            emit promptChanged({}, {});
        }
        return;
    }
    if (m_stampAskedAbout == stamp) {
        return;
    }
    commitEditor();
    if (!document.isModified() && !stamp.isEmpty()) {
        document.reload();
        return;
    }
    m_stampAskedAbout = stamp;
    if (stamp.isEmpty()) {
        emit promptChanged(tr("%1 is no longer on the disk.").arg(m_workspace.title()),
                           {{tr("Save it again"), [this] { save(); }}});
        return;
    }
    emit promptChanged(
        tr("Another program has changed %1, and you have unsaved changes here.").arg(m_workspace.title()),
        {{tr("Take the file's version"), [this] { m_workspace.document().reload(); }},
         {tr("Keep mine"), [this, stamp] { m_workspace.document().setStamp(stamp); }}});
}

void FileFlow::restore(const LostDraft& draft) {
    const auto edit = [this, draft] {
        Document& document = m_workspace.document();
        document.edit(tr("restore"), [&](Topology& topology) {
            topology = draft.topology;
            placeNodes(topology);
        });
        if (document.isModified()) {
            document.setStamp(draft.stamp); // A file that has changed since then is not overwritten unasked.
        }
        DraftAutosave::remove(draft);
        emit restored();
        offerLostDraft();
    };
    if (draft.topology.file.empty()) {
        startNew(edit);
    } else {
        openFile(toQt(draft.topology.file), edit);
    }
}

bool FileFlow::mayOverwriteOutsideChange() {
    const Document& document = m_workspace.document();
    if (!document.isStale() || document.stampOnDisk().isEmpty()) {
        return true;
    }
    const auto answer =
        ask(m_window, tr("Another program has changed %1").arg(m_workspace.title()),
            tr("Saving would overwrite its changes. If you take the file's version instead, Undo brings yours back."),
            {tr("Take the file's version"), tr("Overwrite")});
    if (answer == 0) {
        m_workspace.document().reload();
    }
    return answer == 1;
}

void FileFlow::commitEditor() {
    if (QWidget* editor = m_window->focusWidget(); editor != nullptr && editor->hasFocus()) {
        editor->clearFocus();
        editor->setFocus();
    }
}

QStringList FileFlow::recentFiles() {
    return QSettings().value(recentKey).toStringList();
}

void FileFlow::leave(const std::function<void()>& replace) {
    if (!mayLeave()) {
        return;
    }
    ++m_leaveCount;
    m_workspace.monitor().stop([this, replace] {
        // Drop the demo on the worker, since closing and removing its databases may block.
        m_worker.post([demo = m_workspace.exchangeDemo({})] { return true; }, [](const JobResult<bool>& /*gone*/) {});
        replace();
    });
}

bool FileFlow::mayStopEngine() {
    const EnginePhase phase = m_workspace.monitor().phase();
    if (phase != EnginePhase::Hosting && phase != EnginePhase::Starting) {
        return true;
    }
    const std::optional<int> answer =
        ask(m_window, tr("Keep replicating without this window?"),
            tr("It can go on in the background, where the next window finds it, until you stop it or shut the machine "
               "down. If it stops now, it catches up at the next start."),
            {tr("Keep replicating"), tr("Stop replicating")});
    return answer == 1 || (answer == 0 && handOver());
}

bool FileFlow::handOver() {
    Monitor& monitor = m_workspace.monitor();
    const std::filesystem::path file = m_workspace.topology().file;
    const auto waitUntil = [](const std::function<bool()>& done) {
        while (!done()) { // The monitor's timer wakes it.
            QCoreApplication::processEvents(QEventLoop::ExcludeUserInputEvents | QEventLoop::WaitForMoreEvents);
        }
    };
    waitUntil([&] { return monitor.phase() != EnginePhase::Starting; });
    if (monitor.phase() != EnginePhase::Hosting) {
        return false; // The start has failed, and the window says why.
    }
    const Topology running = monitor.written();
    const Hosting hosting{.acceptsDeploy = monitor.hosting().acceptsDeploy};
    bool stopped = false;
    monitor.stop([&] { stopped = true; });
    waitUntil([&] { return stopped; });

    const auto complaint = [&] {
        QFile log(toQt(BackgroundEngine::logOf(file)));
        const QString text = log.open(QIODevice::ReadOnly) ? QString::fromUtf8(log.readAll()) : QString();
        return text.contains("redoweave: ") ? text.section("redoweave: ", 1).trimmed() : QString();
    };
    const bool launched = BackgroundEngine::launch(file, hosting.acceptsDeploy, m_workspace.keychain());
    waitUntil([&, end = Steady::now() + 30s] {
        return !launched || monitor.isRunning() || !complaint().isEmpty() || Steady::now() > end;
    });
    if (monitor.isRunning()) {
        return true;
    }
    monitor.start(running, hosting);
    emit promptChanged(
        tr("The background engine did not start, so replication goes on in this window. %1").arg(complaint()), {});
    return false;
}

bool FileFlow::mayOverwrite() {
    const Document& document = m_workspace.document();
    const QString file = toQt(document.topology().file);
    if (document.parseProblems().empty() || !QFile::exists(file)) {
        return true;
    }
    QString backup = file + ".bak";
    for (int number = 2; QFile::exists(backup); ++number) {
        backup = file + ".bak" + QString::number(number);
    }
    if (!ask(m_window, tr("Save without what could not be read?"),
             tr("The file as it is now will be kept as %1.").arg(backup), {tr("Save")})) {
        return false;
    }
    if (QFile original(file); !original.copy(backup)) {
        emit m_workspace.failed(notices::fileFailed(backup.toStdString(), original.errorString().toStdString()));
        return false;
    }
    return true;
}

bool FileFlow::write(const std::filesystem::path& file) {
    try {
        m_workspace.document().save(file);
    } catch (const Error& error) {
        emit m_workspace.failed(error.notice());
        return false;
    }
    remember();
    return true;
}

void FileFlow::remember() {
    if (m_workspace.isDemo()) {
        return;
    }
    const QString file = toQt(m_workspace.topology().file);
    QStringList files = recentFiles();
    files.removeAll(file);
    if (!m_workspace.topology().nodes.empty()) {
        files.prepend(file);
    }
    QSettings().setValue(recentKey, files.mid(0, 8));
}

} // namespace redoweave::ui
