#pragma once

#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"

/// All that a card or a wire shows, as a value. An item repaints only when its look differs.
namespace redoweave::ui {

struct NodeLook {
    Role role = Role::Relay;
    QString name;
    QString detail; ///< Its file, or what it is.
    QString parts;  ///< Its captures, queues and applies.
    Mark mark;
    QString figure; ///< The one live number.
    std::optional<double> progress;
    QString tip;
    QString icon;                      ///< Without one, its role's.
    bool isTab = false;                ///< It is a further queue or a client.
    std::optional<SwitchState> toggle; ///< A client's.
    std::size_t members = 0;

    bool operator==(const NodeLook&) const = default;
};

/// How a backlog stands to its wire's thresholds.
enum class Strain {
    None,
    Warning, ///< Beyond one.
    Error,   ///< Beyond twice one.
};

Strain strainOf(const PropagationSpec& wire, const Backlog& backlog);

struct WireLook {
    QColor color;
    State state = State::Stopped;
    SwitchState toggle;
    QString headline; ///< Its backlog.
    Mark detail;      ///< Its lag, or its state.
    double fill = 0;  ///< From 0 to 1.
    bool flowing = false;
    bool ruled = false;
    bool scheduled = false;
    bool split = false;
    Strain strain = Strain::None;
    QString tip;
    QString members; ///< How many wires it stands for, and how many of those are on.

    bool operator==(const WireLook&) const = default;
};

/// What is left of a look when the canvas is zoomed too far out for figures to be read.
NodeLook fromAfar(const NodeLook& look);
WireLook fromAfar(const WireLook& look);

NodeLook lookOf(const Workspace& workspace, const NodeSpec& node);
/// Of a further queue or a client.
NodeLook lookOfTab(const Workspace& workspace, const std::string& name);
WireLook lookOf(const Workspace& workspace, const PropagationSpec& wire);

} // namespace redoweave::ui
