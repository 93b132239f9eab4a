#pragma once

#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"

/// All that a card or a wire shows, as a value. An item repaints only when its look differs.
namespace redoweave::ui {

struct NodeLook {
    Role role = Role::Relay;
    QString name;
    QString detail; ///< Its file, or what it is.
    Mark mark;
    QString figure; ///< The one live number.
    std::optional<double> progress;
    QString tip;

    bool operator==(const NodeLook&) const = default;
};

struct WireLook {
    QColor color;
    State state = State::Stopped;
    SwitchState toggle;
    QString headline; ///< Its backlog.
    Mark detail;      ///< Its lag, or its state.
    double fill = 0;  ///< From 0 to 1.
    bool flowing = false;
    QString tip;

    bool operator==(const WireLook&) const = default;
};

NodeLook lookOf(const Workspace& workspace, const NodeSpec& node);
WireLook lookOf(const Workspace& workspace, const PropagationSpec& wire);

} // namespace redoweave::ui
