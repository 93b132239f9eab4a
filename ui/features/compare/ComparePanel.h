#pragma once

#include "engine/features/compare/CompareCommands.h"
#include "ui/features/Panel.h"
#include "ui/session/Worker.h"

#include <stop_token>

class QProgressBar;

namespace redoweave::ui {

/// The Compare pane: compares a target with what its rules should have delivered, lists the differing rows, and repairs
/// them. The comparison runs on the pane's own Worker, and destruction cancels it. The Workspace must outlive the pane.
class ComparePanel final : public Panel {
    Q_OBJECT

public:
    explicit ComparePanel(Workspace& workspace);
    ~ComparePanel() override;

    /// Starts comparing an apply, or a node's first apply, unless a comparison is running.
    void compareAt(const std::string& element);

private:
    void refresh() override;
    /// With `only`, repairs that finding alone, and keeps the others on show.
    void start(bool repair, const RowDifference* only = nullptr);
    void repairChosen();
    void traceChosen();
    [[nodiscard]] const RowDifference* chosenDifference() const;
    void cancel();
    void askToRepair();
    void showProgress(const ComparisonReport& report);
    /// Also cancels a running comparison. `placeholder` is shown if the list is empty.
    void showResult(ComparisonReport report, const QString& status, const QString& placeholder);
    void showChosen();

    QComboBox* m_applies;
    QToolButton* m_start;
    QToolButton* m_cancel;
    QToolButton* m_repair;
    QToolButton* m_repairOne;
    QToolButton* m_trace;
    QProgressBar* m_progress;
    ElidedLabel* m_status;
    TableView* m_list;
    TableView* m_values;
    ComparisonReport m_report;
    std::stop_source m_running{std::nostopstate}; ///< Has a stop state only while a comparison runs.
    Worker m_worker;
};

} // namespace redoweave::ui
