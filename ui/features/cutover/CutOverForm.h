#pragma once

#include "ui/session/EngineRequest.h"

#include <QDialog>

class QLabel;

namespace redoweave::ui {

class TableView;
class Workspace;

/// The Cut over dialog: waits on a barrier until all committed changes are applied, then advances a PostgreSQL target's
/// sequences on a worker. It deletes itself when closed, which ends the wait. The Workspace must outlive it.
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
    EngineRequest m_request;
    QLabel* m_result;
    TableView* m_sequences;
    QPushButton* m_go;
};

} // namespace redoweave::ui
