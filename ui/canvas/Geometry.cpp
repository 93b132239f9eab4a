#include "ui/canvas/Geometry.h"

#include <algorithm>
#include <cmath>

namespace redoweave::ui::geometry {

QPointF snapped(QPointF point) {
    return {std::round(point.x() / gridStep) * gridStep, std::round(point.y() / gridStep) * gridStep};
}

QPainterPath wirePath(QPointF from, QPointF to, int lane, bool hasOpposite) {
    const double aside = lane * (badge.height() + 2 * gridStep);
    QPainterPath path(from);
    if (to.x() >= from.x()) {
        const QPointF pull(std::max((to.x() - from.x()) / 2, std::min(60.0, std::abs(to.y() - from.y()))), 0);
        const QPointF bow(0, -aside * 4 / 3); // A cubic's midpoint moves by 3/4 of its control points' offset.
        path.cubicTo(from + pull + bow, to - pull + bow, to);
        return path;
    }
    const bool oppositeRunsBetween = hasOpposite && from.x() - to.x() >= 2 * card.width();
    const bool roomBetween = !oppositeRunsBetween && std::abs(to.y() - from.y()) > card.height() + badge.height();
    // Two right-to-left wires between vertically stacked cards would otherwise overlap in the middle.
    const double middle = (from.y() + to.y()) / 2 + (from.y() < to.y() ? gridStep : -gridStep);
    const double around = hasOpposite && to.y() < from.y() ? to.y() - card.height() - aside
                                                           : std::max(from.y(), to.y()) + card.height() + aside;
    const double y = roomBetween ? middle + aside : around;
    const double turn = from.y() < to.y() ? 60 : 80;
    path.cubicTo({from.x() + turn, from.y()}, {from.x() + turn, y}, {from.x(), y});
    path.lineTo(to.x(), y);
    path.cubicTo({to.x() - turn, y}, {to.x() - turn, to.y()}, to);
    return path;
}

std::optional<QPainterPath> pathAround(QPointF from, QPointF to, const std::vector<QRectF>& cards) {
    constexpr double straight = 140; // Room for the badge.
    constexpr double turn = 45;
    const QPointF rise(0, card.top() - 28);
    QRectF afterStart;
    QRectF beforeEnd;
    for (const QRectF& each : cards) {
        if (each.left() > from.x() && each.right() < to.x()) {
            afterStart |= std::abs(each.center().y() - from.y()) < 2 * gridStep ? each : QRectF();
            beforeEnd |= std::abs(each.center().y() - to.y()) < 2 * gridStep ? each : QRectF();
        }
    }
    // The row of a hub may have one of its own fan's cards, which the wire leaves long before.
    const bool hubIsLeft = beforeEnd.left() <= afterStart.left() && from.y() != to.y();
    const bool leavesRow = !afterStart.isNull() && afterStart.left() - from.x() < 2 * straight - turn &&
                           (beforeEnd.isNull() || !hubIsLeft);
    const bool entersRow = !beforeEnd.isNull() && to.x() - beforeEnd.right() < 2 * straight - turn;
    if ((!leavesRow && !entersRow) || (leavesRow && afterStart.left() - from.x() < straight) ||
        (entersRow && to.x() - beforeEnd.right() < straight)) {
        return std::nullopt;
    }
    QPainterPath path(from);
    const auto curveTo = [&path](QPointF end) {
        const QPointF pull((end.x() - path.currentPosition().x()) / 2, 0);
        path.cubicTo(path.currentPosition() + pull, end - pull, end);
    };
    if (leavesRow) {
        path.lineTo(from + QPointF(straight, 0));
        curveTo(from + rise + QPointF(straight + turn, 0));
        path.lineTo(entersRow && beforeEnd.left() < afterStart.right() ? path.currentPosition().x()
                                                                       : afterStart.right(),
                    from.y() + rise.y());
    }
    if (entersRow) {
        const double left =
            leavesRow ? beforeEnd.left()
                      : beforeEnd.left() - std::clamp(beforeEnd.left() - from.x() - 100, 0.0, straight + turn);
        curveTo({std::max(left, path.currentPosition().x()), to.y() + rise.y()});
        path.lineTo(to + rise - QPointF(straight + turn, 0));
        curveTo(to - QPointF(straight, 0));
    }
    curveTo(to);
    return path;
}

QPointF badgePlace(const QPainterPath& wire, OwnEnd own, const std::vector<QRectF>& cards,
                   const std::vector<QRectF>& others) {
    const auto isFree = [&](QPointF centre) {
        const auto meets = [area = badge.translated(centre).adjusted(-3, -13, 3, 3)](const QRectF& obstacle) {
            return obstacle.intersects(area);
        };
        return std::ranges::none_of(cards, meets) && std::ranges::none_of(others, meets);
    };
    const QPointF start = wire.pointAtPercent(0);
    const QPointF inset(badge.right() + 16, 0);
    if (const QPointF centre = own == OwnEnd::Start ? start + inset : wire.currentPosition() - inset;
        own != OwnEnd::Neither && isFree(centre)) {
        return centre;
    }
    for (const double along : {0.5, 0.58, 0.42, 0.66, 0.34, 0.75, 0.25, 0.85, 0.15}) {
        if (const QPointF centre = wire.pointAtPercent(along).toPoint(); isFree(centre)) {
            return centre;
        }
    }
    const QPointF middle = wire.pointAtPercent(0.5).toPoint();
    for (int ring = 1; ring <= 24; ++ring) {
        for (const QPointF way : {QPointF(0, -1), {0, 1}, {1, -1}, {1, 1}, {-1, -1}, {-1, 1}, {2, 0}, {-2, 0}}) {
            const QPointF centre = middle + way * ring * 2 * gridStep;
            const QRectF between = QRectF(middle, centre).normalized().adjusted(-1, -1, 1, 1);
            if (isFree(centre) && std::ranges::none_of(cards, [&](const QRectF& each) {
                    return each.intersects(between) && !each.contains(middle);
                })) {
                return centre;
            }
        }
    }
    QPointF centre = middle;
    for (double step = gridStep; !isFree(centre); step = std::min(step + 2, badge.height())) {
        centre.ry() -= std::round(step);
    }
    return centre;
}

} // namespace redoweave::ui::geometry
