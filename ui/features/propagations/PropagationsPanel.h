#pragma once

#include "ui/features/Panel.h"

namespace redoweave::ui {

/// The Propagations pane: every wire as a row with its switch, state and figures. It replaces the canvas for a
/// keyboard, a screen reader or a large topology. The Workspace must outlive it.
class PropagationsPanel final : public Panel {
    Q_OBJECT

public:
    explicit PropagationsPanel(Workspace& workspace);

    void offer(QAction* action); ///< Adds one of the window's actions to the table's context menu.

private:
    void refresh() override;
    void switchSelected(bool on);

    TableView* m_table;
    QWidget* m_buttons;
};

} // namespace redoweave::ui
