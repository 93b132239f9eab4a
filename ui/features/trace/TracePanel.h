#pragma once

#include "engine/features/trace/Trace.h"
#include "ui/features/Panel.h"
#include "ui/session/Worker.h"

#include <stop_token>

namespace redoweave::ui {

class TraceStepView;

/// The Trace pane: lists each change to one row, and what each element did with it. The canvas highlights the selected
/// change. traceRow() runs on the pane's Worker, and destruction stops it. The Workspace must outlive the pane.
class TracePanel final : public Panel {
    Q_OBJECT

public:
    explicit TracePanel(Workspace& workspace);
    ~TracePanel() override;

    void trace(const RowQuery& row);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void traceTyped();
    void start(const RowQuery& row);
    void clear(const QString& placeholder); ///< Clears the shown trace and cancels a running one.
    void refresh() override;                ///< Lists the sources' tables.
    void showTrace(Trace trace);
    void showChosen();
    /// The selected change and step, or nulls.
    [[nodiscard]] std::pair<const TracedChange*, const TraceStep*> chosen() const;

    QComboBox* m_tables;
    QLineEdit* m_key;
    ElidedLabel* m_remarks;
    TableView* m_steps;
    TraceStepView* m_view;
    Trace m_trace;
    int m_listedRevision = -1;
    std::stop_source m_stop;
    Worker m_worker; ///< Separate, since searching a long archive would block the Monitor's worker.
};

} // namespace redoweave::ui
