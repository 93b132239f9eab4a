#pragma once

#include <QWidget>

namespace redoweave::ui {

class Table;
class Workspace;

/// Every wire as a row, with its switch, state and figures, for a keyboard, a screen reader or a large topology.
class PropagationsPanel final : public QWidget {
    Q_OBJECT

public:
    explicit PropagationsPanel(Workspace& workspace, QWidget* parent = nullptr);

    /// Offers one of the window's actions on the selection in the table's own menu.
    void offer(QAction* action);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void switchSelected(bool on);

    Workspace& m_workspace;
    Table* m_table;
    QWidget* m_buttons;
};

} // namespace redoweave::ui
