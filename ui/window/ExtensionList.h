#pragma once

#include "ui/features/TaskDialog.h"

namespace redoweave::ui {

/// Loads the SQLite extensions in the user's settings. Returns the failure of each that cannot be loaded.
std::vector<Notice> loadChosenExtensions();

/// The dialog in which the user chooses them.
class ExtensionList final : public TaskDialog {
    Q_OBJECT

public:
    ExtensionList(Workspace& workspace, QWidget* parent);

    void add(const std::filesystem::path& file);

private:
    void store(const QStringList& files);

    TableView* m_list;
};

} // namespace redoweave::ui
