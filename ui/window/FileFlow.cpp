#include "ui/window/FileFlow.h"

#include "engine/support/notices/Storage.h"
#include "ui/theme/Dialogs.h"
#include "ui/theme/Wording.h"

#include <QFile>
#include <QSettings>
#include <QWidget>

namespace redoweave::ui {
namespace {

constexpr const char* recentKey = "recentFiles";

QString shellWord(QString text) {
    const bool plain = std::all_of(text.begin(), text.end(),
                                   [](QChar c) { return c.isLetterOrNumber() || QString("/._-").contains(c); });
    return plain ? text : "'" + text.replace("'", "'\\''") + "'";
}

} // namespace

FileFlow::FileFlow(Workspace& workspace, DemoFactory makeDemo, QWidget* window)
    : QObject(window), m_workspace(workspace), m_makeDemo(std::move(makeDemo)), m_window(window) {}

void FileFlow::startNew() {
    leave([this] { m_workspace.document().clear(); });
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
        if (then) {
            then();
        }
    });
}

void FileFlow::runDemo() {
    leave([this] {
        m_workspace.document().clear();
        m_worker.post(m_makeDemo, [this, departure = m_departures](const Outcome<RunningDemo>& outcome) {
            if (outcome.failure) {
                emit m_workspace.failed(*outcome.failure);
            } else if (departure == m_departures) {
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
    // What gave no element at all may be anything, even a database, and is never written over.
    if (file.empty() || (m_workspace.document().saved().nodes.empty() && !m_workspace.document().unread().empty())) {
        return saveAs();
    }
    return mayOverwrite() && write(file);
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
        return mayOverwrite() && write(*file);
    }
    const Document& document = m_workspace.document();
    if (m_workspace.monitor().hasState() &&
        !ask(m_window, tr("Save under another name?"),
             tr("Queued changes and progress stay with the old file. The new one starts afresh, and replication "
                "in this window stops."),
             {tr("Save")})) {
        return false;
    }
    if (!document.unread().empty() && !document.saved().nodes.empty() &&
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
    ++m_departures;
    m_workspace.monitor().stop([this, replace] {
        // The demo's databases are closed and removed where that may block.
        m_worker.post([demo = m_workspace.exchangeDemo({})] { return true; }, [](const Outcome<bool>& /*gone*/) {});
        replace();
    });
}

bool FileFlow::mayStopEngine() {
    const Phase phase = m_workspace.monitor().phase();
    return (phase != Phase::Hosting && phase != Phase::Starting) ||
           ask(m_window, tr("Stop replicating?"),
               tr("Replication runs inside this window, so it stops now, and catches up at the next start. To keep "
                  "it going without the window, run:") +
                   "\n\nredoweave-cli run " + shellWord(toQt(m_workspace.topology().file)),
               {tr("Stop replicating")});
}

bool FileFlow::mayOverwrite() {
    const Document& document = m_workspace.document();
    const QString file = toQt(document.topology().file);
    if (document.unread().empty() || !QFile::exists(file)) {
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
