#pragma once

#include <QStringList>

#include <filesystem>
#include <optional>

class QWidget;

/// The modal dialogs. Each runs a nested event loop, during which the calling widget may be deleted.
namespace redoweave::ui {

enum class FileKind { Topology, Database, Png, Svg, Csv, Any };
enum class FileUse {
    Existing,
    ExistingOrNew, ///< An existing file is accepted without a question.
    Replace,       ///< Will be overwritten, so an existing file needs confirmation.
    Folder,        ///< An existing folder instead of a file.
};

/// Asks for a file, starting at `suggestion`.
///
/// Always choose files with this. Native dialogs and Qt's default icons look into files to tell their type, and
/// closing a database outside SQLite drops every lock which the embedded engine holds on it.
std::optional<std::filesystem::path> chooseFile(QWidget* parent, const QString& title, FileKind kind, FileUse use,
                                                const std::filesystem::path& suggestion);

/// Asks a plain-text question. Returns the index of the chosen answer, or nullopt for Cancel. The optional `fields`
/// widget is shown above the buttons, and the caller still owns it afterwards.
std::optional<int> ask(QWidget* parent, const QString& question, const QString& detail, const QStringList& answers,
                       QWidget* fields = nullptr);

} // namespace redoweave::ui
