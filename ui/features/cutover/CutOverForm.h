#pragma once

#include "engine/runtime/move/CutOver.h"
#include "ui/features/TaskDialog.h"
#include "ui/widgets/TableView.h"

#include <QCheckBox>

namespace redoweave::ui {

/// The Cut over dialog: prepares a target, cuts over to it and ends the move, on a worker of its own. It deletes itself
/// when closed, which cancels the work. The Workspace must outlive it.
class CutOverForm final : public TaskDialog {
    Q_OBJECT

public:
    CutOverForm(Workspace& workspace, std::string node, QWidget* parent);
    ~CutOverForm() override { m_cancelled = true; }

private:
    /// Returns false, having said why, where nothing can be done now.
    bool begin();
    void cutOver(bool prepare);
    void finishTheMove();
    void observe(CutOverStep step, const std::vector<std::string>& awaited); ///< Runs on the worker.
    void showReport(const CutOverReport& report, bool prepare);
    void list(const std::vector<Notice>& findings);
    void end(const QString& text, bool wrong);

    std::string m_node;
    TableView* m_findings;
    QCheckBox* m_accepts;
    QCheckBox* m_reverses;
    QWidget* m_buttons;
    std::atomic<bool> m_cancelled = false;
    std::optional<std::pair<CutOverStep, std::vector<std::string>>> m_observed; ///< Used only by the worker.
    Worker m_worker;
};

} // namespace redoweave::ui
