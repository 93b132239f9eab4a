#include "ui/theme/Dialogs.h"

#include "engine/spi/Backend.h"
#include "ui/theme/Widgets.h"
#include "ui/theme/Wording.h"

#include <QAbstractFileIconProvider>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QHeaderView>

#include <QLineEdit>
#include <QListView>
#include <array>

namespace redoweave::ui {
namespace {

/// Chooses icons from file names alone, without opening the files.
class NameOnlyIcons final : public QAbstractFileIconProvider {
public:
    [[nodiscard]] QIcon icon(IconType kind) const override { return kind == File ? m_file : m_folder; }
    [[nodiscard]] QIcon icon(const QFileInfo& file) const override { return icon(file.isDir() ? Folder : File); }
    [[nodiscard]] QString type(const QFileInfo& file) const override {
        return file.isDir() ? Text::tr("Folder") : file.suffix();
    }

private:
    QIcon m_folder = themedIcon("open", &Colors::accent);
    QIcon m_file = themedIcon("file");
};

/// Gives Qt's dialog the window's icons, and columns that fit.
void styleDialog(QFileDialog& dialog) {
    for (const auto& [name, icon] : {std::pair("backButton", "back"),
                                     {"forwardButton", "forward"},
                                     {"toParentButton", "up"},
                                     {"newFolderButton", "new"}}) {
        if (auto* button = dialog.findChild<QAbstractButton*>(name)) {
            button->setIcon(themedIcon(icon));
        }
    }
    for (const char* name : {"listModeButton", "detailModeButton"}) {
        if (auto* button = dialog.findChild<QWidget*>(name)) {
            button->hide();
        }
    }
    // While a full path is typed, Qt selects the listed folder, and would then open the folder instead of the file.
    auto* typed = dialog.findChild<QLineEdit*>("fileNameEdit");
    if (auto* list = dialog.findChild<QListView*>("listView"); typed != nullptr && list != nullptr) {
        QObject::connect(typed, &QLineEdit::textEdited, list, [list] { list->selectionModel()->reset(); });
    }
    dialog.setViewMode(QFileDialog::Detail);
    if (auto* header = dialog.findChild<QHeaderView*>()) {
        int section = 0;
        for (const int width : {270, 90, 70, 160}) {
            header->resizeSection(section++, width);
        }
    }
    dialog.resize(780, 460);
}

QString filterOf(FileKind kind) {
    const auto* files = firstWhere(backends(), [](const Backend* backend) { return backend->kind.isFile; });
    const QStringList filters{
        Text::tr("Topologies (*.toml)"), files != nullptr ? Text::tr((*files)->form.fileFilter) : QString(),
        Text::tr("PNG images (*.png)"), Text::tr("SVG drawings (*.svg)"), Text::tr("CSV tables (*.csv)")};
    return filters[static_cast<int>(kind)];
}

} // namespace

std::optional<std::filesystem::path> chooseFile(QWidget* parent, const QString& title, FileKind kind, FileUse use,
                                                const std::filesystem::path& suggestion) {
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    NameOnlyIcons icons;
    QFileDialog dialog(parent, title);
    dialog.setIconProvider(&icons);
    dialog.setOption(QFileDialog::DontUseNativeDialog);
    dialog.setNameFilters((kind == FileKind::Any ? QStringList() : QStringList{filterOf(kind)})
                          << Text::tr("All files (*)"));
    dialog.setFileMode(use == FileUse::Existing ? QFileDialog::ExistingFile : QFileDialog::AnyFile);
    if (use == FileUse::Folder) {
        dialog.setFileMode(QFileDialog::Directory);
    } else if (use == FileUse::Replace) {
        dialog.setAcceptMode(QFileDialog::AcceptSave);
        dialog.setOption(QFileDialog::DontConfirmOverwrite);
    } else if (kind == FileKind::Database) {
        dialog.setLabelText(QFileDialog::Accept, Text::tr("Choose"));
    }
    dialog.setDirectory(suggestion.has_parent_path() ? toQt(suggestion.parent_path()) : QDir::homePath());
    if (use != FileUse::Existing) {
        dialog.selectFile(toQt(suggestion.filename()));
    }
    styleDialog(dialog);
    if (dialog.exec() != QDialog::Accepted || dialog.selectedFiles().isEmpty()) {
        return std::nullopt;
    }
    std::filesystem::path file = dialog.selectedFiles().constFirst().toStdString();
    if (use != FileUse::Replace) {
        return file;
    }
    // Force the extension, so that an export never overwrites a database that was picked by mistake.
    const char* extension = std::array{".toml", ".db", ".png", ".svg", ".csv"}.at(static_cast<std::size_t>(kind));
    if (kind != FileKind::Database && file.extension() != extension) {
        file += extension;
    }
    const bool agreed =
        !QFile::exists(toQt(file)) || ask(parent, Text::tr("Replace %1?").arg(toQt(file.filename())),
                                          Text::tr("A file of that name exists already."), {Text::tr("Replace")});
    return agreed ? std::optional(file) : std::nullopt;
}

std::optional<int> ask(QWidget* parent, const QString& question, const QString& detail, const QStringList& answers,
                       QWidget* fields) {
    QDialog dialog(parent);
    dialog.setWindowTitle("Redoweave");
    QBoxLayout* lines = column(&dialog, 22, 12);
    lines->setSizeConstraint(QLayout::SetFixedSize);
    // The detail may hold a command to be copied, so it must not get zero-width spaces.
    QLabel* body = paragraph({});
    body->setText(detail);
    for (QLabel* label : {paragraph(question, "title"), body}) {
        label->setFixedWidth(460);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        lines->addWidget(label);
    }
    if (fields != nullptr) {
        lines->addWidget(fields);
    }
    auto* buttons = new QDialogButtonBox;
    lines->addSpacing(6);
    lines->addWidget(buttons);

    std::optional<int> chosen;
    for (int index = 0; index < answers.size(); ++index) {
        QPushButton* button = buttons->addButton(answers[index], QDialogButtonBox::AcceptRole);
        button->setDefault(index == 0);
        QObject::connect(button, &QPushButton::clicked, &dialog, [&chosen, index] { chosen = index; });
    }
    buttons->addButton(answers.isEmpty() ? Text::tr("Close") : Text::tr("Cancel"), QDialogButtonBox::RejectRole);
    QObject::connect(buttons, &QDialogButtonBox::clicked, &dialog, &QDialog::accept);
    dialog.exec();
    if (fields != nullptr) {
        fields->setParent(nullptr);
    }
    return chosen;
}

} // namespace redoweave::ui
