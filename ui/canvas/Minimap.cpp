#include "ui/canvas/Minimap.h"

#include "ui/canvas/Scene.h"

#include <QGraphicsView>
#include <QMouseEvent>
#include <QPainter>

namespace redoweave::ui {
namespace {

constexpr double margin = 7;
constexpr std::size_t fewestNodes = 6;

} // namespace

Minimap::Minimap(QGraphicsView& view, const Scene& scene) : QWidget(&view), m_view(view), m_scene(scene) {
    setObjectName("minimap");
    setAccessibleName(Text::tr("Map of the canvas"));
    setCursor(Qt::PointingHandCursor);
    resize(164, 88);
    hide();
}

QRectF Minimap::inView() const {
    return m_view.mapToScene(m_view.viewport()->rect()).boundingRect();
}

QTransform Minimap::fromScene() const {
    const QRectF all = m_scene.cardsArea();
    const double scale = std::min((width() - 2 * margin) / all.width(), (height() - 2 * margin) / all.height());
    return QTransform::fromTranslate(width() / 2.0, height() / 2.0)
        .scale(scale, scale)
        .translate(-all.center().x(), -all.center().y());
}

void Minimap::follow() {
    move(m_view.width() - width() - 8, m_view.height() - height() - 8);
    setVisible(m_scene.nodes().size() >= fewestNodes && !inView().contains(m_scene.cardsArea()));
    update();
}

void Minimap::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(tinted(colors().wire, 0.45F));
    painter.setBrush(colors().card);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
    const QTransform toMap = fromScene();
    for (const auto& [name, item] : m_scene.nodes()) {
        painter.fillRect(toMap.mapRect(item->frame().translated(item->pos())),
                         tinted(colors().*item->look().mark.tone, 0.55F));
    }
    painter.setPen(QPen(colors().accent, 1.2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(toMap.mapRect(inView()) & QRectF(rect()).adjusted(2, 2, -2, -2));
    painter.setPen(colors().card);
    for (const auto& [name, item] : m_scene.nodes()) {
        if (item->look().troubled) {
            painter.setBrush(colors().*item->look().mark.tone);
            painter.drawEllipse(toMap.map(item->pos()), 3.5, 3.5);
        }
    }
}

void Minimap::mouseMoveEvent(QMouseEvent* event) {
    m_view.centerOn(fromScene().inverted().map(event->position()));
}

} // namespace redoweave::ui
