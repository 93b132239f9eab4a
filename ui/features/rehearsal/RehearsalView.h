#pragma once

#include "ui/features/TaskDialog.h"

#include <QFrame>

namespace redoweave::ui {

/// Lists, table by table, how the draft's rules differ from those that run. It follows the draft.
class RehearsalView final : public TaskDialog {
    Q_OBJECT

public:
    RehearsalView(Workspace& workspace, QWidget* parent);
};

/// The rehearsal's summary, with a button that opens the view. It is hidden while no running rule is edited. The
/// Workspace must outlive it.
class RehearsalStrip final : public QFrame {
    Q_OBJECT

public:
    explicit RehearsalStrip(Workspace& workspace);
};

} // namespace redoweave::ui
