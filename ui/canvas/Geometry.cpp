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

QPointF badgePlace(const QPainterPath& wire, const std::vector<QRectF>& obstacles) {
    const auto isFree = [&](QPointF centre) {
        const QRectF area = badge.translated(centre).adjusted(-3, -13, 3, 3);
        return std::ranges::none_of(obstacles, [&](const QRectF& obstacle) { return obstacle.intersects(area); });
    };
    for (const double along : {0.5, 0.58, 0.42, 0.66, 0.34, 0.75, 0.25, 0.85, 0.15}) {
        if (const QPointF centre = wire.pointAtPercent(along).toPoint(); isFree(centre)) {
            return centre;
        }
    }
    QPointF centre = wire.pointAtPercent(0.5).toPoint();
    for (double step = gridStep; !isFree(centre); step = std::min(step + 2, badge.height())) {
        centre.ry() -= std::round(step);
    }
    return centre;
}

} // namespace redoweave::ui::geometry
