#pragma once

#include "ui/session/Request.h"

#include <QDialog>

class QLabel;

namespace redoweave::ui {

class Table;
class Workspace;

/// Waits until all that has been committed is applied, and then brings a PostgreSQL target's sequences up to date.
/// It deletes itself when it is closed, which ends the wait.
class CutOverForm final : public QDialog {
    Q_OBJECT

public:
    CutOverForm(Workspace& workspace, std::string node, QWidget* parent);

private:
    void begin();
    void await(std::uint64_t barrier);
    void advance(bool caughtUp);
    void end(const QString& text, bool wrong);

    Workspace& m_workspace;
    std::string m_node;
    Request m_request;
    QLabel* m_result;
    Table* m_sequences;
    QPushButton* m_go;
};

} // namespace redoweave::ui
