#pragma once

#include <QPainterPath>
#include <QRectF>

#include <vector>

/// The sizes of the canvas's items, and the routing of wires. A node's position is the centre of its card.
namespace redoweave::ui::geometry {

constexpr double gridStep = 10;
constexpr double portReach = 15; ///< How near to a port a press must be.

constexpr QRectF card(-90, -52, 180, 104);
constexpr QPointF inPort(card.left(), 0);
constexpr QPointF outPort(card.right(), 0);

/// A further queue or a client, under its node's card. It has the card's width, so that their ports line up.
constexpr QRectF tab(-90, -18, 180, 36);
constexpr QRectF tabSwitch(52, -8, 28, 16);

constexpr double stackHeight = 10;  ///< How far the cards behind a group's show above it.
constexpr double frameHeading = 44; ///< The room for a site's name and state.

constexpr QRectF badge(-62, -23, 124, 46);
constexpr QRectF badgeSwitch(-53, -12, 30, 18);

QPointF snapped(QPointF point);

/// The curve from an out port to an in port. A right-to-left wire goes round both cards, clear of the wire in the
/// opposite direction. Each further wire between the same two nodes takes the next `lane`.
QPainterPath wirePath(QPointF from, QPointF to, int lane = 0, bool hasOpposite = false);

/// The centre of a wire's badge: on the wire and near its middle where there is room, and clear of all `obstacles`.
QPointF badgePlace(const QPainterPath& wire, const std::vector<QRectF>& obstacles);

} // namespace redoweave::ui::geometry
