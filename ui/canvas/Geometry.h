#pragma once

#include <QPainterPath>
#include <QRectF>

#include <optional>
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

/// A left-to-right wire that keeps above the `cards` which stand in the row of either end, as in a block of targets.
/// Nothing where none does, or there is no room to turn.
std::optional<QPainterPath> pathAround(QPointF from, QPointF to, const std::vector<QRectF>& cards);

/// Which end of a wire no other shares, where the other is a hub's.
enum class OwnEnd { Neither, Start, End };

/// The centre of a wire's badge, clear of `cards` and `others`: beside its own end, or else on the wire and near its
/// middle, or else near it and with no card between.
QPointF badgePlace(const QPainterPath& wire, OwnEnd own, const std::vector<QRectF>& cards,
                   const std::vector<QRectF>& others);

} // namespace redoweave::ui::geometry
