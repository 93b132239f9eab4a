#pragma once

#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"
#include "ui/widgets/PanelWidgets.h"
#include "ui/widgets/TableView.h"

namespace redoweave::ui {

/// The base of a feature's pane under the canvas. It redraws only while visible. The Workspace must outlive it.
class Panel : public QWidget {
protected:
    explicit Panel(Workspace& workspace) : m_workspace(workspace) {
        connect(&workspace, &Workspace::refreshed, this, [this] {
            track();
            refreshIfVisible();
        });
    }

    virtual void track() {}   ///< Called at each Workspace::refreshed(), even while the pane is hidden.
    virtual void refresh() {} ///< Called after track() while the pane is visible, and when it is shown.
    void refreshIfVisible() {
        if (isVisible()) {
            refresh();
        }
    }
    void showEvent(QShowEvent* /*event*/) override { refresh(); }

    Workspace& m_workspace;
};

} // namespace redoweave::ui
