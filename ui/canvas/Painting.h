#pragma once

#include "ui/canvas/Looks.h"

class QPainter;
class QPainterPath;

/// How the canvas's parts are drawn, each about its own origin.
namespace redoweave::ui {

enum class Emphasis {
    None,
    Selected,
    Welcoming, ///< The wire being drawn may end here.
    Refusing,
};

void paintGrid(QPainter& painter, const QRectF& area);
void paintCard(QPainter& painter, const NodeLook& look, Emphasis emphasis);
/// `travelled` moves the marks on a wire that is flowing.
void paintWire(QPainter& painter, const QPainterPath& path, const WireLook& look, bool selected, double travelled);
void paintBadge(QPainter& painter, const WireLook& look, bool selected);

} // namespace redoweave::ui
