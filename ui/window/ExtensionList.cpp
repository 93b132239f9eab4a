#include "ui/window/ExtensionList.h"

#include "engine/base/Extensions.h"
#include "ui/theme/Dialogs.h"

#include <QPointer>
#include <QPushButton>
#include <QSettings>

namespace redoweave::ui {
namespace {

constexpr const char* setting = "extensions";

QStringList chosen() {
    return QSettings().value(setting).toStringList();
}

} // namespace

std::vector<Notice> loadChosenExtensions() {
    std::vector<Notice> failures;
    for (const QString& file : chosen()) {
        try {
            sql::addExtension(file.toStdString());
        } catch (const Error& error) {
            failures.push_back(error.notice());
        }
    }
    return failures;
}

ExtensionList::ExtensionList(Workspace& workspace, QWidget* parent)
    : TaskDialog(workspace, tr("SQLite extensions"), {620, 340}, "extensionResult", parent),
      m_list(new TableView("extensions", tr("SQLite extensions"), {{tr("File")}})) {
    setLook(m_list, "boxed");
    m_list->setPlaceholder(tr("None is loaded."));
    QPushButton* adding = pushButton(tr("Add…"), [this] {
        const QPointer<ExtensionList> self(this);
        if (const auto file = chooseFile(this, tr("SQLite extensions"), FileKind::Any, FileUse::Existing, {});
            file && self) {
            add(*file);
        }
    });
    QPushButton* removing = pushButton(tr("Remove"), [this] {
        QStringList files = chosen();
        if (files.removeIf([this](const QString& file) { return m_list->selectedIds().contains(file); }) > 0) {
            store(files);
            showResult(tr("It stays loaded until the window is closed."), false);
        }
    });
    removing->setObjectName("removeExtension");
    column(this, 16, 8,
           {paragraph(tr("An extension gives SQLite targets and rules your application's own functions, collations and "
                         "virtual tables. It is a program that runs with your rights, so add only what you trust.")),
            {m_list, 1},
            m_result,
            row(nullptr, 0, 6, {adding, removing, Stretch{}, pushButton(tr("Close"), [this] { accept(); })})});
    store(chosen());
    if (const std::vector<Notice> failures = loadChosenExtensions(); !failures.empty()) {
        showResult(noticeText(failures.front()), true);
    }
}

void ExtensionList::add(const std::filesystem::path& file) {
    try {
        sql::addExtension(file);
        store(distinct(chosen() << toQt(file)));
        showResult(m_workspace.monitor().isRunning() ? tr("It is loaded. Stop and start replication to use it.")
                                                     : tr("It is loaded."),
                   false);
        m_workspace.checker().recheck();
    } catch (const Error& error) {
        showResult(noticeText(error.notice()), true);
    }
}

void ExtensionList::store(const QStringList& files) {
    QSettings().setValue(setting, files);
    m_list->setRows(files, [](const QString& file) { return TableRow{file, {{file}}}; });
}

} // namespace redoweave::ui
