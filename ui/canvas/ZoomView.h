#pragma once

#include <QGraphicsView>

namespace redoweave::ui {

/// A view on a grid that zooms at the cursor with the wheel, and pans with the middle button or with Space held.
class ZoomView : public QGraphicsView {
    Q_OBJECT

public:
    ZoomView();

    void zoomBy(double factor);
    /// Zooms to show everything, at most at 100%, and refits on each resize until the user zooms, clicks or drops.
    void fit();
    /// Centres on `place`, at a zoom of `least` or more.
    void zoomTo(QPointF place, double least);

signals:
    void zoomed(double zoom);

protected:
    /// The pixels at the bottom that fit() leaves free.
    [[nodiscard]] virtual int bottomMargin() const { return 0; }
    void drawBackground(QPainter* painter, const QRectF& area) override;
    void changeEvent(QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    /// Consumes mouse events while panning, so that subclasses see only their own gestures.
    bool viewportEvent(QEvent* event) override;

private:
    void zoomAt(QPoint anchor, double factor);
    void panBy(QPoint distance);
    void holdSpace(bool held);

    std::optional<QPoint> m_panAnchor;
    bool m_spaceHeld = false;
    bool m_fitted = true;
};

} // namespace redoweave::ui
