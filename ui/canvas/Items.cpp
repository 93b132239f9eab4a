#include "ui/canvas/Items.h"

#include "ui/canvas/Geometry.h"

#include <QGraphicsScene>
#include <QPainter>
#include <QStyleOptionGraphicsItem>

namespace redoweave::ui {
namespace {

constexpr double stepLength = 1.5;
constexpr qsizetype stepsBetweenBeads = 16;

QPolygonF trackOf(const QPainterPath& path) {
    const QPolygonF corners = path.toSubpathPolygons().value(0);
    QPolygonF track;
    double along = 0;
    for (qsizetype i = 1; i < corners.size(); ++i) {
        const QLineF piece(corners[i - 1], corners[i]);
        const double length = piece.length();
        for (; along < length; along += stepLength) {
            track << piece.pointAt(along / length);
        }
        along -= length;
    }
    return track;
}

/// Returns whether `painted` changed.
template <typename Look>
bool updatePainted(Look& painted, Look look, bool zoomedOut) {
    look.tip.clear();
    look = zoomedOut ? withoutFigures(look) : look;
    return std::exchange(painted, look) != look;
}

} // namespace

NodeItem::NodeItem(std::string name, std::function<void()> moved) : m_name(std::move(name)), m_moved(std::move(moved)) {
    setFlags(isTab() ? ItemIsSelectable : ItemIsMovable | ItemIsSelectable | ItemSendsGeometryChanges);
    setZValue(2);
    setCacheMode(DeviceCoordinateCache);
}

void NodeItem::setLook(const NodeLook& look, bool zoomedOut) {
    if (m_look.members != look.members) {
        prepareGeometryChange();
    }
    if (std::exchange(m_look, look).tip != look.tip) {
        setToolTip(plainTip(look.tip));
    }
    if (updatePainted(m_painted, look, zoomedOut)) {
        update();
    }
}

void NodeItem::setEmphasis(Emphasis emphasis) {
    if (std::exchange(m_emphasis, emphasis) != emphasis) {
        update();
    }
}

QRectF NodeItem::frame() const {
    return isTab() ? geometry::tab : geometry::card;
}

QRectF NodeItem::boundingRect() const {
    return frame().adjusted(-8, m_look.members > 0 ? -4 - geometry::stackHeight : -4, 8, isTab() ? 6 : 10);
}

void NodeItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    paintCard(*painter, m_painted, m_emphasis == Emphasis::None && isSelected() ? Emphasis::Selected : m_emphasis);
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
    setFlags(ItemIsSelectable | ItemUsesExtendedStyleOption);
}

void WireItem::setLook(const WireLook& look, bool zoomedOut) {
    const WireLook before = std::exchange(m_look, look);
    if (before.tip != look.tip) {
        setToolTip(plainTip(look.tip));
    }
    const bool showedFlow = std::exchange(m_showsFlow, look.flowing && !zoomedOut);
    if (showedFlow != m_showsFlow || withoutFigures(before) != withoutFigures(look)) {
        update();
    }
}

void WireItem::setRoute(const QPainterPath& path, QPointF badge) {
    if (path == m_path && badge == m_badge) {
        return;
    }
    prepareGeometryChange();
    m_path = path;
    m_track.clear();
    m_badge = badge;
    const QRectF plate = geometry::badge.translated(badge);
    m_leader = path.intersects(plate) ? std::nullopt : std::optional(QLineF(badge, path.pointAtPercent(0.5)));
    m_bounds = path.controlPointRect().united(plate).adjusted(-16, -8, 8, 8);
}

void WireItem::advanceBeads() {
    m_steps = (m_steps + 1) % stepsBetweenBeads;
    update();
}

QPainterPath WireItem::shape() const {
    QPainterPathStroker stroker;
    stroker.setWidth(12);
    QPainterPath plate;
    plate.addRect(geometry::badge.translated(m_badge));
    return stroker.createStroke(m_path).united(plate);
}

void WireItem::paintLine(QPainter& painter, bool selected) const {
    if (m_leader) {
        painter.setPen(QPen(m_look.color, 1));
        painter.drawLine(*m_leader);
    }
    paintWire(painter, m_path, m_look, selected);
}

void WireItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* /*widget*/) {
    paintLine(*painter, isSelected());
    if (!m_showsFlow) {
        return;
    }
    m_track = m_track.isEmpty() ? trackOf(m_path) : m_track;
    const QRectF exposed = option->exposedRect.adjusted(-5, -5, 5, 5);
    QPolygonF beads;
    for (qsizetype i = m_steps; i < m_track.size() - stepsBetweenBeads / 2; i += stepsBetweenBeads) {
        if (exposed.contains(m_track.at(i))) {
            beads << m_track.at(i);
        }
    }
    paintBeads(*painter, beads, m_look.color);
}

BadgeItem::BadgeItem(std::string name) : m_name(std::move(name)) {
    setZValue(1);
    setAcceptedMouseButtons(Qt::NoButton);
    setCacheMode(DeviceCoordinateCache);
}

void BadgeItem::setLook(const WireLook& look, bool selected, bool zoomedOut) {
    m_look = look;
    if (const bool changed = updatePainted(m_painted, look, zoomedOut);
        std::exchange(m_selected, selected) != selected || changed) {
        update();
    }
}

QRectF BadgeItem::boundingRect() const {
    return geometry::badge.adjusted(-4, -16, 4, 14);
}

void BadgeItem::paint(QPainter* painter, const QStyleOptionGraphicsItem* /*option*/, QWidget* /*widget*/) {
    paintBadge(*painter, m_painted, m_selected);
}

} // namespace redoweave::ui
