#pragma once

#include <QWidget>

namespace redoweave::ui {

class TableView;
class Workspace;

/// The Propagations pane: every wire as a row with its switch, state and figures. It replaces the canvas for a
/// keyboard, a screen reader or a large topology. The Workspace must outlive it.
class PropagationsPanel final : public QWidget {
    Q_OBJECT

public:
    explicit PropagationsPanel(Workspace& workspace, QWidget* parent = nullptr);

    void offer(QAction* action); ///< Adds one of the window's actions to the table's context menu.

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void switchSelected(bool on);

    Workspace& m_workspace;
    TableView* m_table;
    QWidget* m_buttons;
};

} // namespace redoweave::ui
