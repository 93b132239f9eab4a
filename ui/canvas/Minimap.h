#pragma once

#include <QWidget>

class QGraphicsView;

namespace redoweave::ui {

class Scene;

/// The whole topology in a corner of the canvas, with what is in view and what is in trouble. A click or a drag moves
/// the view. It shows only while some node is out of view. The scene must outlive it.
class Minimap final : public QWidget {
public:
    Minimap(QGraphicsView& view, const Scene& scene);

    void follow(); ///< Call it when the view or the scene has changed.

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override { mouseMoveEvent(event); }
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    [[nodiscard]] QRectF inView() const;
    [[nodiscard]] QTransform fromScene() const;

    QGraphicsView& m_view;
    const Scene& m_scene;
};

} // namespace redoweave::ui
