#pragma once

#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/PanelWidgets.h"
#include "ui/widgets/TableView.h"

#include <QDialog>

namespace redoweave::ui {

/// The base of a dialog that stays open and shows what its action came to. It deletes itself when closed, and closes
/// when another topology is opened. The Workspace must outlive it.
class TaskDialog : public QDialog {
protected:
    TaskDialog(Workspace& workspace, const QString& title, QSize size, const char* resultName, QWidget* parent)
        : QDialog(parent), m_workspace(workspace), m_result(paragraph({})) {
        setWindowTitle(title + " – Redoweave");
        setAttribute(Qt::WA_DeleteOnClose);
        resize(size);
        m_result->setObjectName(resultName);
        connect(&workspace.document(), &Document::replaced, this, &QDialog::reject);
    }

    void showResult(const QString& text, bool wrong) {
        setLook(m_result, wrong ? "complaint" : "");
        m_result->setText(breakable(text));
    }

    Workspace& m_workspace;
    QLabel* m_result;
};

} // namespace redoweave::ui
