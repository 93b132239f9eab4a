#pragma once

#include "ui/canvas/Looks.h"
#include "ui/document/Fans.h"

#include <QGraphicsItem>
#include <QPainterPath>

namespace redoweave::ui {

struct FanLook {
    QString title;
    std::vector<StatusMark> counts; ///< How many members are in each state, the most pressing first.
    QStringList troubled;           ///< The members that have failed or need the user, likewise.

    bool operator==(const FanLook&) const = default;
};

/// `members` are the looks of the fan's nodes.
FanLook lookOfFan(const Fan& fan, const std::vector<const NodeLook*>& members);

/// One card, with one wire to the hub, that covers a large fan while the canvas is zoomed far out. Its text keeps its
/// size on the screen. It takes no clicks.
class FanItem final : public QGraphicsItem {
public:
    /// `area` holds the members' cards, and `hub` is the centre of the hub's.
    FanItem(Fan fan, const QRectF& area, QPointF hub);

    [[nodiscard]] const Fan& fan() const { return m_fan; }
    [[nodiscard]] const QRectF& area() const { return m_area; }
    [[nodiscard]] const FanLook& look() const { return m_look; }
    void setLook(const FanLook& look);
    [[nodiscard]] bool hasRoomForText(double zoom) const;

    [[nodiscard]] QRectF boundingRect() const override;
    [[nodiscard]] QPainterPath shape() const override;
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    void paintText(QPainter& painter, const QRectF& card) const;

    Fan m_fan;
    QRectF m_area;
    QPainterPath m_trunk;
    FanLook m_look;
};

} // namespace redoweave::ui
