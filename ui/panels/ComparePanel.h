#pragma once

#include "engine/model/Comparison.h"
#include "ui/session/Worker.h"

#include <QWidget>

#include <atomic>
#include <memory>

class QComboBox;
class QProgressBar;
class QToolButton;

namespace redoweave::ui {

class ElidedLabel;
class Table;
class Workspace;

/// Compares a target with what its rules should have delivered, shows the rows that differ, and repairs them.
class ComparePanel final : public QWidget {
    Q_OBJECT

public:
    explicit ComparePanel(Workspace& workspace, QWidget* parent = nullptr);
    ~ComparePanel() override;

    /// Begins with an apply, or with one of a node's, unless a comparison is under way.
    void compareAt(const std::string& element);

protected:
    void showEvent(QShowEvent* event) override;

private:
    using Cancellation = std::shared_ptr<std::atomic<bool>>;

    void refresh();
    void start(bool repair);
    void cancel();
    void askToRepair();
    void showProgress(const ComparisonReport& report);
    /// Ends the comparison that is under way, if any. `placeholder` is for an empty list.
    void showResult(ComparisonReport report, const QString& status, const QString& placeholder);
    void showChosen();

    Workspace& m_workspace;
    QComboBox* m_applies;
    QToolButton* m_start;
    QToolButton* m_cancel;
    QToolButton* m_repair;
    QProgressBar* m_progress;
    ElidedLabel* m_status;
    Table* m_list;
    Table* m_values;
    ComparisonReport m_report;
    Cancellation m_running; ///< Null while none is under way.
    Worker m_worker;
};

} // namespace redoweave::ui
