#include "ui/canvas/Items.h"

#include "ui/canvas/Geometry.h"

#include <QGraphicsScene>
#include <QPainter>

namespace redoweave::ui {

NodeItem::NodeItem(std::string name, std::function<void()> moved) : m_name(std::move(name)), m_moved(std::move(moved)) {
    setFlags(ItemIsMovable | ItemIsSelectable | ItemSendsGeometryChanges);
    setZValue(2);
    setCacheMode(DeviceCoordinateCache);
}

void NodeItem::setLook(const NodeLook& look) {
    if (look != m_look) {
        m_look = look;
        setToolTip(plainTip(look.tip));
        update();
    }
}

void NodeItem::setEmphasis(Emphasis emphasis) {
    if (std::exchange(m_emphasis, emphasis) != emphasis) {
        update();
    }
}

QRectF NodeItem::boundingRect() const {
    return geometry::card.adjusted(-8, -4, 8, 6);
}

void NodeItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    paintCard(*painter, m_look, m_emphasis == Emphasis::None && isSelected() ? Emphasis::Selected : m_emphasis);
}

QVariant NodeItem::itemChange(GraphicsItemChange change, const QVariant& value) {
    if (change == ItemPositionChange && scene() != nullptr && scene()->mouseGrabberItem() != nullptr) {
        return geometry::snapped(value.toPointF());
    }
    if (change == ItemPositionHasChanged) {
        m_moved();
    }
    return value;
}

WireItem::WireItem(std::string name) : m_name(std::move(name)) {
    setFlag(ItemIsSelectable);
}

void WireItem::setLook(const WireLook& look) {
    if (look != m_look) {
        m_look = look;
        setToolTip(plainTip(look.tip));
        update();
    }
}

void WireItem::setRoute(const QPainterPath& path, QPointF badge) {
    if (path == m_path && badge == m_badge) {
        return;
    }
    prepareGeometryChange();
    m_path = path;
    m_badge = badge;
    const QRectF plate = geometry::badge.translated(badge);
    m_leader = path.intersects(plate) ? std::nullopt : std::optional(QLineF(badge, path.pointAtPercent(0.5)));
    m_bounds = path.controlPointRect().united(plate).adjusted(-16, -8, 8, 8);
}

void WireItem::travel(double distance) {
    m_travelled += distance;
    update();
}

QPainterPath WireItem::shape() const {
    QPainterPathStroker stroker;
    stroker.setWidth(12);
    QPainterPath plate;
    plate.addRect(geometry::badge.translated(m_badge));
    return stroker.createStroke(m_path).united(plate);
}

void WireItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    if (m_leader) {
        painter->setPen(QPen(m_look.color, 1));
        painter->drawLine(*m_leader);
    }
    paintWire(*painter, m_path, m_look, isSelected(), m_travelled);
}

BadgeItem::BadgeItem(std::string name) : m_name(std::move(name)) {
    setZValue(1);
    setAcceptedMouseButtons(Qt::NoButton);
    setCacheMode(DeviceCoordinateCache);
}

void BadgeItem::setLook(const WireLook& look, bool selected) {
    if (look != m_look || selected != m_selected) {
        m_look = look;
        m_selected = selected;
        update();
    }
}

QRectF BadgeItem::boundingRect() const {
    return geometry::badge.adjusted(-4, -4, 4, 6);
}

void BadgeItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    paintBadge(*painter, m_look, m_selected);
}

} // namespace redoweave::ui
