#pragma once

#include "ui/session/Workspace.h"
#include "ui/theme/Wording.h"

/// Computes all that a card or a wire displays as a comparable value, so that an item repaints only when that differs.
namespace redoweave::ui {

struct NodeLook {
    Role role = Role::Relay;
    QString name;
    QString detail; ///< The database's file or server, or "Relay".
    QString parts;  ///< A summary of the node's captures, queues and applies.
    StatusMark mark;
    QString figure; ///< The one live number.
    std::optional<double> progress;
    QString tip;
    QString icon;
    bool isTab = false;                ///< For a further queue or a client.
    std::optional<SwitchState> toggle; ///< Only a client has a switch.
    std::size_t members = 0;
    bool troubled = false; ///< `mark` is a trouble of its own, and not one upstream.
    bool mistaken = false; ///< An edit that is not active has a mistake here.
    bool far = false;      ///< The canvas is zoomed far out.
    QString shortName;     ///< `name` as it fits a card, and unlike any other's. The Scene sets it.

    bool operator==(const NodeLook&) const = default;
};

/// How a wire's backlog compares with its `warn_lag` and `warn_backlog`.
enum class WarningLevel {
    None,
    Warning, ///< Above a threshold.
    Error,   ///< Above twice a threshold.
};

WarningLevel warningLevelOf(const PropagationSpec& wire, const Backlog& backlog);

struct WireLook {
    QColor color;
    State state = State::Stopped;
    SwitchState toggle;
    QString headline;  ///< The backlog, end to end.
    StatusMark detail; ///< The lag, or the state.
    double fill = 0;   ///< The backlog bar, from 0 to 1.
    bool flowing = false;
    bool ruled = false;
    bool scheduled = false;
    bool split = false;
    WarningLevel warningLevel = WarningLevel::None;
    QString tip;
    QString members;   ///< For a group: the number of members, and how many are switched on.
    StatusMark holdup; ///< Another element on the way that keeps its changes from their target. No word if none.
    bool mistaken = false;

    bool operator==(const WireLook&) const = default;
};

/// Higher for a mark that needs attention sooner.
int urgencyOf(const StatusMark& mark);

/// Strips a look of the figures that are unreadable when the canvas is zoomed far out.
NodeLook withoutFigures(const NodeLook& look);
WireLook withoutFigures(const WireLook& look);

NodeLook lookOf(const Workspace& workspace, const NodeSpec& node);
/// The look of a further queue or a client.
NodeLook lookOfTab(const Workspace& workspace, const std::string& name);
WireLook lookOf(const Workspace& workspace, const PropagationSpec& wire);

} // namespace redoweave::ui
