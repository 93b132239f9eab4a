#pragma once

#include "ui/features/TaskDialog.h"
#include "ui/session/EngineRequest.h"

namespace redoweave::ui {

/// The Cut over dialog: waits on a barrier until all committed changes are applied, then advances a target's
/// sequences on a worker. It deletes itself when closed, which ends the wait. The Workspace must outlive it.
class CutOverForm final : public TaskDialog {
    Q_OBJECT

public:
    CutOverForm(Workspace& workspace, std::string node, QWidget* parent);

private:
    void begin();
    void await(std::uint64_t barrier);
    void advance(bool caughtUp);
    void end(const QString& text, bool wrong);

    std::string m_node;
    EngineRequest m_request;
    TableView* m_sequences;
    QPushButton* m_go;
};

} // namespace redoweave::ui
