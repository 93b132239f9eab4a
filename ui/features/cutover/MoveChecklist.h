#pragma once

#include "ui/session/Workspace.h"

#include <QWidget>

namespace redoweave::ui {

/// Shows how far the move to a node has come: copied, verified, prepared and cut over. It follows the Workspace, which
/// must outlive it.
class MoveChecklist final : public QWidget {
    Q_OBJECT

public:
    MoveChecklist(Workspace& workspace, const std::string& node, Qt::Orientation orientation);
};

/// The node that a move leads to at present, if the topology is one that was begun as a move or has had a cut-over.
std::optional<std::string> destinationOfMove(const Workspace& workspace);

} // namespace redoweave::ui
