#pragma once

#include "engine/inspect/trace/Trace.h"
#include "engine/model/Whereabouts.h"
#include "ui/session/Worker.h"

#include <QWidget>

#include <stop_token>

class QComboBox;
class QLineEdit;

namespace redoweave::ui {

class ElidedLabel;
class Table;
class TraceStepView;
class Workspace;

/// One row's way: each change to it, and what each element did with that. The canvas lights the chosen change.
class TracePanel final : public QWidget {
    Q_OBJECT

public:
    explicit TracePanel(Workspace& workspace, QWidget* parent = nullptr);
    ~TracePanel() override;

    void trace(const RowQuery& row);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void traceTyped();
    void start(const RowQuery& row);
    /// Forgets the trace on show and the one under way.
    void clear(const QString& placeholder);
    void listTables();
    void showTrace(Trace trace);
    void showChosen();
    /// Nulls where none is.
    [[nodiscard]] std::pair<const TracedChange*, const TraceStep*> chosen() const;

    Workspace& m_workspace;
    QComboBox* m_tables;
    QLineEdit* m_key;
    ElidedLabel* m_remarks;
    Table* m_steps;
    TraceStepView* m_view;
    Trace m_trace;
    int m_listedRevision = -1;
    std::stop_source m_stop;
    Worker m_worker; ///< Its own, since a long archive would hold up the monitor's.
};

} // namespace redoweave::ui
