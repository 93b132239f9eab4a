#pragma once

#include "engine/runtime/enroll/Enrollment.h"
#include "ui/features/TaskDialog.h"
#include "ui/session/Worker.h"

class QCheckBox;
class QLineEdit;

namespace redoweave::ui {

/// The Enroll dialog: writes the folders of the bus and the sites, on its own Worker. It deletes itself when closed.
/// The Workspace must outlive it.
class EnrollForm final : public TaskDialog {
    Q_OBJECT

public:
    /// Offers to enroll only the sites of `node`, unless that is empty.
    EnrollForm(Workspace& workspace, const std::string& node, QWidget* parent);

private:
    void browse();
    void begin();
    void showReport(const EnrollReport& report);

    std::vector<std::string> m_own; ///< The node's sites.
    QComboBox* m_scope;
    QLineEdit* m_folder;
    QCheckBox* m_revokes;
    QPushButton* m_go;
    Worker m_worker;
};

} // namespace redoweave::ui
