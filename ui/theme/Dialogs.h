#pragma once

#include <QStringList>

#include <filesystem>
#include <optional>

class QWidget;

namespace redoweave::ui {

enum class FileKind { Topology, Database, Png, Svg, Csv, Any };
enum class FileUse {
    Existing,
    ExistingOrNew, ///< Used as it is when it exists.
    Replace,
    Folder, ///< An existing one, in place of a file.
};

/// Asks for a file, starting at `suggestion`.
///
/// Always choose files with this. Native dialogs and Qt's default icons look into files to tell their type, and
/// closing a database outside SQLite drops every lock which the embedded engine holds on it.
std::optional<std::filesystem::path> chooseFile(QWidget* parent, const QString& title, FileKind kind, FileUse use,
                                                const std::filesystem::path& suggestion);

/// Asks a question in plain text. Gives the index of the answer chosen, or nothing for Cancel. `fields` stands above
/// the buttons, and stays the caller's.
std::optional<int> ask(QWidget* parent, const QString& question, const QString& detail, const QStringList& answers,
                       QWidget* fields = nullptr);

} // namespace redoweave::ui
