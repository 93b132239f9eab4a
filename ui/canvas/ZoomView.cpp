#include "ui/canvas/ZoomView.h"

#include "ui/canvas/Painting.h"

#include <QGraphicsItem>
#include <QScrollBar>
#include <QWheelEvent>

#include <cmath>

namespace redoweave::ui {
namespace {

constexpr double leastZoom = 0.02;
constexpr double mostZoom = 3;

} // namespace

ZoomView::ZoomView() {
    setFrameShape(NoFrame);
    setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setTransformationAnchor(NoAnchor);
    setResizeAnchor(AnchorViewCenter);
    setCacheMode(CacheBackground);
}

void ZoomView::zoomBy(double factor) {
    zoomAt(viewport()->rect().center(), factor);
}

void ZoomView::fit() {
    const QRectF all = scene()->itemsBoundingRect().adjusted(-16, -30, 16, 30);
    const double zoom =
        std::clamp(std::min(viewport()->width() / all.width(), (viewport()->height() - bottomMargin()) / all.height()),
                   leastZoom, 1.0);
    setTransform(QTransform::fromScale(zoom, zoom));
    centerOn(all.center() + QPointF(0, bottomMargin() / zoom / 2));
    m_fitted = true;
    emit zoomed(zoom);
}

void ZoomView::zoomTo(QPointF place, double least) {
    zoomBy(std::max(least / transform().m11(), 1.0));
    centerOn(place);
}

void ZoomView::drawBackground(QPainter* painter, const QRectF& area) {
    paintGrid(*painter, area);
}

void ZoomView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        resetCachedContent();
        for (QGraphicsItem* item : items()) {
            item->update();
        }
    }
    QGraphicsView::changeEvent(event);
}

void ZoomView::resizeEvent(QResizeEvent* event) {
    QGraphicsView::resizeEvent(event);
    if (m_fitted) {
        fit();
    }
}

void ZoomView::wheelEvent(QWheelEvent* event) {
    zoomAt(event->position().toPoint(), std::pow(1.15, event->angleDelta().y() / 120.0));
}

void ZoomView::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space) {
        holdSpace(true);
    } else {
        QGraphicsView::keyPressEvent(event);
    }
}

void ZoomView::keyReleaseEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && !event->isAutoRepeat()) {
        holdSpace(false);
    }
    QGraphicsView::keyReleaseEvent(event);
}

void ZoomView::focusOutEvent(QFocusEvent* event) {
    holdSpace(false);
    QGraphicsView::focusOutEvent(event);
}

bool ZoomView::viewportEvent(QEvent* event) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if (event->type() == QEvent::Drop || event->type() == QEvent::MouseButtonPress) {
        m_fitted = false;
    }
    if (event->type() == QEvent::MouseButtonPress && (mouse->button() == Qt::MiddleButton || m_spaceHeld)) {
        m_panAnchor = mouse->pos();
        viewport()->setCursor(Qt::ClosedHandCursor);
    } else if (m_panAnchor && event->type() == QEvent::MouseButtonRelease) {
        m_panAnchor.reset();
        holdSpace(m_spaceHeld);
    } else if (m_panAnchor && mouse != nullptr) {
        panBy(mouse->pos() - *std::exchange(m_panAnchor, mouse->pos()));
    } else if (mouse == nullptr || !m_spaceHeld || mouse->buttons() != Qt::NoButton ||
               event->type() != QEvent::MouseMove) {
        return QGraphicsView::viewportEvent(event);
    }
    return true;
}

void ZoomView::zoomAt(QPoint anchor, double factor) {
    const QPointF held = mapToScene(anchor);
    const double zoom = std::clamp(transform().m11() * factor, leastZoom, mostZoom);
    setTransform(QTransform::fromScale(zoom, zoom));
    panBy(anchor - mapFromScene(held));
    m_fitted = false;
    emit zoomed(zoom);
}

void ZoomView::panBy(QPoint distance) {
    horizontalScrollBar()->setValue(horizontalScrollBar()->value() - distance.x());
    verticalScrollBar()->setValue(verticalScrollBar()->value() - distance.y());
}

void ZoomView::holdSpace(bool held) {
    m_spaceHeld = held;
    if (!m_panAnchor) {
        viewport()->setCursor(held ? Qt::OpenHandCursor : Qt::ArrowCursor);
    }
}

} // namespace redoweave::ui
